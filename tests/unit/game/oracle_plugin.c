// Provides the oracle. It is built twice, with another NAME and ANSWER each time.
#include "oracle.h"

#include <cadre/plugin.h>

typedef struct settings {
    bool broken;
} settings;

static const cadre_field fields[] = {CADRE_FIELD(settings, broken)};
static const cadre_layout layout = CADRE_LAYOUT("settings", settings, fields);
static const test_oracle table = {.size = sizeof table, .answer = ANSWER};

static bool open_oracle(void *self, const cadre_host *host, cadre_error *error) {
    (void)host;
    return !((settings *)self)->broken || cadre_fail(error, "it is set to be broken");
}

CADRE_PLUGIN(NAME, "1.0.0", .context_size = sizeof(settings), .settings = &layout,
             .provides = CADRE_PROVIDES({TEST_ORACLE, &table}), .open = open_oracle)

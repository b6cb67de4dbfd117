// See symbols.h.
#include "symbols.h"

typedef struct search {
    bool (*is_wanted)(const char *name);
    cadre_error *names;
} search;

static void add_if_wanted(void *user, const char *name) {
    const search *self = user;
    const char *earlier = self->names->message;
    if (self->is_wanted(name)) {
        cadre_fail(self->names, "%s%s%s", earlier, *earlier ? ", " : "", name);
    }
}

bool symbols_find(const conform_trial *trial, cadre_symbol_side side,
                  bool (*is_wanted)(const char *name), cadre_error *names) {
    cadre_error error;
    names->message[0] = '\0';
    if (!cadre_symbols_visit(trial->subject->path, side, add_if_wanted, &(search){is_wanted, names},
                             &error)) {
        conform_skip("%s", error.message);
    }
    return names->message[0] != '\0';
}

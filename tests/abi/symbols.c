// The faults that are in a library's file, and so cannot be switched off: what it exports and
// imports.
#include <cadre/plugin.h>

#include <stdlib.h>
#include <time.h>

CADRE_EXPORT float wobble(float angle);

float wobble(float angle) {
    return sinf(angle) + (float)(rand() + time(NULL)); // NOLINT: that is the fault.
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->positions[i].y = wobble(tick->dt);
    }
}

static const cadre_entity_vtable type = {CADRE_STATELESS_TYPE("wobbler"), .update = update};

CADRE_PLUGIN("symbols", "1.0.0", .entity_types = CADRE_LIST(&type))

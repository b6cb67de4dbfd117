// The faults that are in a library's file, and so cannot be switched off: what it exports and
// imports, and its instructions.
#include <cadre/plugin.h>

#include <stdlib.h>
#include <time.h>

CADRE_EXPORT float wobble(float angle);

float wobble(float angle) {
    return sinf(angle) + (float)(rand() + time(NULL)); // NOLINT: that is the fault.
}

#ifdef __x86_64__
__attribute__((target("fma")))
#endif
static float
fuse(float x) {
    return __builtin_fmaf(x, x, x);
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->positions[i].y = wobble(fuse(tick->dt));
    }
}

static const cadre_entity_vtable type = {CADRE_STATELESS_TYPE("wobbler"), .update = update};

CADRE_PLUGIN("symbols", "1.0.0", .entity_types = CADRE_LIST(&type))

// The entity types that the benchmark loads, built with the flags of any other plugin.
#include "movers.h"

#include <cadre/plugin.h>

typedef struct mover {
    cadre_vec3 velocity;
} mover;

static const cadre_field mover_fields[] = {CADRE_FIELD(mover, velocity)};

// As any plugin may, it lets the loader pick AVX2 code where the processor has it.
#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
static void
update_movers(const cadre_tick *tick, const cadre_batch *batch) {
    float *restrict positions = (float *)batch->positions;
    float *restrict velocities = batch->states;
    float dt = tick->dt;
    for (size_t i = 0, count = (size_t)batch->count * 3; i < count; i++) {
        move_and_bounce(&positions[i], &velocities[i], dt);
    }
}

// About 200 ns of arithmetic for each entity.
static void update_toilers(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        float angle = batch->positions[i].x + tick->dt;
        for (int step = 0; step < 7; step++) {
            angle += cadre_sin(angle) * 0.01f;
        }
        batch->positions[i].x = angle;
    }
}

static const cadre_entity_vtable mover_type = {CADRE_ENTITY_TYPE(mover, mover_fields),
                                               .update = update_movers};
static const cadre_entity_vtable toiler_type = {CADRE_STATELESS_TYPE("toiler"), .parallel = true,
                                                .update = update_toilers};

CADRE_PLUGIN("movers", "1.0.0", .entity_types = CADRE_LIST(&mover_type, &toiler_type))

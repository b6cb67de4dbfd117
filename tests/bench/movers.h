// The work of the rows that time a tick, shared by our plugin and the peers so that it is the same.
#pragma once

#include <stdint.h>

#define MOVER_BOUND 1000.0f

static inline void move_and_bounce(float *position, float *velocity, float dt) {
    float moved = *position + *velocity * dt;
    *position = moved;
    *velocity = __builtin_fabsf(moved) > MOVER_BOUND ? -*velocity : *velocity;
}

#ifdef __cplusplus
extern "C" {
#endif

/// Three floats to an entity in each array.
void plain_update(float *positions, float *velocities, uint32_t count, float dt);

typedef struct entt_world entt_world;
entt_world *entt_open(const float *positions, const float *velocities, uint32_t count);
void entt_close(entt_world *world);
void entt_update(entt_world *world, float dt);
const float *entt_position(entt_world *world, uint32_t entity);

/// Returns how many were alive at once.
uint32_t entt_create_and_destroy(entt_world *world, uint32_t count);

#ifdef __cplusplus
}
#endif

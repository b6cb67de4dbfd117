// The peer of the rigid-body rows: unit boxes and spheres of 1 kg, among static boxes.
#pragma once

#include <cadre/base.h>

typedef struct scene_body {
    cadre_vec3 position;
    cadre_quat rotation;
    cadre_vec3 half;
    bool sphere, fixed;
} scene_body;

typedef struct jolt_world jolt_world;

#ifdef __cplusplus
extern "C" {
#endif
/// Nothing sleeps in it.
jolt_world *jolt_create(const scene_body *bodies, uint32_t count);
void jolt_destroy(jolt_world *self);

/// Of a sixtieth of a second each.
void jolt_step(jolt_world *self, uint32_t steps);
void jolt_read(const jolt_world *self, scene_body *bodies);

/// Returns the bytes of its state.
uint64_t jolt_save(jolt_world *self);
bool jolt_restore(jolt_world *self);
#ifdef __cplusplus
}
#endif

// A workload: a short use of all that a plugin has, whatever kind it is. It judges nothing, but
// sums up what the plugin did, so that two workloads can be compared.
#pragma once

#include "mirrored_space.h"
#include "random_play.h"
#include "test_scene.h"

enum {
    WORKLOAD_STEPS = 12
};

typedef struct workload {
    fixture fixture;
    mirrored_space *space; ///< For a spatial plugin.
    test_scene *scene;     ///< For a renderer that has found a device.
    uint32_t steps;
    uint64_t digest;
} workload;

/// It stays where it is until workload_end, which even a failure needs.
bool workload_begin(workload *self, const conform_trial *trial, fixture_options options,
                    cadre_error *error);
bool workload_step(workload *self, cadre_error *error);
void workload_end(workload *self);

/// All three, with `steps` steps.
bool workload_run(workload *self, const conform_trial *trial, fixture_options options,
                  uint32_t steps, cadre_error *error);

// An exercise: a short use of all that a plugin has, whatever kind it is. It judges nothing, but
// sums up what the plugin did, so that two exercises can be compared.
#pragma once

#include "model_space.h"
#include "script.h"
#include "studio.h"

enum {
    EXERCISE_STEPS = 12
};

typedef struct exercise {
    bench bench;
    model_space *space; ///< For a spatial plugin.
    studio *studio;     ///< For a renderer that has found a device.
    uint32_t steps;
    uint64_t digest;
} exercise;

/// It stays where it is until exercise_end, which even a failure needs.
bool exercise_begin(exercise *self, const conform_trial *trial, bench_options options,
                    cadre_error *error);
bool exercise_step(exercise *self, cadre_error *error);
void exercise_end(exercise *self);

/// All three, with `steps` steps.
bool exercise_run(exercise *self, const conform_trial *trial, bench_options options, uint32_t steps,
                  cadre_error *error);

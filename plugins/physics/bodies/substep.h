// What contacts and joints share while they are solved.
#pragma once

#include "matrix.h"

/// A body as the solver sees it. Each half is one vector of eight floats.
typedef struct solver_body {
    _Alignas(64) cadre_vec3 velocity;
    cadre_vec3 spin;
    float unused[2];
    cadre_vec3 moved, turned; ///< In this collision step so far.
    float unused_too[2];
} solver_body;

/// A constraint is a stiff, damped spring, which lets one pass in each substep be enough.
typedef struct softness {
    float rate; ///< The speed at which it mends an error of 1.
    float mass_share, impulse_share;
} softness;

#define RIGID_SOFTNESS ((softness){0, 1, 0})

/// The fastest that an overlap is pushed apart, in metres a second.
#define PUSH_SPEED 2.0f

static inline softness softness_of(float hertz, float damping, float substep) {
    float turn = CADRE_TAU * hertz;
    float drag = 2 * damping + substep * turn;
    float stiffness = substep * turn * drag;
    return (softness){turn / drag, stiffness / (1 + stiffness), 1 / (1 + stiffness)};
}

// One tick of the solver. The method is soft contacts, solved once in each of many substeps, as in
// Erin Catto's Box2D 3. Contacts are found anew as often as the fastest body needs.
#pragma once

#include "islands.h"

/// Its parts point to each other, so it stays where it is. Nothing in it is state.
typedef struct solver {
    collider_set colliders;
    awake_set awake;
    surroundings around;
    sleepers asleep;
    pair_finder pairs;
    joint_set joints;
    island_solver islands;
} solver;

/// Links the parts, once the caller has given the first three their interfaces and settings.
void solver_open(solver *self);
void solver_step(solver *self, const cadre_tick *tick, const cadre_shared_batch *const *batches,
                 uint32_t count);
void solver_close(solver *self);

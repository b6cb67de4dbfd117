// The joints of one tick: which there are, which have a body that is awake, and which broke.
#pragma once

#include "joint_solver.h"
#include "pairs.h"
#include "sleep.h"

typedef struct found_joint {
    cadre_entity entity;
    joint *state;
    uint32_t a, b; ///< Colliders. The second is NONE for the world.
    bool broken;
} found_joint;

typedef struct joint_set {
    awake_set *awake;
    CADRE_ARRAY(cadre_entity) entities;
    CADRE_ARRAY(found_joint) found;
    CADRE_ARRAY(working_joint) working; ///< In this collision step.
} joint_set;

// Each is false if there is no memory.

/// Also destroys those that have lost a body, and tells the finder which pairs do not collide.
bool joints_find(joint_set *self, pair_finder *pairs);

/// Wakes what is joined to a body that moves.
bool joints_wake(const joint_set *self, sleepers *asleep);

/// Lists those that the next collision step solves.
bool joints_begin_step(joint_set *self);

/// Destroys those that broke in it.
void joints_end_step(joint_set *self);

void joints_free(joint_set *self);

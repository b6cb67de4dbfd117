// Moves some whole islands through one collision step. A group shares no free body with another, so
// groups are solved on any number of threads with one result.
#pragma once

#include "bundle.h"
#include "joint_solver.h"

typedef struct group {
    uint32_t *bodies;
    contact **contacts;
    working_joint **joints;
    uint32_t body_count, contact_count, joint_count;
} group;

/// What a substep does to a body's velocities before any constraint.
typedef struct body_drive {
    float gain[8], keep[8];
} body_drive;

/// One worker's memory.
typedef struct group_solver {
    const cadre_host *host;
    CADRE_ARRAY(solver_body) slots;
    CADRE_ARRAY(body_drive) drives;
    CADRE_ARRAY(body) unmoved; ///< A copy of each end of a joint that is not free.
    CADRE_ARRAY(uint64_t) colours_taken;
    CADRE_ARRAY(uint16_t) bins;
    CADRE_ARRAY(bundle) bundles;
} group_solver;

typedef struct substeps {
    uint32_t count;
    float seconds; ///< Of each.
} substeps;

/// False if there is no memory.
bool group_solve(group_solver *self, body *bodies, const group *solved, substeps time);
void group_solver_free(group_solver *self);

/// Moves a body that is not free, or one that has been solved.
void body_advance(body *self, cadre_vec3 moved, cadre_vec3 turned);

// Sorts the free bodies into islands that touch or are joined, gathers small islands into groups,
// and solves those on the job pool.
#pragma once

#include "group_solver.h"
#include "joints.h"

typedef struct island_solver {
    awake_set *awake;
    const pair_finder *pairs;
    const joint_set *joints;
    index_list group_of; ///< By the body that leads an island.
    CADRE_ARRAY(group) groups;
    index_list bodies; ///< By group, like the next two.
    CADRE_ARRAY(contact *) contacts;
    CADRE_ARRAY(working_joint *) working;
    group_solver *workers;
    substeps time;
    atomic_bool out_of_memory;
} island_solver;

/// Leaves each body's `island` at the body that leads it. False if there is no memory.
bool islands_solve(island_solver *self, substeps time);
void islands_free(island_solver *self);

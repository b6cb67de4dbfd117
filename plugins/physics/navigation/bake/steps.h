// The rules of walking: which nodes of a lattice the agent may stand on, and which it can step
// between. They follow those of the character mover.
#pragma once

#include "lattice.h"

/// Links the nodes, and removes those that are near a drop, inside a solid or on a tiny island.
/// False if there is no memory.
bool steps_find(lattice *grid, const triangle_list *list);

/// A point between two columns.
typedef struct step_end {
    int32_t units; ///< From the node; at least 1, and less than a square.
    float feet;
} step_end;

/// How far the agent gets from a node in a direction in which it has no step.
step_end steps_end(lattice *grid, uint32_t from, uint32_t direction);

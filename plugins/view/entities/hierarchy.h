// Keeps the entities' boxes in the spatial plugin's hierarchy.
#pragma once

#include "entities/representations.h"

#include <cadre/spatial.h>

#define PENDING_BOXES 512

typedef struct hierarchy {
    const cadre_spatial *spatial;
    const representation_table *entities;
    cadre_space *space;
    cadre_box extent;  ///< Of every box since the last jump, and the level.
    cadre_box spawned; ///< The same, of where each entity began.
    uint64_t boxes_placed;
    uint32_t pending_count;
    uint32_t pending_keys[PENDING_BOXES];
    cadre_box pending_boxes[PENDING_BOXES];
} hierarchy;

/// Enters a box, or takes the entity out if it has nothing to show.
void hierarchy_place(hierarchy *tree, uint32_t index, cadre_box box);
void hierarchy_remove(hierarchy *tree, uint32_t index);

/// Ends a sync's changes.
void hierarchy_refresh(hierarchy *tree);

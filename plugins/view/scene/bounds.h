// Boxes that hold an entity through a whole step, so that the spatial hierarchy changes once per
// tick and no frame in between culls what it should draw.
#pragma once

#include "representations.h"

#include <cadre/spatial.h>

#define PENDING_BOXES 512

typedef struct hierarchy {
    cadre_space *space;
    cadre_box extent;  ///< Of every box since the last jump, and the level.
    cadre_box spawned; ///< The same, of where each entity began.
    uint32_t pending_count;
    uint32_t pending_keys[PENDING_BOXES];
    cadre_box pending_boxes[PENDING_BOXES];
} hierarchy;

/// The box of an entity that follows nothing.
cadre_box bounds_of_step(const view_context *view, const representation *self);

/// Fills in the path and the box in a child's link, given those of its parent.
void bounds_of_attachment(const view_context *view, const representation *child,
                          const representation *parent);

/// Enters a box, or takes the entity out if it has nothing to show.
void hierarchy_place(view_context *view, uint32_t index, cadre_box box);
void hierarchy_remove(view_context *view, uint32_t index);

/// Ends a sync's changes.
void hierarchy_refresh(view_context *view);

/// Replaces `keys` with those whose boxes are inside the six planes.
void hierarchy_query(view_context *view, const cadre_space *space, const cadre_plane *planes,
                     index_array *keys);

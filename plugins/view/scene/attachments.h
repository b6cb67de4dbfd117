// Where an entity is shown. An attached one ignores its own interpolated transform and takes its
// parent's interpolated bone instead, so that a gun cannot jitter in a hand.
#pragma once

#include "representations.h"

typedef struct attachment_table {
    ARRAY(cadre_entity) children;
    index_array chain; ///< Scratch, with room for every child.
} attachment_table;

/// Hands each child whose link has changed the transform that it had on screen. Call it while the
/// old step is still the current one.
void attachments_release(view_context *view);

/// Takes this sync's links for the entities that are on the stage already, or for a new one.
void attachments_link_all(view_context *view);
void attachments_link_added(view_context *view, cadre_entity entity);

/// Passes snaps down and places the children's boxes, once every entity is synced.
void attachments_settle(view_context *view);

/// Interpolated, whether or not the entity is seen.
cadre_transform shown_transform(view_context *view, uint32_t index);

/// False, giving the entity's own transform, if its model has no such joint.
bool shown_joint(view_context *view, uint32_t index, cadre_name joint, cadre_transform *transform);

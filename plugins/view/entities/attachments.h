// Where an entity is shown. An attached one ignores its own interpolated transform and takes its
// parent's interpolated bone instead, so that a gun cannot jitter in a hand.
#pragma once

#include "entities/hierarchy.h"

typedef struct attachment_table {
    representation_table *entities;
    hierarchy *tree;
    const cadre_stage_link *links; ///< The kernel's, during a sync.
    uint32_t link_count;
    uint64_t visit; ///< Dates the places that have been worked out.
    CADRE_ARRAY(cadre_entity) children;
    index_array chain; ///< Scratch, with room for every child.
} attachment_table;

/// Call it whenever the blend factor changes.
static inline void attachments_forget_places(attachment_table *table) {
    table->visit++;
}

/// Hands each child whose link has changed the transform that it had on screen. Call it while the
/// old step is still the current one.
void attachments_release(attachment_table *table);

/// Takes this sync's links for the entities that the view knows already, or for a new one.
void attachments_link_all(attachment_table *table);
void attachments_link_added(attachment_table *table, cadre_entity entity);

/// Passes snaps down and places the children's boxes, once every entity is synced.
void attachments_settle(attachment_table *table);

/// Interpolated, whether or not the entity is seen.
cadre_transform shown_transform(attachment_table *table, uint32_t index);

/// False, giving the entity's own transform, if its model has no such joint.
bool shown_joint(attachment_table *table, uint32_t index, cadre_name joint,
                 cadre_transform *transform);

void attachments_free(attachment_table *table);

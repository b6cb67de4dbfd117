// The view's record of every entity, found by the entity's index. A million of them must fit in
// memory and be compared every tick, so whatever most entities lack is kept apart, in `extras`.
#pragma once

#include "models/models.h"
#include "poses/animator.h"
#include "storage/memory.h"

#include <cadre/stage.h>

#define PAGE_ENTITIES 1024

typedef struct representation {
    cadre_transform buffers[2]; ///< The previous and the current transform; they flip.
    uint32_t generation;        ///< 0 while no entity has this index.
    uint32_t model;             ///< In the model table.
    uint32_t extras;            ///< 0 for none.
    uint8_t current;
    uint8_t moved_step; ///< The low bits of the step in which `moving` was set.
    bool moving : 1;    ///< Otherwise the previous transform is the current one.
    bool must_snap : 1;
    bool snapped : 1;
    bool placed : 1; ///< In the spatial hierarchy.
} representation;

/// An attachment, and what is known of the child's path through this step.
typedef struct attachment_link {
    cadre_entity parent; ///< Null if it follows nothing.
    cadre_name joint;
    uint32_t node;       ///< Of the joint, or CADRE_NO_INDEX.
    uint32_t node_model; ///< The model in which `node` was looked up.
    cadre_transform previous_offset, offset;
    bool joining;      ///< Attached in this step, so it glides there from where it was.
    cadre_box origins; ///< Holds its origin.
    cadre_quat
        rotation; ///< A point 1 m from its origin stays within `swing` of where this puts it.
    float swing;
    cadre_box bounds;
} attachment_link;

/// How far what is shown lags behind a rollback's result.
typedef struct correction {
    bool active;
    cadre_vec3 shift;
    cadre_quat turn;
} correction;

/// The Representation that a plugin supplies for an entity of its type.
typedef struct custom_representation {
    cadre_representation shown;
    const cadre_stage_type *type;
    struct custom_representation *next; ///< Among the lingering or the spare.
    bool created;
    float placed_reach;
    uint32_t listed_at; ///< Among those that draw, where a correction may have listed it twice.
    max_align_t state[];
} custom_representation;

typedef struct extras {
    animator *animator;
    custom_representation *custom;
    bool hides_nodes; ///< Kept here too, so that grouping need not read the animator.
    uint64_t visit;   ///< The walk along the attachments that worked out `shown`.
    cadre_transform shown;
    correction correction;
    attachment_link link;
} extras;

typedef struct representation_table {
    const cadre_host *host;
    const timeline *time;
    model_table *models;
    animator_pool *animators;
    CADRE_ARRAY(representation *) pages; ///< Pages never move, and waste no spare capacity.
    CADRE_ARRAY(extras) extras;          ///< The first is all zero, and stands for none.
    index_array spare_extras;
} representation_table;

static inline representation *representation_at(const representation_table *table, uint32_t index) {
    return &table->pages.items[index / PAGE_ENTITIES][index % PAGE_ENTITIES];
}

/// All zero, and not to be written, for one that has none.
static inline extras *extras_of(const representation_table *table, const representation *self) {
    return &table->extras.items[self->extras];
}

static inline model_entry *model_of(const representation_table *table, const representation *self) {
    return model_at(table->models, self->model);
}

static inline bool is_attached(const representation_table *table, const representation *self) {
    return self->extras && !cadre_entity_is_null(extras_of(table, self)->link.parent);
}

/// Its previous and current transforms. One that this tick destroyed has not been synced, and
/// stands where its last step ended.
static inline transform_pair step_of(const representation_table *table,
                                     const representation *self) {
    bool moves = self->moving && self->moved_step == (uint8_t)table->time->step;
    return (transform_pair){&self->buffers[self->current ^ moves], &self->buffers[self->current]};
}

/// Whether a plugin draws something for it. `custom` may be null.
static inline bool custom_draws(const custom_representation *custom) {
    return custom && (custom->type->representation->draw || custom->type->representation->overlay);
}

static inline bool hides_model(const extras *extra) {
    return extra->custom && extra->custom->shown.hide_model;
}

/// Null if there is no memory.
representation *representation_add(representation_table *table, cadre_entity entity);
void representation_remove(representation_table *table, representation *self);

/// Null if the view has no record of the entity.
representation *representation_find(const representation_table *table, cadre_entity entity);

/// Its own extras, which are made on first use and move when another's are made. Null if there is
/// no memory.
extras *representation_extend(representation_table *table, representation *self);

/// Sets previous to current for this step: the transform, the pose and any attachment's offset.
void representation_snap(const representation_table *table, representation *self);

void representations_free(representation_table *table);

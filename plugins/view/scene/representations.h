// The view's record of every entity, found by the entity's index. A million of them must fit in
// memory and be compared every tick, so whatever most entities lack is kept apart, in `extras`.
#pragma once

#include "array.h"
#include "slerp.h"

#include <cadre/stage.h>

#define PAGE_ENTITIES 1024

typedef struct view_context view_context;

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

typedef struct extras {
    struct animator *animator;
    struct custom *custom;
    uint64_t moment; ///< When `shown` was worked out.
    cadre_transform shown;
    correction correction;
    attachment_link link;
} extras;

typedef struct representation_table {
    ARRAY(representation *) pages; ///< Pages never move, and waste no spare capacity.
    ARRAY(extras) extras;          ///< The first is all zero, and stands for none.
    index_array spare_extras;
} representation_table;

/// Null if there is no memory.
representation *representation_add(view_context *view, cadre_entity entity);
void representation_remove(view_context *view, representation *self);

/// Null if the entity is not on the stage.
representation *representation_find(const view_context *view, cadre_entity entity);

/// Its own extras, which are made on first use and move when another's are made. Null if there is
/// no memory.
extras *representation_extend(view_context *view, representation *self);

/// Sets previous to current for this step: the transform, the pose and any attachment's offset.
void representation_snap(view_context *view, representation *self);

void representations_free(view_context *view);

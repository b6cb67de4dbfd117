// Turns the entities that are seen into the frame's bones and instances, on the job pool.
//
// Entities that can be drawn together are grouped first, and each is then interpolated straight
// into its instance. Every game view and shadow pass draws ranges of those same instances.
#pragma once

#include "keys.h"

typedef struct view_context view_context;

/// Consecutive instances that differ only in their transforms, tints and poses.
typedef struct instance_group {
    uint32_t model;
    uint32_t passes;
    uint32_t flags; ///< Of cadre_draw_flag.
    bool posed;     ///< Otherwise they are in the rest pose.
    float detail;   ///< Pixels to a unit of the model, rounded up.
    uint32_t first_instance, count;
    uint32_t first_bone, first_weight; ///< If they are posed.
} instance_group;

typedef struct place {
    uint32_t entity, group;
} place;

typedef struct interpolation {
    ARRAY(instance_group) groups;
    keyed_array group_order; ///< Those of one model are adjacent.
    keyed_array sort_scratch;
    key_map group_by_key;
    index_array group_of; ///< By position among the seen.
    ARRAY(place) places;  ///< By instance.
} interpolation;

/// After the Representations have drawn, which may have tinted or hidden their models.
void interpolate_seen(view_context *view);

void interpolation_free(view_context *view);

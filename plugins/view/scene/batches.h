// The frame's instances, bones and draws. Opaque entities are drawn group by group; everything else
// is gathered one part at a time, sorted, and joined into draws where it can be.
#pragma once

#include "models.h"

/// One part for one list of one game view.
typedef struct loose_part {
    cadre_draw draw;
    cadre_instance instance;
} loose_part;

typedef struct batches {
    ARRAY(cadre_instance) instances;
    ARRAY(cadre_affine) bones;
    ARRAY(float) weights;
    ARRAY(loose_part) loose;
    keyed_array loose_order, sort_scratch;
} batches;

/// A whole model that is placed by itself.
typedef struct placement {
    model_entry *entry;
    cadre_instance instance; ///< Its bone and weight are the first of the model's pose.
    uint32_t passes;
    uint32_t flags; ///< CADRE_DRAW_FADED or not.
    bool posed;
} placement;

static inline void instance_tint(cadre_instance *instance, cadre_vec4 colour) {
    const float channels[] = {colour.x, colour.y, colour.z, colour.w};
    for (int i = 0; i < 4; i++) {
        instance->tint[i] = (uint16_t)(cadre_clamp(channels[i], 0, 1) * UINT16_MAX + 0.5f);
    }
}

void batches_begin(view_context *view);

/// Makes room for poses of a model, and says where. False if there is no memory.
bool batches_reserve_poses(view_context *view, const cadre_model *model, uint32_t count,
                           uint32_t *first_bone, uint32_t *first_weight);

/// Sets the entry's `rest_bone` and `rest_weight`, copying the pose once per frame if it is needed.
void batches_add_rest_pose(view_context *view, model_entry *entry);

/// In its rest pose, untinted, at the origin.
placement batches_placement(view_context *view, uint32_t model, uint32_t passes);

void batches_add_entities(view_context *view);
void batches_add_part(view_context *view, const placement *placed, uint32_t part);

/// Sorts the loose parts into the game views' lists.
void batches_finish(view_context *view);

void batches_free(view_context *view);

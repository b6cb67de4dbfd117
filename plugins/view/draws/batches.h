// The frame's instances, bones and draws. Opaque entities are drawn group by group; everything else
// is gathered one part at a time, sorted, and joined into draws where it can be.
#pragma once

#include "cameras/game_views.h"
#include "models/models.h"
#include "storage/radix_sort.h"
#include "timeline.h"

typedef enum draw_list {
    LIST_CASTERS,
    LIST_OPAQUE,
    LIST_BLENDED,
    LIST_COUNT
} draw_list;

typedef CADRE_ARRAY(cadre_draw) draw_array;

/// One part for one list of one game view.
typedef struct loose_part {
    cadre_draw draw;
    cadre_instance instance;
} loose_part;

typedef struct batches {
    const cadre_host *host;
    const timeline *time;
    const model_table *models;
    const game_views *views;
    const cadre_renderer_info *renderer_info;
    draw_array draws[CADRE_MAX_GAME_VIEWS][LIST_COUNT];
    CADRE_ARRAY(cadre_instance) instances;
    CADRE_ARRAY(cadre_affine) bones;
    CADRE_ARRAY(float) weights;
    CADRE_ARRAY(loose_part) loose;
    keyed_array loose_order, sort_scratch;
    uint64_t triangles;
} batches;

/// Consecutive instances that differ only in their transforms, tints and poses.
typedef struct instance_group {
    uint32_t model;
    uint32_t passes;
    uint32_t flags; ///< Of cadre_draw_flag.
    bool posed;     ///< Otherwise they are in the rest pose.
    bool hides;     ///< Their poses hide some nodes, perhaps each its own.
    float detail;   ///< Pixels to a unit of the model, rounded up.
    uint32_t first_instance, count;
    uint32_t first_bone, first_weight; ///< If they are posed.
} instance_group;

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

void batches_begin(batches *self);

/// Makes room for poses of a model, and says where. False if there is no memory.
bool batches_reserve_poses(batches *self, const cadre_model *model, uint32_t count,
                           uint32_t *first_bone, uint32_t *first_weight);

/// Sets the entry's `rest_bone` and `rest_weight`, copying the pose once per frame if it is needed.
void batches_add_rest_pose(batches *self, model_entry *entry);

/// In its rest pose, untinted, at the origin.
placement batches_placement(batches *self, uint32_t model, uint32_t passes);

/// Each adds the draws of one part of a model.
void batches_add_group(batches *self, const instance_group *group, uint32_t part);
void batches_add_part(batches *self, const placement *placed, uint32_t part);

/// Sorts the loose parts into the game views' lists.
void batches_finish(batches *self);

void batches_free(batches *self);

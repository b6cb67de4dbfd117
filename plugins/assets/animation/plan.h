// A plan is a pose resolved against a rig: names become slots and clips, and whatever would have no
// effect is dropped.
#pragma once

#include "rig.h"

typedef struct planned_layer {
    const clip *clip;
    float time;          ///< Within the clip.
    float weight;        ///< In (0, 1].
    uint32_t first, end; ///< The slots that it covers.
    const curve *next;   ///< Sampling visits slots in order, and has passed the curves before this.
    cursor at;           ///< The last search.
} planned_layer;

typedef struct planned_turn {
    uint32_t slot;
    cadre_quat rotation; ///< In model space, once the turns before it have been made.
    float scale;
} planned_turn;

typedef struct plan {
    uint32_t layer_count, turn_count;
    planned_layer layers[CADRE_MAX_LAYERS];
    planned_turn turns[CADRE_MAX_TURNS]; ///< In slot order.
} plan;

/// Leaves the turns' rotations as the pose gave them, which is enough for bounds.
void plan_outline(const cadre_rig *rig, const cadre_pose *pose, plan *out);

void plan_pose(const cadre_rig *rig, const cadre_pose *pose, plan *out);

static inline planned_layer layer_at(const cadre_rig *rig, const clip *played, float time) {
    return (planned_layer){.clip = played,
                           .time = time,
                           .weight = 1,
                           .end = rig->model->node_count,
                           .next = played->curves};
}

static inline bool layer_covers(const planned_layer *layer, uint32_t slot_index) {
    return slot_index >= layer->first && slot_index < layer->end;
}

static inline bool layer_replaces_all(const cadre_rig *rig, const planned_layer *layer) {
    return layer->weight == 1 && layer->first == 0 && layer->end == rig->model->node_count;
}

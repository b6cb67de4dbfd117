// The view's copy of one tick's layers and turns, and the pose at any moment between two of them.
#pragma once

#include "models/model_entry.h"

typedef struct kept_pose {
    uint32_t layer_count, turn_count;
    float paces[CADRE_MAX_LAYERS]; ///< How far each layer's time has moved in its tick, or 0.
    cadre_layer layers[CADRE_MAX_LAYERS];
    cadre_turn turns[CADRE_MAX_TURNS];
} kept_pose;

/// One tick of a model's animation.
typedef struct pose_step {
    const cadre_animation *animation;
    const model_entry *entry;
    const kept_pose *from, *to;
    float seconds;
} pose_step;

void pose_keep(kept_pose *kept, const cadre_pose *pose, const kept_pose *previous);
void pose_restore(const kept_pose *kept, cadre_pose *pose);

/// Moves the times, weights and turns part of the way. A clip that is cut off, or whose time is
/// set, fades over the tick. False if that takes more layers or turns than a pose holds.
bool pose_between(pose_step step, float factor, cadre_pose *pose);

/// How many ticks like this one may lie between two samples that are blended linearly, before
/// something that spins would shrink or something that jumps would slide.
float ticks_between_samples(pose_step step);

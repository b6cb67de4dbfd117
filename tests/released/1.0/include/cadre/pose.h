// Animation parameters. An entity keeps the few numbers that its animation depends on, and its
// type's `pose` function turns them into layers; bones are sampled elsewhere, when needed.
#pragma once

#include <cadre/base.h>

#define CADRE_MAX_LAYERS 8
#define CADRE_MAX_TURNS 8

/// Blends a clip over the layers before it. What the clip does not animate, it holds at rest.
typedef struct cadre_layer {
    cadre_name clip; ///< Its name, or its index in decimal. An unknown clip does nothing.
    cadre_name mask; ///< Limits the layer to this joint and its descendants.
    double time;     ///< Seconds. A double, so that a clip still runs evenly after months.
    float weight;    ///< 1 replaces what is below.
    bool once;       ///< Holds the last key instead of looping.
} cadre_layer;

/// A joint override: rotates a joint and its descendants about the joint's origin, after the
/// layers.
typedef struct cadre_turn {
    cadre_name joint;
    /// In the axes that the model would have without the turns of the joint's ancestors, so a yaw
    /// is about +Y on any rig, and a pitch below it tilts about the yawed X.
    cadre_quat rotation;
    /// From 0, which keeps their size, to 1, which draws them into the joint's origin.
    double shrink;
} cadre_turn;

/// With no layers and no turns it is the rest pose.
typedef struct cadre_pose {
    uint32_t layer_count;
    uint32_t turn_count;
    cadre_layer layers[CADRE_MAX_LAYERS];
    cadre_turn turns[CADRE_MAX_TURNS];
} cadre_pose;

/// State for one clip that cross-fades into the next. Declare it with CADRE_FIELD.
typedef struct cadre_track {
    cadre_name clip, old_clip;
    double time, old_time;
    float fade_left, fade_length; ///< Seconds.
    bool once, old_once;
} cadre_track;

static inline void cadre_pose_add_layer(cadre_pose *pose, cadre_layer layer) {
    if (layer.clip.hash && layer.weight > 0 && pose->layer_count < CADRE_MAX_LAYERS) {
        pose->layers[pose->layer_count++] = layer;
    }
}

static inline void cadre_pose_add_turn(cadre_pose *pose, cadre_name joint, cadre_quat rotation) {
    if (joint.hash && pose->turn_count < CADRE_MAX_TURNS) {
        pose->turns[pose->turn_count++] = CADRE_VALUE(cadre_turn){joint, rotation, 0};
    }
}

/// Hides a node and its descendants, such as a model's spare weapons. It takes one turn.
static inline void cadre_pose_hide(cadre_pose *pose, cadre_name node) {
    if (node.hash && pose->turn_count < CADRE_MAX_TURNS) {
        pose->turns[pose->turn_count++] = CADRE_VALUE(cadre_turn){node, {0, 0, 0, 1}, 1};
    }
}

/// Fades to a clip from its start, unless it is already playing. The null name fades out.
static inline void cadre_track_play(cadre_track *track, cadre_name clip, float fade, bool once) {
    if (track->clip.hash != clip.hash) {
        *track = CADRE_VALUE(cadre_track){clip, track->clip, 0,    track->time,
                                          fade, fade,        once, track->once};
    }
}

/// `speed` scales the clips, not the fade.
static inline void cadre_track_advance(cadre_track *track, float dt, float speed) {
    float step = dt * speed;
    track->time += (double)step;
    track->old_time += (double)step;
    track->fade_left = track->fade_left > dt ? track->fade_left - dt : 0;
}

/// Adds the track's one or two layers.
static inline void cadre_pose_add_track(cadre_pose *pose, const cadre_track *track,
                                        cadre_name mask) {
    float old = track->fade_left > 0 ? track->fade_left / track->fade_length : 0;
    if (old > 0) {
        float weight = track->clip.hash ? 1 : old;
        cadre_pose_add_layer(pose, CADRE_VALUE(cadre_layer){track->old_clip, mask, track->old_time,
                                                            weight, track->old_once});
    }
    cadre_pose_add_layer(
        pose, CADRE_VALUE(cadre_layer){track->clip, mask, track->time, 1 - old, track->once});
}

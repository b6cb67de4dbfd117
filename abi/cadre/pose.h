// Animation parameters. An entity keeps the few numbers that its animation depends on, and its
// type's `pose` function turns them into layers; bones are sampled elsewhere, when needed.
#pragma once

#include <cadre/base.h>

#define CADRE_MAX_LAYERS 8
#define CADRE_MAX_TURNS 8
#define CADRE_MAX_HIDDEN 1024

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

/// State for one clip that cross-fades into the next. Declare it with CADRE_FIELD.
typedef struct cadre_track {
    cadre_name clip, old_clip;
    double time, old_time;
    float fade_left, fade_length; ///< Seconds.
    bool once, old_once;
} cadre_track;

/// A track in mid-fade, and the layers that it has added to a pose.
typedef struct cadre_fade {
    cadre_track track;
    cadre_name mask;
    uint32_t first_layer, end_layer;
} cadre_fade;

/// All zero is the rest pose. It is large, and is meant for the stack.
typedef struct cadre_pose {
    uint32_t layer_count;
    uint32_t turn_count;
    cadre_layer layers[CADRE_MAX_LAYERS];
    cadre_turn turns[CADRE_MAX_TURNS];
    // The rest changes only the picture. A plugin of ABI 1.0 has poses that end here, so only the
    // view reads on.
    uint32_t hidden_count; ///< It counts past the limit, so that the view can report that.
    uint32_t fade_count;
    cadre_fade fades[CADRE_MAX_LAYERS];
    cadre_name hidden[CADRE_MAX_HIDDEN];
} cadre_pose;

/// Makes it the rest pose, which is quicker than zeroing it.
static inline void cadre_pose_clear(cadre_pose *pose) {
    pose->layer_count = pose->turn_count = pose->hidden_count = pose->fade_count = 0;
}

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

/// Takes a node and its descendants, such as a model's spare weapons, out of the picture and out of
/// picking. Their joints stay where they are.
static inline void cadre_pose_hide(cadre_pose *pose, cadre_name node) {
    if (node.hash && pose->hidden_count++ < CADRE_MAX_HIDDEN) {
        pose->hidden[pose->hidden_count - 1] = node;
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

/// Adds the track's one or two layers. If a fade was interrupted, the view adds the older clips.
static inline void cadre_pose_add_track(cadre_pose *pose, const cadre_track *track,
                                        cadre_name mask) {
    uint32_t first = pose->layer_count;
    float old = track->fade_left > 0 ? track->fade_left / track->fade_length : 0;
    if (old > 0) {
        float weight = track->clip.hash ? 1 : old;
        cadre_pose_add_layer(pose, CADRE_VALUE(cadre_layer){track->old_clip, mask, track->old_time,
                                                            weight, track->old_once});
    }
    cadre_pose_add_layer(
        pose, CADRE_VALUE(cadre_layer){track->clip, mask, track->time, 1 - old, track->once});
    if (old > 0 && pose->fade_count < CADRE_MAX_LAYERS) {
        pose->fades[pose->fade_count++] =
            CADRE_VALUE(cadre_fade){*track, mask, first, pose->layer_count};
    }
}

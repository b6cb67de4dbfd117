// Pairs the layers and turns of two ticks, and interpolates their numbers.
#include "poses/kept_pose.h"

#include <cadre/affine.h>

/// A clip may play this many times as fast as it was made without having done so the tick before.
#define ORDINARY_SPEED 4

/// Halfway through a turn of so many radians, a linear blend has shrunk by 3%.
#define WIDEST_TURN 0.5f

/// Ticks in which the longest span can shrink to one.
#define NOTICE 64

void pose_keep(kept_pose *kept, const cadre_pose *pose, const kept_pose *previous) {
    kept->layer_count = pose->layer_count < CADRE_MAX_LAYERS ? pose->layer_count : CADRE_MAX_LAYERS;
    kept->turn_count = pose->turn_count < CADRE_MAX_TURNS ? pose->turn_count : CADRE_MAX_TURNS;
    for (uint32_t i = 0; i < kept->layer_count; i++) {
        const cadre_layer *now = &pose->layers[i], *before = &previous->layers[i];
        bool goes_on = i < previous->layer_count && before->clip.hash == now->clip.hash;
        kept->layers[i] = *now;
        kept->paces[i] = goes_on ? (float)(now->time - before->time) : 0;
    }
    memcpy(kept->turns, pose->turns, kept->turn_count * sizeof *kept->turns);
}

void pose_restore(const kept_pose *kept, cadre_pose *pose) {
    cadre_pose_clear(pose);
    pose->layer_count = kept->layer_count;
    pose->turn_count = kept->turn_count;
    memcpy(pose->layers, kept->layers, kept->layer_count * sizeof *kept->layers);
    memcpy(pose->turns, kept->turns, kept->turn_count * sizeof *kept->turns);
}

// Layers

/// The earlier layer that a layer continues, and the seconds of its clip that lie between them.
typedef struct layer_origin {
    uint32_t index;
    double played;
} layer_origin;

static bool is_within(double time, double duration) {
    return time >= 0 && time <= duration;
}

/// An entity may wrap a looping time itself, which looks like a leap against the way it was going.
static double time_played(pose_step step, uint32_t from, const cadre_layer *to) {
    double start = step.from->layers[from].time, played = to->time - start;
    if (to->once || !(played * step.from->paces[from] < 0)) {
        return played;
    }
    uint32_t clip = step.animation->find_clip(step.entry->rig, to->clip);
    double duration = clip == CADRE_NO_INDEX ? 0 : step.entry->model->clips[clip].duration;
    if (is_within(start, duration) && is_within(to->time, duration) &&
        fabs(played) > duration / 2) {
        return played - copysign(duration, played);
    }
    return played;
}

static layer_origin origin_of(pose_step step, const cadre_layer *layer, uint32_t first) {
    layer_origin best = {CADRE_NO_INDEX, INFINITY};
    for (uint32_t i = first; i < step.from->layer_count; i++) {
        const cadre_layer *before = &step.from->layers[i];
        if (before->clip.hash != layer->clip.hash || before->mask.hash != layer->mask.hash ||
            before->once != layer->once) {
            continue;
        }
        double played = time_played(step, i, layer), pace = step.from->paces[i];
        bool plays_on =
            fabs(played) <= ORDINARY_SPEED * step.seconds || fabs(played - pace) <= fabs(pace) / 2;
        if (plays_on && fabs(played) < fabs(best.played)) {
            best = (layer_origin){i, played};
        }
    }
    return best;
}

/// A layer that only one tick has keeps its weight if the other tick covers it from `first` on.
/// Fading it as well would let the rest pose show through.
static cadre_layer faded(cadre_layer layer, float presence, const kept_pose *other,
                         uint32_t first) {
    for (uint32_t i = first; i < other->layer_count; i++) {
        const cadre_layer *above = &other->layers[i];
        if (above->weight >= 1 && (!above->mask.hash || above->mask.hash == layer.mask.hash)) {
            return layer;
        }
    }
    layer.weight = cadre_min(layer.weight, 1) * presence;
    return layer;
}

/// Returns how many layers the two ticks have in all.
static uint32_t find_origins(pose_step step, layer_origin *origins) {
    uint32_t total = step.from->layer_count;
    for (uint32_t i = 0, first = 0; i < step.to->layer_count; i++) {
        origins[i] = origin_of(step, &step.to->layers[i], first);
        if (origins[i].index == CADRE_NO_INDEX) {
            total++;
        } else {
            first = origins[i].index + 1;
        }
    }
    return total;
}

/// The first of the earlier layers that a layer from `first` on continues, or else their count.
static uint32_t next_continued(pose_step step, const layer_origin *origins, uint32_t first) {
    for (uint32_t i = first; i < step.to->layer_count; i++) {
        if (origins[i].index != CADRE_NO_INDEX) {
            return origins[i].index;
        }
    }
    return step.from->layer_count;
}

static bool layers_between(pose_step step, float factor, cadre_pose *pose) {
    layer_origin origins[CADRE_MAX_LAYERS];
    if (find_origins(step, origins) > CADRE_MAX_LAYERS) {
        return false;
    }
    for (uint32_t from = 0, to = 0;; to++) {
        for (uint32_t end = next_continued(step, origins, to); from < end; from++) {
            cadre_pose_add_layer(pose, faded(step.from->layers[from], 1 - factor, step.to, to));
        }
        if (to >= step.to->layer_count) {
            return true;
        }
        cadre_layer layer = step.to->layers[to];
        if (origins[to].index == CADRE_NO_INDEX) {
            layer = faded(layer, factor, step.from, from);
        } else {
            const cadre_layer *before = &step.from->layers[from++];
            layer.time = before->time + origins[to].played * factor;
            layer.weight = cadre_lerp(cadre_clamp(before->weight, 0, 1),
                                      cadre_clamp(layer.weight, 0, 1), factor);
        }
        cadre_pose_add_layer(pose, layer);
    }
}

// Turns

static cadre_turn no_turn(cadre_name joint) {
    return (cadre_turn){joint, cadre_quat_identity(), 0};
}

/// The earlier turn of a joint that is not yet among the bits of `taken`, which it then joins.
static cadre_turn take_turn(const kept_pose *from, cadre_name joint, uint32_t *taken) {
    for (uint32_t i = 0; i < from->turn_count; i++) {
        if (from->turns[i].joint.hash == joint.hash && !(*taken >> i & 1)) {
            *taken |= 1u << i;
            return from->turns[i];
        }
    }
    return no_turn(joint);
}

static cadre_turn turn_between(cadre_turn from, cadre_turn to, float factor) {
    cadre_quat rotation = cadre_quat_slerp(cadre_quat_normalize(from.rotation),
                                           cadre_quat_normalize(to.rotation), factor);
    return (cadre_turn){to.joint, rotation, from.shrink + (to.shrink - from.shrink) * factor};
}

static bool turns_between(pose_step step, float factor, cadre_pose *pose) {
    uint32_t taken = 0;
    for (uint32_t i = 0; i < step.to->turn_count; i++) {
        cadre_turn to = step.to->turns[i];
        pose->turns[pose->turn_count++] =
            turn_between(take_turn(step.from, to.joint, &taken), to, factor);
    }
    for (uint32_t i = 0; i < step.from->turn_count; i++) {
        if (taken >> i & 1) {
            continue;
        }
        if (pose->turn_count == CADRE_MAX_TURNS) {
            return false;
        }
        cadre_turn from = step.from->turns[i];
        pose->turns[pose->turn_count++] = turn_between(from, no_turn(from.joint), factor);
    }
    return true;
}

bool pose_between(pose_step step, float factor, cadre_pose *pose) {
    cadre_pose_clear(pose);
    return layers_between(step, factor, pose) && turns_between(step, factor, pose);
}

// How often to sample

/// In radians a tick. Something that jumps counts as turning as far as a blend can bear.
static float layer_rate(pose_step step, const cadre_layer *layer, float pace) {
    uint32_t clip = step.animation->find_clip(step.entry->rig, layer->clip);
    if (clip == CADRE_NO_INDEX || pace == 0) {
        return 0;
    }
    const clip_motion *motion = &step.entry->clip_motions[clip];
    double duration = step.entry->model->clips[clip].duration;
    if (layer->once && !is_within(layer->time, duration)) {
        return 0;
    }
    bool jumps = motion->steps;
    if (motion->ends_differ && !layer->once) {
        double within = layer->time - floor(layer->time / duration) * duration;
        jumps |= (pace > 0 ? duration - within : within) < NOTICE * fabsf(pace);
    }
    return jumps ? WIDEST_TURN : motion->spin * fabsf(pace);
}

float ticks_between_samples(pose_step step) {
    float fastest = FLT_MIN;
    for (uint32_t i = 0; i < step.to->layer_count; i++) {
        fastest = cadre_max(layer_rate(step, &step.to->layers[i], step.to->paces[i]), fastest);
    }
    uint32_t taken = 0;
    for (uint32_t i = 0; i < step.to->turn_count; i++) {
        cadre_turn to = step.to->turns[i], from = take_turn(step.from, to.joint, &taken);
        float cosine =
            cadre_quat_dot(cadre_quat_normalize(from.rotation), cadre_quat_normalize(to.rotation));
        fastest = cadre_max(2 * acosf(cadre_min(fabsf(cosine), 1)), fastest);
    }
    return WIDEST_TURN / fastest;
}

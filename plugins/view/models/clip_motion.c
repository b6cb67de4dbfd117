// Finds a clip's jumps and spins from its keys.
#include "models/clip_motion.h"

#include <cadre/affine.h>

/// Keys that are closer than this many seconds are how exporters write a jump.
#define INSTANT 0.005f

/// The smallest jump that shows from afar: in radians, in scale or in morph weight, and for a
/// position in fifths of the model's size.
#define SMALLEST_JUMP 0.1f

/// A node that turns through more radians than a knee or an elbow can is spinning.
#define WIDEST_SWING 2.7f

typedef struct key_list {
    const cadre_channel *channel;
    uint32_t width; ///< Floats to a value.
    float unit;     ///< Brings a change to the scale of SMALLEST_JUMP.
} key_list;

static key_list keys_of(const cadre_model *model, const cadre_channel *channel) {
    const cadre_node *node = &model->nodes[channel->node];
    if (channel->target == CADRE_CHANNEL_WEIGHTS) {
        return (key_list){channel, node->weight_count, 1};
    }
    if (channel->target != CADRE_CHANNEL_POSITION) {
        return (key_list){channel, channel->target == CADRE_CHANNEL_ROTATION ? 4 : 3, 1};
    }
    float size = cadre_distance(model->bounds.min, model->bounds.max);
    float unit = 5 / cadre_max(size, 1e-6f);
    if (node->parent != CADRE_NO_INDEX) {
        const cadre_node *parent = &model->nodes[node->parent];
        cadre_affine axes =
            cadre_affine_mul(&model->rest_palette[parent->bone], &parent->from_bone);
        unit *= cadre_length(cadre_affine_column(&axes, 0));
    }
    return (key_list){channel, 3, unit};
}

static const float *value_at(key_list keys, uint32_t key) {
    bool cubic = keys.channel->interpolation == CADRE_INTERPOLATE_CUBIC;
    return keys.channel->values + (cubic ? (size_t)key * 3 + 1 : key) * keys.width;
}

/// The axis of the shortest turn from one key to another, times its angle.
static cadre_vec3 turn_between(key_list keys, uint32_t from, uint32_t to) {
    const float *a = value_at(keys, from), *b = value_at(keys, to);
    cadre_quat turn = cadre_quat_mul((cadre_quat){b[0], b[1], b[2], b[3]},
                                     (cadre_quat){-a[0], -a[1], -a[2], a[3]});
    cadre_vec3 axis = {turn.x, turn.y, turn.z};
    float angle = 2 * atan2f(cadre_length(axis), fabsf(turn.w));
    return cadre_scale(cadre_normalize(axis), copysignf(angle, turn.w));
}

static float change_between(key_list keys, uint32_t from, uint32_t to) {
    if (keys.channel->target == CADRE_CHANNEL_ROTATION) {
        return cadre_length(turn_between(keys, from, to));
    }
    float largest = 0;
    for (uint32_t i = 0; i < keys.width; i++) {
        largest = cadre_max(largest, fabsf(value_at(keys, to)[i] - value_at(keys, from)[i]));
    }
    return largest * keys.unit;
}

static bool steps(key_list keys) {
    const cadre_channel *channel = keys.channel;
    for (uint32_t key = 1; key < channel->key_count; key++) {
        bool instant = channel->interpolation == CADRE_INTERPOLATE_STEP ||
                       channel->times[key] - channel->times[key - 1] < INSTANT;
        if (instant && change_between(keys, key - 1, key) > SMALLEST_JUMP) {
            return true;
        }
    }
    return false;
}

/// A cycle that only lacks its last frame ends near its start, for how far it goes.
static bool ends_differ(key_list keys) {
    float gap = change_between(keys, 0, keys.channel->key_count - 1);
    if (!(gap > SMALLEST_JUMP)) {
        return false;
    }
    for (uint32_t key = 1; key < keys.channel->key_count; key++) {
        if (change_between(keys, 0, key) > 2 * gap) {
            return false;
        }
    }
    return true;
}

static float spin_of(key_list keys) {
    const float *times = keys.channel->times;
    cadre_vec3 wound = {0, 0, 0};
    cadre_box range = {wound, wound};
    float fastest = 0;
    for (uint32_t key = 1; key < keys.channel->key_count; key++) {
        cadre_vec3 turn = turn_between(keys, key - 1, key);
        wound = cadre_add(wound, turn);
        range = cadre_box_including(range, wound);
        float seconds = cadre_max(times[key] - times[key - 1], INSTANT);
        fastest = cadre_max(fastest, cadre_length(turn) / seconds);
    }
    return cadre_distance(range.min, range.max) > WIDEST_SWING ? fastest : 0;
}

clip_motion clip_motion_of(const cadre_model *model, const cadre_clip *clip) {
    clip_motion motion = {0};
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        key_list keys = keys_of(model, &clip->channels[i]);
        motion.steps |= steps(keys);
        motion.ends_differ |= ends_differ(keys);
        if (keys.channel->target == CADRE_CHANNEL_ROTATION) {
            motion.spin = cadre_max(motion.spin, spin_of(keys));
        }
    }
    return motion;
}

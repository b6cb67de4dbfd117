// Follows the glTF specification's formulas and the words of <cadre/pose.h>.
#include "reference_pose.h"

#include <cadre/affine.h>

static double dot(const double a[4], const double b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void normalise(double q[4]) {
    double length = sqrt(dot(q, q));
    for (int c = 0; c < 4; c++) {
        q[c] /= length;
    }
}

void reference_slerp(double from[4], const double to[4], double t) {
    double cosine = dot(from, to);
    double angle = fmax(acos(fmin(fabs(cosine), 1)), 1e-9);
    for (int c = 0; c < 4; c++) {
        from[c] = from[c] * sin((1 - t) * angle) + (cosine < 0 ? -to[c] : to[c]) * sin(t * angle);
    }
    normalise(from);
}

static void mix(uint32_t target, double from[4], const double to[4], double t) {
    if (target == CADRE_CHANNEL_ROTATION) {
        reference_slerp(from, to, t);
        return;
    }
    for (int c = 0; c < 4; c++) {
        from[c] += (to[c] - from[c]) * t;
    }
}

static void widen(const float *floats, uint32_t width, double value[4]) {
    for (uint32_t c = 0; c < 4; c++) {
        value[c] = c < width ? (double)floats[c] : 0;
    }
}

static void evaluate(const cadre_channel *channel, size_t width, float time, double value[4]) {
    size_t key = 0;
    while (key + 1 < channel->key_count && channel->times[key + 1] <= time) {
        key++;
    }
    bool cubic = channel->interpolation == CADRE_INTERPOLATE_CUBIC;
    const float *first = channel->values + (cubic ? 3 * key + 1 : key) * width;
    widen(first, width, value);
    if (key + 1 == channel->key_count || time < channel->times[0] ||
        channel->interpolation == CADRE_INTERPOLATE_STEP) {
        return;
    }
    double span = channel->times[key + 1] - channel->times[key];
    double t = (time - channel->times[key]) / span;
    double next[4];
    widen(first + (cubic ? 3 : 1) * width, width, next);
    if (!cubic) {
        mix(channel->target, value, next, t);
        return;
    }
    for (size_t c = 0; c < width; c++) {
        value[c] = (2 * t * t * t - 3 * t * t + 1) * value[c] +
                   span * (t * t * t - 2 * t * t + t) * first[width + c] +
                   (3 * t * t - 2 * t * t * t) * next[c] +
                   span * (t * t * t - t * t) * first[2 * width + c];
    }
    if (channel->target == CADRE_CHANNEL_ROTATION) {
        normalise(value);
    }
}

static bool is_under(const cadre_model *model, uint32_t node, cadre_name mask) {
    while (node != CADRE_NO_INDEX && !cadre_name_is(mask, model->nodes[node].name)) {
        node = model->nodes[node].parent;
    }
    return !mask.hash || node != CADRE_NO_INDEX;
}

void reference_value(const cadre_model *model, const cadre_pose *pose, uint32_t node,
                     uint32_t target, double value[4]) {
    const cadre_node *own = &model->nodes[node];
    const void *rests[] = {&own->local.position, &own->local.rotation, &own->local.scale,
                           model->rest_weights + own->first_weight};
    const uint32_t widths[] = {3, 4, 3, own->weight_count};
    widen(rests[target], widths[target], value);
    for (uint32_t j = 0; j < pose->layer_count; j++) {
        const cadre_layer *layer = &pose->layers[j];
        const cadre_clip *clip = model->clips;
        while (!cadre_name_is(layer->clip, clip->name)) {
            clip++;
        }
        double length = clip->duration;
        double time = layer->once || length == 0 ? fmin(fmax(layer->time, 0), length)
                                                 : fmod(fmod(layer->time, length) + length, length);
        double over[4];
        widen(rests[target], widths[target], over);
        for (uint32_t i = 0; i < clip->channel_count; i++) {
            if (clip->channels[i].node == node && clip->channels[i].target == target) {
                evaluate(&clip->channels[i], widths[target], (float)time, over);
            }
        }
        mix(target, value, over, is_under(model, node, layer->mask) ? layer->weight : 0);
    }
}

static cadre_affine unturned(const cadre_model *model, const cadre_pose *pose, uint32_t node) {
    cadre_affine matrix = cadre_affine_identity();
    for (; node != CADRE_NO_INDEX; node = model->nodes[node].parent) {
        double p[4], q[4], s[4];
        reference_value(model, pose, node, CADRE_CHANNEL_POSITION, p);
        reference_value(model, pose, node, CADRE_CHANNEL_ROTATION, q);
        reference_value(model, pose, node, CADRE_CHANNEL_SCALE, s);
        cadre_affine local = cadre_affine_of(
            (cadre_transform){{p[0], p[1], p[2]}, {q[0], q[1], q[2], q[3]}, {s[0], s[1], s[2]}});
        matrix = cadre_affine_mul(&local, &matrix);
    }
    return matrix;
}

cadre_affine reference_node(const cadre_model *model, const cadre_pose *pose, uint32_t node) {
    cadre_affine matrix = unturned(model, pose, node);
    // The deepest turn is made first, when none above it has moved its axes.
    for (; node != CADRE_NO_INDEX; node = model->nodes[node].parent) {
        for (uint32_t i = pose->turn_count; i-- > 0;) {
            if (cadre_name_is(pose->turns[i].joint, model->nodes[node].name)) {
                cadre_affine joint = unturned(model, pose, node);
                cadre_vec3 pivot = cadre_affine_column(&joint, 3);
                cadre_quat rotation = pose->turns[i].rotation;
                cadre_affine turn = cadre_affine_of((cadre_transform){
                    cadre_sub(pivot, cadre_rotate(rotation, pivot)), rotation, {1, 1, 1}});
                matrix = cadre_affine_mul(&turn, &matrix);
            }
        }
    }
    return matrix;
}

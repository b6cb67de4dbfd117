// The difference of two bone matrices takes each point to its own error, so it takes the bone's box
// to a box of all the errors.
#include "poses/blend_error.h"

#include <cadre/affine.h>

#define WEIGHT_TOLERANCE 0.05f

/// A longer clip is not measured, and each of its ticks is tested instead.
#define MOST_SAMPLES 1000

/// A bone that moves no vertex may still have something attached to its node.
static cadre_box carried_by(const cadre_model *model, uint32_t index) {
    const cadre_bone *bone = &model->bones[index];
    if (bone->bounds.min.x <= bone->bounds.max.x) {
        return bone->bounds;
    }
    cadre_vec3 origin = cadre_affine_column(&model->nodes[bone->node].from_bone, 3);
    return (cadre_box){origin, origin};
}

float blend_error(const model_entry *entry, const float *from, const float *to, float factor,
                  const float *truth) {
    size_t at = 0;
    float square = 0;
    for (uint32_t bone = 0; bone < entry->model->bone_count; bone++) {
        cadre_affine difference;
        for (size_t i = 0; i < BONE_FLOATS; i++, at++) {
            difference.m[i / 4][i % 4] = cadre_lerp(from[at], to[at], factor) - truth[at];
        }
        cadre_box errors = cadre_affine_box(&difference, carried_by(entry->model, bone));
        cadre_vec3 worst = cadre_vec3_max(cadre_vec3_abs(errors.min), cadre_vec3_abs(errors.max));
        square = cadre_max(cadre_dot(worst, worst), square);
    }
    for (uint32_t i = 0; i < entry->model->weight_count; i++, at++) {
        if (fabsf(cadre_lerp(from[at], to[at], factor) - truth[at]) > WEIGHT_TOLERANCE) {
            return INFINITY;
        }
    }
    return sqrtf(square);
}

/// Samples the clip every half tick, and judges each sample's two neighbours by it.
static float measure_clip(const cadre_host *host, pose_step step, cadre_name clip, float duration) {
    float halves = 2 * duration / step.seconds + 3;
    size_t floats = palette_floats(step.entry) + step.entry->model->weight_count;
    float *keys = halves < MOST_SAMPLES ? cadre_allocate(host, 3 * floats, sizeof *keys) : NULL;
    if (!keys) {
        return INFINITY;
    }
    float worst = 0;
    for (uint32_t i = 0; (float)i < halves; i++) {
        cadre_pose pose;
        cadre_pose_clear(&pose);
        cadre_pose_add_layer(
            &pose, (cadre_layer){clip, .time = (double)step.seconds * i / 2, .weight = 1});
        float *key = keys + i % 3 * floats;
        step.animation->sample(step.entry->rig, &pose, (cadre_affine *)key,
                               key + palette_floats(step.entry));
        if (i >= 2) {
            const float *first = keys + (i - 2) % 3 * floats, *middle = keys + (i - 1) % 3 * floats;
            worst = cadre_max(blend_error(step.entry, first, key, 0.5f, middle), worst);
        }
    }
    cadre_free(host, keys);
    return worst;
}

void measure_clips(const cadre_host *host, pose_step step) {
    for (uint32_t i = 0; i < step.to->layer_count; i++) {
        cadre_name name = step.to->layers[i].clip;
        uint32_t clip = step.animation->find_clip(step.entry->rig, name);
        if (clip != CADRE_NO_INDEX && !step.entry->clip_motions[clip].measured) {
            clip_motion *motion = &step.entry->clip_motions[clip];
            motion->measured = true;
            motion->error = measure_clip(host, step, name, step.entry->model->clips[clip].duration);
        }
    }
}

float likely_blend_error(pose_step step) {
    if (step.from->layer_count != step.to->layer_count) {
        return INFINITY;
    }
    float error = 0;
    for (uint32_t i = 0; i < step.to->layer_count; i++) {
        const cadre_layer *layer = &step.to->layers[i];
        if (layer->clip.hash != step.from->layers[i].clip.hash) {
            return INFINITY;
        }
        uint32_t clip = step.animation->find_clip(step.entry->rig, layer->clip);
        float speed = fabsf(step.to->paces[i]) / step.seconds;
        if (clip != CADRE_NO_INDEX && speed > 0) {
            // The error at a corner grows with the speed, and on a curve with its square.
            error += step.entry->clip_motions[clip].error * speed * cadre_max(speed, 1);
        }
    }
    return error;
}

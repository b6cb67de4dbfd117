// The difference of two bone matrices takes each point to its own error, so it takes the bone's box
// to a box of all the errors.
#include "poses/blend_error.h"

#include <cadre/affine.h>

#define WEIGHT_TOLERANCE 0.05f

/// A bone that moves no vertex may still have something attached to its node.
static cadre_box carried_by(const cadre_model *model, uint32_t index) {
    const cadre_bone *bone = &model->bones[index];
    if (bone->bounds.min.x <= bone->bounds.max.x) {
        return bone->bounds;
    }
    cadre_vec3 origin = cadre_affine_column(&model->nodes[bone->node].from_bone, 3);
    return (cadre_box){origin, origin};
}

bool blend_strays(const model_entry *entry, const float *from, const float *to, float factor,
                  const float *truth, float tolerance) {
    size_t at = 0;
    for (uint32_t bone = 0; bone < entry->model->bone_count; bone++) {
        cadre_affine difference;
        for (size_t i = 0; i < BONE_FLOATS; i++, at++) {
            difference.m[i / 4][i % 4] = cadre_lerp(from[at], to[at], factor) - truth[at];
        }
        cadre_box errors = cadre_affine_box(&difference, carried_by(entry->model, bone));
        cadre_vec3 worst = cadre_vec3_max(cadre_vec3_abs(errors.min), cadre_vec3_abs(errors.max));
        if (cadre_dot(worst, worst) > tolerance * tolerance) {
            return true;
        }
    }
    for (uint32_t i = 0; i < entry->model->weight_count; i++, at++) {
        if (fabsf(cadre_lerp(from[at], to[at], factor) - truth[at]) > WEIGHT_TOLERANCE) {
            return true;
        }
    }
    return false;
}

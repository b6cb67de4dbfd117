// The joints that move each vertex: the strongest four, with weights that sum to 1.
#include "meshes.h"

#include <inttypes.h>

/// Keeps them strongest first; of equal weights, the earlier wins.
static void insert(cadre_influence *influence, uint16_t joint, float weight) {
    for (int place = 3; place >= 0 && weight > influence->weights[place]; place--) {
        if (place < 3) {
            influence->joints[place + 1] = influence->joints[place];
            influence->weights[place + 1] = influence->weights[place];
        }
        influence->joints[place] = joint;
        influence->weights[place] = weight;
    }
}

/// A vertex without weights follows joint 0. A weight that rounds to 0 loses its joint, since only
/// joints with weight are checked against the skin, while renderers read all four.
static void normalise(cadre_influence *influence) {
    float *weights = influence->weights;
    float sum = weights[0] + weights[1] + weights[2] + weights[3];
    for (int i = 0; i < 4; i++) {
        weights[i] = sum > 0 ? weights[i] / sum : (float)(i == 0);
        influence->joints[i] = weights[i] > 0 ? influence->joints[i] : 0;
    }
}

/// False if there is no such set, or after an error.
static bool add_set(const primitive *p, uint32_t set, uint32_t *joints, float *weights,
                    cadre_influence *influences) {
    char joints_name[32], weights_name[32];
    snprintf(joints_name, sizeof joints_name, "JOINTS_%" PRIu32, set);
    snprintf(weights_name, sizeof weights_name, "WEIGHTS_%" PRIu32, set);
    accessor joint_source, weight_source;
    if (!has(&p->attributes, joints_name) ||
        !within_limit(&p->attributes, joints_name, set + 1, MAX_INFLUENCE_SETS, "sets of joints") ||
        !open_attribute(p, joints_name, 4, &joint_source) || !read_wholes(&joint_source, joints) ||
        !open_attribute(p, weights_name, 4, &weight_source) ||
        !read_floats(&weight_source, weights)) {
        return false;
    }
    for (uint32_t i = 0; i < p->mesh->vertex_count * 4; i++) {
        if (weights[i] > 0 && joints[i] >= MAX_JOINTS) {
            return refuse(&joint_source.place, NULL,
                          "vertex %" PRIu32 " uses joint %" PRIu32 ", which no skin has", i / 4,
                          joints[i]);
        }
        insert(&influences[i / 4], (uint16_t)joints[i], weights[i]);
    }
    return true;
}

bool read_influences(const primitive *p) {
    if (!has(&p->attributes, "JOINTS_0")) {
        return true;
    }
    uint32_t count = p->mesh->vertex_count;
    cadre_influence *influences = allocate(&p->source, FOR_MODEL, count, sizeof *influences);
    uint32_t *joints = allocate(&p->source, FOR_STEP, count, sizeof(uint32_t[4]));
    float *weights = allocate(&p->source, FOR_STEP, count, sizeof(float[4]));
    for (uint32_t set = 0; add_set(p, set, joints, weights, influences); set++) {
    }
    if (p->source.reader->failed) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        normalise(&influences[i]);
    }
    p->mesh->influences = influences;
    return true;
}

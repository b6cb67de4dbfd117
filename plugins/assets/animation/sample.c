// Sampling walks the slots a group at a time: it blends the layers' local transforms, and chains
// them to their parents. Nodes wait in the caller's palette until they are bound, so a rig of any
// size needs no scratch memory. sample_node takes the same steps, but skips to its ancestors.
#include "sample.h"

static const cursor *seek(planned_layer *layer, const curve *next) {
    if (layer->at.times != next->times || layer->at.key_count != next->key_count) {
        layer->at = curve_seek(next, layer->time);
    }
    return &layer->at;
}

static void read_value(planned_layer *layer, const curve *next, float (*rows)[LANES]) {
    uint32_t lane = next->slot % LANES;
    if (next->key_count == 1) {
        for (uint32_t c = 0; c < next->width; c++) {
            rows[c][lane] = next->values[c];
        }
        return;
    }
    const cursor *at = seek(layer, next);
    for (uint32_t c = 0; c < next->width; c++) {
        rows[c][lane] = curve_component(next, at, c);
    }
}

/// `spline` holds the value of a cubic curve, which is no key.
static void read_rotation(planned_layer *layer, const curve *next, key_pairs *keys,
                          cadre_quat *spline) {
    uint32_t lane = next->slot % LANES;
    const cursor *at = next->key_count > 1 ? seek(layer, next) : &(const cursor){0};
    const float *key = next->values + (size_t)at->key * 4;
    if (next->interpolation == CADRE_INTERPOLATE_LINEAR) {
        keys->from[lane] = key;
        keys->to[lane] = next->values + (size_t)at->next * 4;
        keys->fraction[lane] = at->fraction;
        return;
    }
    if (next->interpolation == CADRE_INTERPOLATE_CUBIC) {
        *spline = cadre_quat_normalize(
            (cadre_quat){curve_component(next, at, 0), curve_component(next, at, 1),
                         curve_component(next, at, 2), curve_component(next, at, 3)});
        key = (const float *)spline;
    }
    keys->from[lane] = keys->to[lane] = key;
}

/// The layer's clip alone. What it does not animate is at rest.
static void read_clip(const cadre_rig *rig, planned_layer *layer, uint32_t first, group *locals) {
    const group *rest = &rig->rest[first / LANES];
    memcpy(locals->position, rest->position, sizeof rest->position);
    memcpy(locals->scale, rest->scale, sizeof rest->scale);
    key_pairs keys;
    for (uint32_t i = 0; i < LANES; i++) {
        keys.from[i] = keys.to[i] = (const float *)&rig->rest_rotations[first + i];
        keys.fraction[i] = 0;
    }
    const curve *next = layer->next;
    const curve *end = layer->clip->curves_end;
    while (next < end && next->slot < first) {
        next++;
    }
    cadre_quat splines[LANES];
    bool rotated = false;
    for (; next < end && next->slot < first + LANES; next++) {
        if (next->target == CADRE_CHANNEL_ROTATION) {
            read_rotation(layer, next, &keys, &splines[next->slot % LANES]);
            rotated = true;
        } else {
            bool position = next->target == CADRE_CHANNEL_POSITION;
            read_value(layer, next, position ? locals->position : locals->scale);
        }
    }
    layer->next = next;
    if (rotated) {
        rig->kernels->interpolate(locals, &keys);
    } else {
        memcpy(locals->rotation, rest->rotation, sizeof rest->rotation);
    }
}

static void blend(const cadre_rig *rig, const planned_layer *layer, uint32_t first,
                  const group *over, group *locals) {
    heading to;
    memcpy(to.rotation, over->rotation, sizeof to.rotation);
    for (uint32_t i = 0; i < LANES; i++) {
        to.fraction[i] = layer_covers(layer, first + i) ? layer->weight : 0;
    }
    for (int c = 0; c < 3; c++) {
        for (int i = 0; i < LANES; i++) {
            float t = to.fraction[i];
            locals->position[c][i] = locals->position[c][i] * (1 - t) + over->position[c][i] * t;
            locals->scale[c][i] = locals->scale[c][i] * (1 - t) + over->scale[c][i] * t;
        }
    }
    rig->kernels->slerp(locals, &to);
}

/// The local matrices of the group that begins at slot `first`.
static void sample_group(const cadre_rig *rig, plan *steps, uint32_t first,
                         cadre_affine matrices[LANES]) {
    uint32_t end = first + LANES < rig->model->node_count ? first + LANES : rig->model->node_count;
    uint32_t above = steps->layer_count;
    for (; above > 0; above--) {
        const planned_layer *layer = &steps->layers[above - 1];
        if (layer->weight == 1 && layer->first <= first && layer->end >= end) {
            break;
        }
    }
    group locals;
    if (above > 0) {
        read_clip(rig, &steps->layers[above - 1], first, &locals);
    } else {
        locals = rig->rest[first / LANES];
    }
    for (; above < steps->layer_count; above++) {
        planned_layer *layer = &steps->layers[above];
        if (layer->first < end && layer->end > first) {
            group over;
            read_clip(rig, layer, first, &over);
            blend(rig, layer, first, &over, &locals);
        }
    }
    rig->kernels->compose(&locals, matrices);
}

static void apply_turn(const planned_turn *turn, cadre_affine *node) {
    cadre_vec3 scale = {turn->scale, turn->scale, turn->scale};
    cadre_affine rotation = cadre_affine_of((cadre_transform){{0, 0, 0}, turn->rotation, scale});
    cadre_affine turned = cadre_affine_mul(&rotation, node);
    for (int row = 0; row < 3; row++) {
        turned.m[row][3] = node->m[row][3];
    }
    *node = turned;
}

void sample_plan(const cadre_rig *rig, plan *steps, cadre_affine *palette) {
    const cadre_model *model = rig->model;
    const planned_turn *turn = steps->turns;
    const planned_turn *turns_end = turn + steps->turn_count;
    for (uint32_t first = 0; first < model->node_count; first += LANES) {
        cadre_affine locals[LANES];
        sample_group(rig, steps, first, locals);
        uint32_t end = first + LANES < model->node_count ? first + LANES : model->node_count;
        uint32_t done = first;
        for (; turn < turns_end && turn->slot < end; turn++) {
            rig->kernels->chain(rig->slots + done, locals + (done - first), turn->slot + 1 - done,
                                palette);
            done = turn->slot + 1;
            apply_turn(turn, &palette[rig->slots[turn->slot].bone]);
        }
        rig->kernels->chain(rig->slots + done, locals + (done - first), end - done, palette);
    }
    rig->kernels->bind(rig->bindings, model->bone_count, model->bones, palette);
}

static void blend_morphs(const cadre_rig *rig, planned_layer *layer, float *weights) {
    const cadre_model *model = rig->model;
    const curve *next = layer->clip->morphs;
    for (uint32_t i = layer->first; i < layer->end; i++) {
        const curve *own = NULL;
        for (; next < layer->clip->morphs_end && next->slot <= i; next++) {
            own = next->slot == i ? next : NULL;
        }
        const cadre_node *node = &model->nodes[rig->slots[i].node];
        for (uint32_t c = 0; c < node->weight_count; c++) {
            uint32_t index = node->first_weight + c;
            float over =
                own ? curve_component(own, seek(layer, own), c) : model->rest_weights[index];
            weights[index] = weights[index] * (1 - layer->weight) + over * layer->weight;
        }
    }
}

void sample_pose(const cadre_rig *rig, const cadre_pose *pose, cadre_affine *palette,
                 float *weights) {
    plan steps;
    plan_pose(rig, pose, &steps);
    sample_plan(rig, &steps, palette);
    if (weights && rig->model->weight_count) {
        memcpy(weights, rig->model->rest_weights, rig->model->weight_count * sizeof(float));
        for (uint32_t i = 0; i < steps.layer_count; i++) {
            blend_morphs(rig, &steps.layers[i], weights);
        }
    }
}

cadre_affine sample_node(const cadre_rig *rig, const cadre_pose *pose, uint32_t node) {
    cadre_affine matrix = cadre_affine_identity();
    if (node >= rig->model->node_count) {
        return matrix;
    }
    plan steps;
    plan_pose(rig, pose, &steps);
    uint32_t wanted = rig->slot_of_node[node];
    uint32_t sampled_end = 0;
    cadre_affine locals[LANES];
    for (uint32_t at = 0; at <= wanted; at++) {
        while (rig->slots[at].end <= wanted) {
            at = rig->slots[at].end;
        }
        if (at >= sampled_end) {
            sample_group(rig, &steps, at - at % LANES, locals);
            sampled_end = at - at % LANES + LANES;
        }
        const cadre_affine *local = &locals[at % LANES];
        matrix =
            rig->slots[at].parent == CADRE_NO_INDEX ? *local : cadre_affine_mul(&matrix, local);
        for (uint32_t i = 0; i < steps.turn_count; i++) {
            if (steps.turns[i].slot == at) {
                apply_turn(&steps.turns[i], &matrix);
            }
        }
    }
    return matrix;
}

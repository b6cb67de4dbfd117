// Resolves a pose against a rig. A pose comes from game code, so any number in it may be nonsense.
#include "plan.h"

static float time_within(const clip *played, const cadre_layer *layer) {
    double duration = played->duration;
    double time = layer->time;
    if (!layer->once && duration > 0 && (time < 0 || time >= duration)) {
        time -= floor(time / duration) * duration;
    }
    return time > 0 ? (float)(time < duration ? time : duration) : 0;
}

static uint32_t find_slot(const cadre_rig *rig, cadre_name joint) {
    uint32_t node = rig_find_node(rig, joint);
    return node == CADRE_NO_INDEX ? node : rig->slot_of_node[node];
}

static void add_layer(const cadre_rig *rig, const cadre_layer *layer, plan *out) {
    uint32_t index = rig_find_clip(rig, layer->clip);
    uint32_t first = layer->mask.hash ? find_slot(rig, layer->mask) : 0;
    if (index == CADRE_NO_INDEX || first == CADRE_NO_INDEX || !(layer->weight > 0)) {
        return;
    }
    const clip *played = &rig->clips[index];
    planned_layer planned = layer_at(rig, played, time_within(played, layer));
    planned.weight = cadre_min(layer->weight, 1);
    if (layer->mask.hash) {
        planned.first = first;
        planned.end = rig->slots[first].end;
    }
    if (layer_replaces_all(rig, &planned)) {
        out->layer_count = 0;
    }
    out->layers[out->layer_count++] = planned;
}

static void add_turn(const cadre_rig *rig, const cadre_turn *turn, plan *out) {
    uint32_t turned = find_slot(rig, turn->joint);
    if (turned == CADRE_NO_INDEX || !isfinite(cadre_quat_dot(turn->rotation, turn->rotation))) {
        return;
    }
    uint32_t place = out->turn_count++;
    for (; place > 0 && out->turns[place - 1].slot > turned; place--) {
        out->turns[place] = out->turns[place - 1];
    }
    float scale = 1 - cadre_clamp((float)turn->shrink, 0, 1);
    out->turns[place] = (planned_turn){turned, turn->rotation, scale};
}

void plan_outline(const cadre_rig *rig, const cadre_pose *pose, plan *out) {
    out->layer_count = 0;
    out->turn_count = 0;
    for (uint32_t i = 0; i < pose->layer_count && i < CADRE_MAX_LAYERS; i++) {
        add_layer(rig, &pose->layers[i], out);
    }
    for (uint32_t i = 0; i < pose->turn_count && i < CADRE_MAX_TURNS; i++) {
        add_turn(rig, &pose->turns[i], out);
    }
}

void plan_pose(const cadre_rig *rig, const cadre_pose *pose, plan *out) {
    plan_outline(rig, pose, out);
    // Each turn's axes are carried along by the turns above it.
    cadre_quat carried[CADRE_MAX_TURNS];
    for (uint32_t i = 0; i < out->turn_count; i++) {
        planned_turn *turn = &out->turns[i];
        cadre_quat above = cadre_quat_identity();
        for (uint32_t j = 0; j < i; j++) {
            above = turn->slot < rig->slots[out->turns[j].slot].end ? carried[j] : above;
        }
        carried[i] = cadre_quat_mul(above, cadre_quat_normalize(turn->rotation));
        turn->rotation = cadre_quat_mul(carried[i], cadre_quat_inverse(above));
    }
}

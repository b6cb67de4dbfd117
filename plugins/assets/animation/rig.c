// Makes a rig from a model. No key is copied, so this costs little more than one look at each.
#include "rig.h"

#include <stdlib.h>

static name_entry *find_entry(const name_table *table, cadre_name name) {
    uint32_t at = (uint32_t)(name.hash ^ name.hash >> 32) & table->mask;
    while (table->entries[at].name.hash && table->entries[at].name.hash != name.hash) {
        at = (at + 1) & table->mask;
    }
    return &table->entries[at];
}

static uint32_t find_name(const name_table *table, cadre_name name) {
    const name_entry *entry = find_entry(table, name);
    return entry->name.hash ? entry->index : CADRE_NO_INDEX;
}

/// The first to take a name keeps it.
static void add_name(name_table *table, const char *text, uint32_t index) {
    cadre_name name = cadre_name_of(text);
    name_entry *entry = find_entry(table, name);
    if (!entry->name.hash) {
        *entry = (name_entry){name, index};
    }
}

static bool make_table(const cadre_host *host, name_table *table, uint64_t count) {
    uint64_t capacity = 2;
    while (capacity < 2 * count) {
        capacity *= 2;
    }
    table->entries = cadre_allocate(host, capacity, sizeof(name_entry));
    table->mask = (uint32_t)(capacity - 1);
    return table->entries != NULL;
}

static void list_names(cadre_rig *rig) {
    const cadre_model *model = rig->model;
    for (uint32_t i = 0; i < model->node_count; i++) {
        add_name(&rig->node_names, model->nodes[i].name, i);
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        add_name(&rig->clip_names, model->clips[i].name, i);
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        char decimal[16];
        snprintf(decimal, sizeof decimal, "%u", i);
        add_name(&rig->clip_names, decimal, i);
    }
}

/// Needs no recursion, however deep the hierarchy: a node's range is as long as its subtree, and
/// its children share it out.
static void order_slots(cadre_rig *rig) {
    const cadre_model *model = rig->model;
    uint32_t *descendants = rig->slot_of_node; // Each is overwritten once it has been read.
    for (uint32_t i = model->node_count; i-- > 0;) {
        uint32_t node = model->node_order[i];
        if (model->nodes[node].parent != CADRE_NO_INDEX) {
            descendants[model->nodes[node].parent] += descendants[node] + 1;
        }
    }
    uint32_t roots_end = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t index = model->node_order[i];
        const cadre_node *node = &model->nodes[index];
        bool root = node->parent == CADRE_NO_INDEX;
        uint32_t parent = root ? CADRE_NO_INDEX : rig->slot_of_node[node->parent];
        uint32_t *siblings_end = root ? &roots_end : &rig->slots[parent].end;
        uint32_t place = *siblings_end;
        *siblings_end += descendants[index] + 1;
        rig->slot_of_node[index] = place;
        rig->slots[place] =
            (node_slot){.bone = node->bone,
                        .parent_bone = root ? CADRE_NO_INDEX : rig->slots[parent].bone,
                        .parent = parent,
                        .end = place + 1,
                        .node = index};
    }
}

static const float *rest_value(const cadre_node *node, uint32_t target) {
    const void *members[] = {&node->local.position, &node->local.rotation, &node->local.scale};
    return members[target];
}

static void fill_rest(cadre_rig *rig) {
    for (uint32_t i = 0; i < rig->model->node_count; i++) {
        const cadre_node *node = &rig->model->nodes[rig->slots[i].node];
        group *rest = &rig->rest[i / LANES];
        rig->rest_rotations[i] = node->local.rotation;
        for (int c = 0; c < 3; c++) {
            rest->position[c][i % LANES] = rest_value(node, CADRE_CHANNEL_POSITION)[c];
            rest->scale[c][i % LANES] = rest_value(node, CADRE_CHANNEL_SCALE)[c];
        }
        for (int c = 0; c < 4; c++) {
            rest->rotation[c][i % LANES] = rest_value(node, CADRE_CHANNEL_ROTATION)[c];
        }
    }
}

/// A node's own bone is bound in place, so its other bones come first.
static void order_bindings(cadre_rig *rig) {
    const cadre_model *model = rig->model;
    binding *next = rig->bindings;
    for (int in_place = 0; in_place < 2; in_place++) {
        for (uint32_t bone = 0; bone < model->bone_count; bone++) {
            uint32_t source = model->nodes[model->bones[bone].node].bone;
            if ((source == bone) == in_place) {
                *next++ = (binding){bone, source};
            }
        }
    }
}

/// Until the sort is over, `width` holds the channel's index, so that there are no ties.
static int compare_curves(const void *left, const void *right) {
    const curve *a = left;
    const curve *b = right;
    int morphs = (a->target == CADRE_CHANNEL_WEIGHTS) - (b->target == CADRE_CHANNEL_WEIGHTS);
    int slots = (a->slot > b->slot) - (a->slot < b->slot);
    return morphs ? morphs : slots ? slots : (a->width > b->width) - (a->width < b->width);
}

static uint32_t width_of(const cadre_node *node, uint32_t target) {
    if (target == CADRE_CHANNEL_WEIGHTS) {
        return node->weight_count;
    }
    return target == CADRE_CHANNEL_ROTATION ? 4 : 3;
}

static bool does_nothing(const curve *made, const cadre_node *node) {
    if (made->target == CADRE_CHANNEL_WEIGHTS) {
        return made->width == 0;
    }
    return made->key_count == 1 &&
           memcmp(made->values, rest_value(node, made->target), made->width * sizeof(float)) == 0;
}

/// Lets a run of curves with equal times share one search.
static void share_times(curve *curves, const curve *end) {
    const curve *last = NULL;
    for (curve *next = curves; next < end; next++) {
        if (last && last->key_count == next->key_count && last->times != next->times &&
            memcmp(last->times, next->times, next->key_count * sizeof(float)) == 0) {
            next->times = last->times;
        }
        last = next->key_count > 1 ? next : last;
    }
}

static clip make_clip(const cadre_rig *rig, const cadre_clip *source, curve *curves) {
    const cadre_node *nodes = rig->model->nodes;
    uint32_t count = 0;
    uint32_t morph_count = 0;
    for (uint32_t i = 0; i < source->channel_count; i++) {
        const cadre_channel *channel = &source->channels[i];
        const cadre_node *node = &nodes[channel->node];
        curves[count] =
            curve_of(channel, rig->slot_of_node[channel->node], width_of(node, channel->target));
        if (!does_nothing(&curves[count], node)) {
            morph_count += channel->target == CADRE_CHANNEL_WEIGHTS;
            curves[count++].width = i;
        }
    }
    qsort(curves, count, sizeof *curves, compare_curves);
    for (uint32_t i = 0; i < count; i++) {
        curves[i].width = width_of(&nodes[rig->slots[curves[i].slot].node], curves[i].target);
    }
    share_times(curves, curves + count);
    const curve *morphs = curves + count - morph_count;
    return (clip){source->duration, curves, morphs, morphs, curves + count};
}

cadre_rig *rig_create(const cadre_host *host, const cadre_model *model) {
    cadre_rig *rig = cadre_allocate(host, 1, sizeof *rig);
    if (!rig) {
        return NULL;
    }
    uint64_t curve_count = 0;
    for (uint32_t i = 0; i < model->clip_count; i++) {
        curve_count += model->clips[i].channel_count;
    }
    *rig = (cadre_rig){
        .model = model,
        .kernels = kernels_for(host->simd),
        .slots = cadre_allocate(host, model->node_count, sizeof(node_slot)),
        .slot_of_node = cadre_allocate(host, model->node_count, sizeof(uint32_t)),
        .rest = cadre_allocate(host, model->node_count / LANES + 1, sizeof(group)),
        .rest_rotations =
            cadre_allocate(host, (uint64_t)model->node_count + LANES, sizeof(cadre_quat)),
        .bindings = cadre_allocate(host, model->bone_count, sizeof(binding)),
        .clips = cadre_allocate(host, model->clip_count, sizeof(clip)),
        .curves = cadre_allocate(host, curve_count, sizeof(curve)),
    };
    if (!rig->slots || !rig->slot_of_node || !rig->rest || !rig->rest_rotations || !rig->bindings ||
        !rig->clips || !rig->curves || !make_table(host, &rig->node_names, model->node_count) ||
        !make_table(host, &rig->clip_names, 2 * (uint64_t)model->clip_count)) {
        rig_destroy(host, rig);
        return NULL;
    }
    list_names(rig);
    order_slots(rig);
    fill_rest(rig);
    order_bindings(rig);
    curve *curves = rig->curves;
    for (uint32_t i = 0; i < model->clip_count; i++) {
        rig->clips[i] = make_clip(rig, &model->clips[i], curves);
        curves += model->clips[i].channel_count;
    }
    return rig;
}

void rig_destroy(const cadre_host *host, cadre_rig *rig) {
    cadre_free(host, rig->slots);
    cadre_free(host, rig->slot_of_node);
    cadre_free(host, rig->rest);
    cadre_free(host, rig->rest_rotations);
    cadre_free(host, rig->bindings);
    cadre_free(host, rig->clips);
    cadre_free(host, rig->curves);
    cadre_free(host, rig->clip_names.entries);
    cadre_free(host, rig->node_names.entries);
    cadre_free(host, rig);
}

uint32_t rig_find_clip(const cadre_rig *rig, cadre_name name) {
    return find_name(&rig->clip_names, name);
}

uint32_t rig_find_node(const cadre_rig *rig, cadre_name name) {
    return find_name(&rig->node_names, name);
}

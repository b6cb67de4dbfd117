// The boxes around parts, bones and the whole model.
#include "bounds.h"

#include <inttypes.h>

/// All that a morph weight can be, in any blend of the rest pose and the clips.
typedef struct weight_range {
    float low, high;
} weight_range;

static void widen(weight_range *range, float weight) {
    *range = (weight_range){cadre_min(range->low, weight), cadre_max(range->high, weight)};
}

static void widen_by_channel(weight_range *ranges, uint32_t width, const cadre_channel *channel) {
    const float *times = channel->times;
    for (uint64_t key = 0; key < channel->key_count; key++) {
        float before = key > 0 ? times[key] - times[key - 1] : 0;
        float after = key + 1 < channel->key_count ? times[key + 1] - times[key] : 0;
        for (uint32_t i = 0; i < width; i++) {
            if (channel->interpolation != CADRE_INTERPOLATE_CUBIC) {
                widen(&ranges[i], channel->values[key * width + i]);
                continue;
            }
            // A spline stays between its Bezier control points.
            const float *in = &channel->values[key * 3 * width + i];
            widen(&ranges[i], in[width]);
            widen(&ranges[i], in[width] - in[0] * before / 3);
            widen(&ranges[i], in[width] + in[2 * width] * after / 3);
        }
    }
}

static const weight_range *find_weight_ranges(reader *r) {
    const cadre_model *model = r->model;
    weight_range *ranges = allocate(&r->root, FOR_STEP, model->weight_count, sizeof *ranges);
    if (!ranges) {
        return NULL;
    }
    for (uint32_t i = 0; i < model->weight_count; i++) {
        ranges[i] = (weight_range){model->rest_weights[i], model->rest_weights[i]};
    }
    for (uint32_t clip = 0; clip < model->clip_count; clip++) {
        for (uint32_t i = 0; i < model->clips[clip].channel_count; i++) {
            const cadre_channel *channel = &model->clips[clip].channels[i];
            const cadre_node *node = &model->nodes[channel->node];
            if (channel->target == CADRE_CHANNEL_WEIGHTS) {
                widen_by_channel(ranges + node->first_weight, node->weight_count, channel);
            }
        }
    }
    return ranges;
}

typedef struct morphed_vertex {
    cadre_vec3 at_rest;
    cadre_box reach;
} morphed_vertex;

static morphed_vertex morph(const cadre_mesh_desc *mesh, uint32_t vertex, const float *weights,
                            const weight_range *ranges) {
    cadre_vec3 position = mesh->positions[vertex];
    morphed_vertex morphed = {position, {position, position}};
    for (uint64_t i = 0; i < mesh->morph_count; i++) {
        cadre_vec3 offset = mesh->morph_positions[i * mesh->vertex_count + vertex];
        cadre_vec3 low = cadre_scale(offset, ranges[i].low);
        cadre_vec3 high = cadre_scale(offset, ranges[i].high);
        morphed.at_rest = cadre_add_scaled(morphed.at_rest, offset, weights[i]);
        morphed.reach.min = cadre_add(morphed.reach.min, cadre_vec3_min(low, high));
        morphed.reach.max = cadre_add(morphed.reach.max, cadre_vec3_max(low, high));
    }
    return morphed;
}

static bool measure_part(reader *r, cadre_part *part, const weight_range *ranges) {
    static const cadre_influence rigid = {.weights = {1}};
    const cadre_model *model = r->model;
    const cadre_mesh_desc *mesh = model->meshes[part->mesh];
    uint32_t first_weight = model->nodes[part->node].first_weight;
    item node = entry(r, "nodes", part->node);
    part->bounds = cadre_box_empty();
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        morphed_vertex morphed =
            morph(mesh, vertex, model->rest_weights + first_weight, ranges + first_weight);
        const cadre_influence *influence = part->joint_count ? &mesh->influences[vertex] : &rigid;
        cadre_vec3 posed = {0, 0, 0};
        for (int i = 0; i < 4 && influence->weights[i] > 0; i++) {
            uint32_t joint = influence->joints[i];
            if (part->joint_count && joint >= part->joint_count) {
                return refuse(&node, "skin",
                              "has %" PRIu32 " joints, but the mesh uses joint %" PRIu32,
                              part->joint_count, joint);
            }
            uint32_t bone = part->first_bone + joint;
            r->bones[bone].bounds = cadre_box_union(r->bones[bone].bounds, morphed.reach);
            cadre_vec3 moved = cadre_affine_point(&model->rest_palette[bone], morphed.at_rest);
            posed = cadre_add_scaled(posed, moved, influence->weights[i]);
        }
        if (!vector_is_moderate(posed) || !vector_is_moderate(morphed.reach.min) ||
            !vector_is_moderate(morphed.reach.max)) {
            return refuse(&node, "mesh", "reaches past the limit of 1e15");
        }
        part->bounds = cadre_box_including(part->bounds, posed);
    }
    return true;
}

bool measure_parts(reader *r, cadre_part *parts) {
    cadre_model *model = r->model;
    const weight_range *ranges = find_weight_ranges(r);
    for (uint32_t i = 0; i < model->part_count && ranges && measure_part(r, &parts[i], ranges);
         i++) {
        model->bounds = i ? cadre_box_union(model->bounds, parts[i].bounds) : parts[i].bounds;
    }
    return !r->failed;
}

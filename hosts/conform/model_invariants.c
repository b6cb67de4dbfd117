// What every model promises its users, whatever file it came from.
#include <conform/model_invariants.h>

#include <cadre/affine.h>

#include <stdlib.h>

static _Thread_local void (*refusing)(const char *condition);

_Noreturn static void fail(const char *condition) {
    refusing(condition);
    abort();
}

#define holds(condition) ((condition) ? (void)0 : fail(#condition))

static void check_finite(const void *floats, uint64_t count) {
    for (uint64_t i = 0; floats && i < count; i++) {
        holds(isfinite(((const float *)floats)[i]));
    }
}

static void check_nodes(const cadre_model *model) {
    bool *seen = calloc(model->node_count + 1, sizeof *seen);
    holds(seen);
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t index = model->node_order[i];
        holds(index < model->node_count && !seen[index]);
        const cadre_node *node = &model->nodes[index];
        holds(node->parent == CADRE_NO_INDEX || seen[node->parent]);
        holds(node->name && node->bone < model->bone_count);
        holds(model->bones[node->bone].node == index);
        holds(node->first_weight + node->weight_count <= model->weight_count);
        check_finite(&node->local, 10);
        check_finite(&node->from_bone, 12);
        seen[index] = true;
    }
    free(seen);
    for (uint32_t i = 0; i < model->bone_count; i++) {
        holds(model->bones[i].node < model->node_count);
        check_finite(&model->bones[i].bounds, 6);
    }
    check_finite(model->rest_palette, model->bone_count * 12ull);
    check_finite(model->rest_weights, model->weight_count);
}

static void check_mesh(const cadre_mesh_desc *mesh) {
    uint64_t count = mesh->vertex_count;
    holds(mesh->size == sizeof *mesh && mesh->topology <= CADRE_POINTS && mesh->positions);
    uint32_t corners = mesh->indices ? mesh->index_count : mesh->vertex_count;
    holds(corners > 0 && corners % (3 - mesh->topology) == 0);
    holds(!mesh->morph_count || mesh->morph_positions);
    for (uint32_t i = 0; mesh->indices && i < mesh->index_count; i++) {
        holds(mesh->indices[i] < count);
    }
    check_finite(mesh->positions, count * 3);
    check_finite(mesh->normals, count * 3);
    check_finite(mesh->tangents, count * 4);
    check_finite(mesh->uvs[0], count * 2);
    check_finite(mesh->uvs[1], count * 2);
    check_finite(mesh->colours, count * 4);
    check_finite(mesh->morph_positions, count * 3 * mesh->morph_count);
    check_finite(mesh->morph_normals, count * 3 * mesh->morph_count);
    uint32_t end = 0;
    for (uint32_t i = 0; i < mesh->lod_count; i++) {
        const cadre_mesh_lod *lod = &mesh->lods[i];
        holds(lod->first_index == end && lod->index_count > 0 && lod->index_count % 3 == 0);
        holds(i ? lod->error >= lod[-1].error && isfinite(lod->error) : lod->error == 0);
        end += lod->index_count;
    }
    holds(!mesh->lod_count || end == mesh->index_count);
}

static bool contains(cadre_box box, cadre_vec3 point) {
    return cadre_box_overlaps(box, (cadre_box){point, point});
}

static void check_part(const cadre_model *model, const cadre_part *part) {
    holds(part->node < model->node_count && part->mesh < model->mesh_count);
    holds(part->material < model->material_count && part->first_bone < model->bone_count);
    holds(part->first_bone + part->joint_count <= model->bone_count);
    holds(contains(model->bounds, part->bounds.min) && contains(model->bounds, part->bounds.max));
    const cadre_mesh_desc *mesh = model->meshes[part->mesh];
    const cadre_bone *bones = &model->bones[part->first_bone];
    holds(!mesh->morph_count || mesh->morph_count == model->nodes[part->node].weight_count);
    if (!part->joint_count) {
        cadre_vec3 probe = {1, 2, 3};
        holds(bones->node == part->node);
        holds(cadre_distance(cadre_affine_point(&bones->inverse_bind, probe), probe) < 1e-6f);
    }
    for (uint32_t i = 0; part->joint_count && i < mesh->vertex_count; i++) {
        float sum = 0;
        for (int slot = 0; slot < 4; slot++) {
            uint16_t joint = mesh->influences[i].joints[slot];
            float weight = mesh->influences[i].weights[slot];
            holds(joint < part->joint_count && bones[joint].joint && weight >= 0);
            holds(weight == 0 || mesh->morph_count ||
                  contains(bones[joint].bounds, mesh->positions[i]));
            sum += weight;
        }
        holds(fabsf(sum - 1) < 1e-5f);
    }
}

static void check_clip(const cadre_model *model, const cadre_clip *clip) {
    holds(clip->name && clip->duration >= 0 && isfinite(clip->duration));
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const cadre_channel *channel = &clip->channels[i];
        holds(channel->node < model->node_count && channel->key_count > 0);
        holds(channel->target <= CADRE_CHANNEL_WEIGHTS);
        holds(channel->interpolation <= CADRE_INTERPOLATE_CUBIC);
        for (uint32_t key = 0; key < channel->key_count; key++) {
            holds(channel->times[key] <= clip->duration);
            holds(key == 0 || channel->times[key] >= channel->times[key - 1]);
        }
        const uint64_t widths[] = {3, 4, 3, model->nodes[channel->node].weight_count};
        check_finite(channel->values,
                     widths[channel->target] * channel->key_count *
                         (channel->interpolation == CADRE_INTERPOLATE_CUBIC ? 3 : 1));
    }
}

void model_check_invariants(const cadre_model *model, void (*refuse)(const char *condition)) {
    refusing = refuse;
    holds(model->size == sizeof *model);
    check_finite(&model->bounds, 6);
    check_nodes(model);
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        check_mesh(model->meshes[i]);
    }
    for (uint32_t i = 0; i < model->part_count; i++) {
        check_part(model, &model->parts[i]);
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        check_clip(model, &model->clips[i]);
    }
    for (uint32_t i = 0; i < model->material_count; i++) {
        holds(model->materials[i]->name && model->materials[i]->alpha_mode <= CADRE_ALPHA_BLEND);
        for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
            uint32_t id = model->materials[i]->maps[slot].texture.id;
            bool is_colour = slot == CADRE_MAP_BASE_COLOUR || slot == CADRE_MAP_EMISSIVE;
            holds(id <= model->texture_count);
            holds(!id || model->textures[id - 1]->linear != is_colour);
        }
    }
    for (uint32_t i = 0; i < model->texture_count; i++) {
        holds(model->textures[i]->width && model->textures[i]->height &&
              model->textures[i]->pixels);
    }
}

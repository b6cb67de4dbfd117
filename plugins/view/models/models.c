// The table of models: those from files, and those that plugins define at run time.
#include "models/models.h"

#include "storage/memory.h"

/// One rigid part on one node.
typedef struct defined_model {
    cadre_model model;
    cadre_node node;
    cadre_bone bone;
    cadre_part part;
    cadre_affine rest;
    uint32_t node_order;
    cadre_mesh_desc mesh;
    cadre_material_desc material;
    cadre_texture_desc texture;
    const cadre_mesh_desc *meshes[1];
    const cadre_material_desc *materials[1];
    const cadre_texture_desc *textures[1];
} defined_model;

static bool fits_halves(const cadre_model *model, float diameter) {
    bool fits = diameter > 0.05f && diameter < 1000;
    for (uint32_t i = 0; fits && i < model->bone_count; i++) {
        const cadre_affine *bone = &model->rest_palette[i];
        fits = cadre_length(cadre_affine_column(bone, 3)) < 4 * diameter;
        for (int axis = 0; fits && axis < 3; axis++) {
            float scale = cadre_length(cadre_affine_column(bone, axis));
            fits = scale > 1.0f / 128 && scale < 1000;
        }
    }
    return fits;
}

static void describe(model_entry *entry, const cadre_model *model) {
    entry->model = model;
    entry->bounds = model ? model->bounds : (cadre_box){{0, 0, 0}, {0, 0, 0}};
    entry->diameter = cadre_distance(entry->bounds.min, entry->bounds.max);
    entry->fits_halves = model && fits_halves(model, entry->diameter);
    entry->has_lods = false;
    entry->deforms = model && model->weight_count;
    for (uint32_t i = model ? model->part_count : 0; i-- > 0;) {
        const cadre_part *part = &model->parts[i];
        entry->has_lods |= model->meshes[part->mesh]->lod_count > 1;
        entry->deforms |= part->joint_count > 0;
        entry->shared_bone = part->joint_count ? part->first_bone : entry->shared_bone;
    }
}

uint32_t models_find(model_table *table, cadre_asset asset) {
    uint32_t index = key_map_find(&table->by_asset, asset.hash);
    if (index != NOT_FOUND) {
        return index;
    }
    index = table->entries.count;
    model_entry *entry = cadre_allocate(table->host, 1, sizeof *entry);
    if (!entry || !CADRE_RESERVE(table->host, table->entries, index + 1) ||
        !key_map_add(table->host, &table->by_asset, asset.hash, index)) {
        cadre_free(table->host, entry);
        return MODEL_NOTHING;
    }
    entry->asset = asset;
    entry->index = index;
    describe(entry, asset.hash ? table->assets->model(table->assets->self, asset) : NULL);
    table->entries.items[table->entries.count++] = entry;
    return index;
}

static void define_part(defined_model *made) {
    cadre_box bounds = cadre_box_empty();
    for (uint32_t i = 0; i < made->mesh.vertex_count; i++) {
        bounds = cadre_box_including(bounds, made->mesh.positions[i]);
    }
    made->mesh.morph_count = 0;
    made->part.bounds = made->bone.bounds = made->model.bounds = bounds;
    made->model.part_count = made->model.mesh_count = made->model.material_count = 1;
}

/// The descriptions come from a gameplay plugin, which may have been built when they were shorter.
static void build(defined_model *made, const cadre_definition *definition) {
    *made = (defined_model){
        .model = {.size = sizeof made->model,
                  .node_count = 1,
                  .bone_count = 1,
                  .nodes = &made->node,
                  .node_order = &made->node_order,
                  .bones = &made->bone,
                  .rest_palette = &made->rest,
                  .parts = &made->part,
                  .meshes = made->meshes,
                  .materials = made->materials,
                  .textures = made->textures},
        .node = {.name = "",
                 .parent = CADRE_NO_INDEX,
                 .local = cadre_transform_identity(),
                 .from_bone = cadre_affine_identity()},
        .bone = {.inverse_bind = cadre_affine_identity()},
        .rest = cadre_affine_identity(),
        .material = {.size = sizeof made->material, .base_colour = {1, 1, 1, 1}, .roughness = 0.8f},
        .meshes = {&made->mesh},
        .materials = {&made->material},
        .textures = {&made->texture},
    };
    if (definition->texture) {
        cadre_read_sized(&made->texture, sizeof made->texture, definition->texture);
        made->texture.size = sizeof made->texture;
        made->model.texture_count = 1;
        made->material.maps[CADRE_MAP_BASE_COLOUR].texture.id = 1;
    }
    if (definition->material) {
        cadre_read_sized(&made->material, sizeof made->material, definition->material);
        made->material.size = sizeof made->material;
    }
    if (definition->mesh) {
        cadre_read_sized(&made->mesh, sizeof made->mesh, definition->mesh);
        made->mesh.size = sizeof made->mesh;
        define_part(made);
    }
}

bool models_define(model_table *table, cadre_asset asset, const cadre_definition *definition) {
    uint32_t index = models_find(table, asset);
    model_entry *entry = model_at(table, index);
    const cadre_mesh_desc *mesh = definition->mesh;
    if (index == MODEL_NOTHING || (entry->model && (!entry->defined || index < BUILT_IN_MODELS))) {
        cadre_warn(table->host, "cadre_define needs a name that no other model has");
        return false;
    }
    if (mesh && (!mesh->vertex_count || !mesh->positions || (mesh->lod_count && !mesh->lods))) {
        cadre_warn(table->host, "cadre_define needs a mesh with positions, and every level of "
                                "detail that it counts");
        return false;
    }
    if (!entry->defined) {
        entry->defined = cadre_allocate(table->host, 1, sizeof *entry->defined);
        if (!entry->defined) {
            return false;
        }
    }
    model_unload(table->host, table->renderer, entry);
    cadre_box before = entry->bounds;
    build(entry->defined, definition);
    describe(entry, &entry->defined->model);
    table->resized |= memcmp(&before, &entry->bounds, sizeof before) != 0;
    return true;
}

const cadre_rig *model_rig(model_table *table, model_entry *entry) {
    const cadre_model *model = entry->model;
    if (entry->rig || !model || entry->defined) {
        return entry->rig;
    }
    const cadre_rig *rig = table->animation->rig(table->animation->self, entry->asset);
    if (!rig) {
        note_out_of_memory(table->host);
        return NULL;
    }
    entry->clip_motions = cadre_allocate(table->host, model->clip_count, sizeof(clip_motion));
    if (!entry->clip_motions) {
        return NULL;
    }
    for (uint32_t i = 0; i < model->clip_count; i++) {
        entry->clip_motions[i] = clip_motion_of(model, &model->clips[i]);
    }
    entry->rig = rig;
    return rig;
}

void models_undefine(model_table *table) {
    for (uint32_t i = BUILT_IN_MODELS; i < table->entries.count; i++) {
        model_entry *entry = model_at(table, i);
        if (entry->defined) {
            model_unload(table->host, table->renderer, entry);
            describe(entry, NULL);
        }
    }
}

void models_unload(model_table *table) {
    for (uint32_t i = 0; i < table->entries.count; i++) {
        model_unload(table->host, table->renderer, model_at(table, i));
    }
}

void models_free(model_table *table) {
    for (uint32_t i = 0; i < table->entries.count; i++) {
        model_entry *entry = model_at(table, i);
        model_unload(table->host, table->renderer, entry);
        cadre_free(table->host, entry->clip_motions);
        cadre_free(table->host, entry->defined);
        cadre_free(table->host, entry);
    }
    cadre_free(table->host, table->entries.items);
    key_map_free(table->host, &table->by_asset);
}

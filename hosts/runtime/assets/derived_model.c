// Cuts a level into its static world and the models of its entities.
#include "derived_model.h"

#include "posed_bounds.h"

#include <cadre/affine.h>

#include <stdlib.h>

void cadre_derived_model_free(cadre_derived_model *derived) {
    if (derived) {
        free(derived->parts);
        free(derived->bones);
        free(derived->palette);
        free(derived->own_materials);
        free(derived->materials);
        free(derived->meshes);
        free(derived->textures);
        free(derived);
    }
}

cadre_derived_model *cadre_model_without_nodes(const cadre_model *whole, const bool *taken) {
    cadre_derived_model *derived = calloc(1, sizeof *derived);
    cadre_part *parts = derived ? calloc(whole->part_count + 1, sizeof *parts) : NULL;
    if (!parts) {
        free(derived);
        return NULL;
    }
    cadre_model *model = &derived->model;
    *model = *whole;
    model->parts = derived->parts = parts;
    model->part_count = 0;
    model->bounds = (cadre_box){0};
    for (uint32_t i = 0; i < whole->part_count; i++) {
        const cadre_part *part = &whole->parts[i];
        if (!taken[part->node]) {
            model->bounds =
                model->part_count ? cadre_box_union(model->bounds, part->bounds) : part->bounds;
            parts[model->part_count++] = *part;
        }
    }
    return derived;
}

static cadre_derived_model *allocate_node_model(const cadre_node_index *index, uint32_t node) {
    const cadre_model *whole = index->model;
    size_t parts = 1;
    uint32_t bones = 1;
    for (uint32_t i = index->first_parts[node]; i != CADRE_NO_INDEX; i = index->next_parts[i]) {
        parts++;
        bones = whole->parts[i].joint_count > bones ? whole->parts[i].joint_count : bones;
    }
    cadre_derived_model *derived = calloc(1, sizeof *derived);
    if (!derived) {
        return NULL;
    }
    derived->model = (cadre_model){
        .size = sizeof(cadre_model),
        .node_count = 1,
        .bone_count = bones,
        .nodes = &derived->node,
        .node_order = &derived->node_order,
        .content_hash = whole->content_hash,
    };
    cadre_model *model = &derived->model;
    model->parts = derived->parts = calloc(parts, sizeof(cadre_part));
    model->bones = derived->bones = calloc(bones, sizeof(cadre_bone));
    model->rest_palette = derived->palette = calloc(bones, sizeof(cadre_affine));
    model->materials = derived->materials = calloc(parts, sizeof *derived->materials);
    model->meshes = derived->meshes = calloc(parts, sizeof *derived->meshes);
    model->textures = derived->textures = calloc(parts * CADRE_MAP_COUNT, sizeof *model->textures);
    derived->own_materials = calloc(parts, sizeof(cadre_material_desc));
    if (!model->parts || !model->bones || !model->rest_palette || !model->materials ||
        !model->meshes || !model->textures || !derived->own_materials) {
        cadre_derived_model_free(derived);
        return NULL;
    }
    return derived;
}

static cadre_texture add_texture(cadre_derived_model *derived, const cadre_texture_desc *texture) {
    uint32_t index = 0;
    while (index < derived->model.texture_count && derived->textures[index] != texture) {
        index++;
    }
    derived->textures[index] = texture;
    derived->model.texture_count += index == derived->model.texture_count;
    return (cadre_texture){index + 1};
}

/// Takes only the mesh, material and textures that the part uses, so that no more is uploaded.
static void add_part(cadre_derived_model *derived, const cadre_model *whole,
                     const cadre_part *part) {
    cadre_model *model = &derived->model;
    uint32_t index = model->part_count;
    model->part_count = model->mesh_count = model->material_count = index + 1;
    derived->parts[index] =
        (cadre_part){.mesh = index, .material = index, .joint_count = part->joint_count};
    derived->meshes[index] = whole->meshes[part->mesh];
    cadre_material_desc *material = &derived->own_materials[index];
    *material = *whole->materials[part->material];
    derived->materials[index] = material;
    for (uint32_t slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        cadre_texture *texture = &material->maps[slot].texture;
        if (texture->id) {
            *texture = add_texture(derived, whole->textures[texture->id - 1]);
        }
    }
}

static void measure(cadre_derived_model *derived) {
    cadre_model *model = &derived->model;
    for (uint32_t i = 0; i < model->bone_count; i++) {
        derived->palette[i] = cadre_affine_identity();
    }
    for (uint32_t i = 0; i < model->part_count; i++) {
        cadre_model one = *model;
        one.parts = &model->parts[i];
        one.part_count = 1;
        cadre_box box = cadre_posed_bounds(&one, model->rest_palette, model->rest_weights);
        derived->parts[i].bounds = box;
        model->bounds = i ? cadre_box_union(model->bounds, box) : box;
    }
    cadre_box moved = model->part_count ? model->bounds : cadre_box_empty();
    for (uint32_t i = 0; i < model->bone_count; i++) {
        derived->bones[i] = (cadre_bone){.inverse_bind = cadre_affine_identity(), .bounds = moved};
    }
}

cadre_derived_model *cadre_model_of_node(const cadre_node_index *index, uint32_t node) {
    const cadre_model *whole = index->model;
    cadre_derived_model *derived = allocate_node_model(index, node);
    if (!derived) {
        return NULL;
    }
    const cadre_node *source = &whole->nodes[node];
    derived->node = (cadre_node){
        .name = source->name,
        .parent = CADRE_NO_INDEX,
        .local = cadre_transform_identity(),
        .from_bone = cadre_affine_identity(),
        .weight_count = source->weight_count,
    };
    derived->model.weight_count = source->weight_count;
    derived->model.rest_weights =
        source->weight_count ? whole->rest_weights + source->first_weight : NULL;
    for (uint32_t i = index->first_parts[node]; i != CADRE_NO_INDEX; i = index->next_parts[i]) {
        add_part(derived, whole, &whole->parts[i]);
    }
    measure(derived);
    return derived;
}

// Wraps a definition in a cadre_model, and copies all that it points to into one block.
#include "models/defined_model.h"

#include <cadre/affine.h>

static void start_model(defined_model *made) {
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
        .data = made->data,
        .capacity = made->capacity,
    };
}

static void define_part(defined_model *made) {
    cadre_box bounds = cadre_box_empty();
    for (uint32_t i = 0; i < made->mesh.vertex_count; i++) {
        bounds = cadre_box_including(bounds, made->mesh.positions[i]);
    }
    made->mesh.influences = NULL;
    made->mesh.morph_count = 0;
    made->mesh.morph_positions = made->mesh.morph_normals = NULL;
    made->part.bounds = made->bone.bounds = made->model.bounds = bounds;
    made->model.part_count = made->model.mesh_count = made->model.material_count = 1;
}

/// The descriptions come from a gameplay plugin, which may have been built when they were shorter.
static void read_descriptions(defined_model *made, const cadre_definition *definition) {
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

/// Without a block, it only counts the bytes that one would need.
typedef struct packing {
    char *block;
    uint64_t used;
} packing;

static const void *pack(packing *into, const void *array, uint64_t bytes) {
    if (!array) {
        return NULL;
    }
    uint64_t start = into->used;
    into->used += bytes / 16 * 16 + 16;
    return into->block ? memcpy(into->block + start, array, bytes) : array;
}

static void pack_arrays(defined_model *made, packing *into) {
    cadre_mesh_desc *mesh = &made->mesh;
    uint64_t vertices = mesh->vertex_count;
    mesh->indices = pack(into, mesh->indices, mesh->index_count * sizeof *mesh->indices);
    mesh->positions = pack(into, mesh->positions, vertices * sizeof *mesh->positions);
    mesh->normals = pack(into, mesh->normals, vertices * sizeof *mesh->normals);
    mesh->tangents = pack(into, mesh->tangents, vertices * sizeof *mesh->tangents);
    mesh->uvs[0] = pack(into, mesh->uvs[0], vertices * sizeof *mesh->uvs[0]);
    mesh->uvs[1] = pack(into, mesh->uvs[1], vertices * sizeof *mesh->uvs[1]);
    mesh->colours = pack(into, mesh->colours, vertices * sizeof *mesh->colours);
    mesh->lods = pack(into, mesh->lods, mesh->lod_count * sizeof *mesh->lods);
    cadre_texture_desc *texture = &made->texture;
    texture->pixels = pack(into, texture->pixels, (uint64_t)texture->width * texture->height * 4);
    const char *name = made->material.name;
    made->material.name = pack(into, name, name ? strlen(name) + 1 : 0);
}

bool defined_model_set(const cadre_host *host, defined_model *made,
                       const cadre_definition *definition) {
    start_model(made);
    read_descriptions(made, definition);
    packing measured = {0};
    pack_arrays(made, &measured);
    if (measured.used > made->capacity) {
        char *larger = host->reallocate(host, made->data, measured.used);
        if (!larger) {
            return false;
        }
        made->data = larger;
        made->capacity = measured.used;
    }
    pack_arrays(made, &(packing){made->data, 0});
    return true;
}

void defined_model_free(const cadre_host *host, defined_model *made) {
    if (made) {
        cadre_free(host, made->data);
        cadre_free(host, made);
    }
}

// A renderer's meshes, textures and materials: their checks, their handles, how long they live, and
// what the shaders need to know of them. The renderer only makes each one on its device.
//
// Begin the plugin's context with a cadre_store. The functions that take `self` then fit the slots
// of cadre_renderer and cadre_plugin.
#pragma once

#include <cadre/handles.h>
#include <cadre/render_checks.h>
#include <cadre/shading.h>

typedef enum cadre_stored_kind {
    CADRE_STORED_MESH,
    CADRE_STORED_TEXTURE,
    CADRE_STORED_MATERIAL,
    CADRE_STORED_KINDS,
} cadre_stored_kind;

/// Each gets a description that has been checked, and returns null on failure.
typedef struct cadre_makers {
    void *(*mesh)(void *self, const cadre_mesh_desc *desc, cadre_error *error);
    void *(*texture)(void *self, const cadre_texture_desc *desc, cadre_error *error);
    /// `textures` holds what was made for each map, or null, and outlives the material.
    void *(*material)(void *self, const cadre_material_desc *desc, void *const *textures,
                      cadre_error *error);
    void (*release)(void *self, cadre_stored_kind kind, void *made);
} cadre_makers;

typedef struct cadre_stored cadre_stored;
struct cadre_stored {
    void *made;
    cadre_stored_kind kind;
    uint32_t users;    ///< Its handle, and each material that reads it.
    uint32_t features; ///< CADRE_SHADE_ bits.
    cadre_stored *textures[CADRE_MAP_COUNT];

    // A mesh's.
    uint32_t topology, lod_count;
    const cadre_mesh_lod *lods;
    cadre_draw_block block;
};

typedef struct cadre_store {
    const cadre_host *host;
    cadre_handles handles[CADRE_STORED_KINDS];
    const cadre_makers *makers; ///< Null while it is stopped.
    cadre_quality quality;
    cadre_material plain; ///< For a draw that names none.
} cadre_store;

static inline cadre_stored *cadre_store_find(const cadre_store *store, cadre_stored_kind kind,
                                             uint32_t id) {
    return (cadre_stored *)cadre_handles_find(&store->handles[kind], id);
}

static inline bool cadre_store_is_started(const cadre_store *store, cadre_error *error) {
    return store->makers || cadre_fail(error, "the renderer has not been started");
}

static inline cadre_stored *cadre_store_allocate(cadre_store *store, cadre_stored_kind kind,
                                                 uint64_t extra, cadre_error *error) {
    cadre_stored *object = (cadre_stored *)cadre_allocate(store->host, 1, sizeof *object + extra);
    if (!object) {
        const char *const names[] = {"mesh", "texture", "material"};
        cadre_fail(error, "out of memory for a %s", names[kind]);
        return NULL;
    }
    object->kind = kind;
    object->users = 1;
    return object;
}

/// Accepts null.
static inline void cadre_store_release(cadre_store *store, cadre_stored *object) {
    if (!object || --object->users > 0) {
        return;
    }
    if (object->made && store->makers) {
        store->makers->release(store, object->kind, object->made);
    }
    for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        cadre_store_release(store, object->textures[slot]);
    }
    cadre_free(store->host, object);
}

static inline uint32_t cadre_store_hand_out(cadre_store *store, cadre_stored *object,
                                            cadre_error *error) {
    cadre_handles *table = &store->handles[object->kind];
    uint32_t id = object->made ? cadre_handles_add(table, store->host, object, error) : 0;
    if (!id) {
        cadre_store_release(store, object);
    }
    return id;
}

static inline cadre_mesh cadre_store_mesh(void *self, const cadre_mesh_desc *given,
                                          cadre_error *error) {
    cadre_store *store = (cadre_store *)self;
    cadre_mesh_desc desc;
    cadre_read_sized(&desc, sizeof desc, given);
    uint32_t lod_count = desc.lod_count ? desc.lod_count : 1;
    size_t lods_size = lod_count * sizeof(cadre_mesh_lod);
    cadre_stored *mesh = cadre_store_is_started(store, error) && cadre_check_mesh(&desc, error)
                             ? cadre_store_allocate(store, CADRE_STORED_MESH, lods_size, error)
                             : NULL;
    if (!mesh) {
        return CADRE_VALUE(cadre_mesh){0};
    }
    cadre_mesh_lod whole = {0, desc.index_count, 0};
    mesh->lods = (cadre_mesh_lod *)memcpy(mesh + 1, desc.lod_count ? desc.lods : &whole, lods_size);
    mesh->lod_count = lod_count;
    mesh->topology = desc.topology;
    mesh->features = cadre_mesh_features(&desc);
    mesh->block.morph_count = desc.morph_count;
    mesh->block.vertex_count = desc.vertex_count;
    mesh->made = store->makers->mesh(self, &desc, error);
    return CADRE_VALUE(cadre_mesh){cadre_store_hand_out(store, mesh, error)};
}

static inline cadre_texture cadre_store_texture(void *self, const cadre_texture_desc *given,
                                                cadre_error *error) {
    cadre_store *store = (cadre_store *)self;
    cadre_texture_desc desc;
    cadre_read_sized(&desc, sizeof desc, given);
    cadre_stored *texture =
        cadre_store_is_started(store, error) && cadre_check_texture(&desc, error)
            ? cadre_store_allocate(store, CADRE_STORED_TEXTURE, 0, error)
            : NULL;
    if (!texture) {
        return CADRE_VALUE(cadre_texture){0};
    }
    texture->made = store->makers->texture(self, &desc, error);
    return CADRE_VALUE(cadre_texture){cadre_store_hand_out(store, texture, error)};
}

static inline cadre_material cadre_store_material(void *self, const cadre_material_desc *given,
                                                  cadre_error *error) {
    cadre_store *store = (cadre_store *)self;
    cadre_material_desc desc;
    cadre_read_sized(&desc, sizeof desc, given);
    cadre_stored *material =
        cadre_store_is_started(store, error) && cadre_check_material(&desc, error)
            ? cadre_store_allocate(store, CADRE_STORED_MATERIAL, 0, error)
            : NULL;
    if (!material) {
        return CADRE_VALUE(cadre_material){0};
    }
    void *textures[CADRE_MAP_COUNT] = {NULL};
    for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        cadre_texture *handle = &desc.maps[slot].texture;
        cadre_stored *found = cadre_store_find(store, CADRE_STORED_TEXTURE, handle->id);
        material->textures[slot] = found;
        if (found) {
            found->users++;
            textures[slot] = found->made;
        } else {
            handle->id = 0;
        }
    }
    material->features = cadre_material_features(&desc, &store->quality);
    material->made = store->makers->material(self, &desc, textures, error);
    return CADRE_VALUE(cadre_material){cadre_store_hand_out(store, material, error)};
}

static inline void cadre_store_destroy(cadre_store *store, cadre_stored_kind kind, uint32_t id) {
    cadre_store_release(store, (cadre_stored *)cadre_handles_remove(&store->handles[kind], id));
}

static inline void cadre_store_destroy_mesh(void *self, cadre_mesh mesh) {
    cadre_store_destroy((cadre_store *)self, CADRE_STORED_MESH, mesh.id);
}

static inline void cadre_store_destroy_texture(void *self, cadre_texture texture) {
    cadre_store_destroy((cadre_store *)self, CADRE_STORED_TEXTURE, texture.id);
}

static inline void cadre_store_destroy_material(void *self, cadre_material material) {
    cadre_store_destroy((cadre_store *)self, CADRE_STORED_MATERIAL, material.id);
}

/// Goes in a cadre_renderer's initialiser.
#define CADRE_STORE_SLOTS                                                                          \
    .create_mesh = cadre_store_mesh, .create_texture = cadre_store_texture,                        \
    .create_material = cadre_store_material, .destroy_mesh = cadre_store_destroy_mesh,             \
    .destroy_texture = cadre_store_destroy_texture,                                                \
    .destroy_material = cadre_store_destroy_material

/// Call it last in `start`, once `quality` is set.
static inline bool cadre_store_start(cadre_store *store, const cadre_makers *makers,
                                     cadre_error *error) {
    cadre_material_desc plain;
    memset(&plain, 0, sizeof plain);
    plain.size = sizeof plain;
    plain.base_colour = CADRE_VALUE(cadre_vec4){1, 1, 1, 1};
    plain.roughness = 1;
    store->makers = makers;
    store->plain = cadre_store_material(store, &plain, error);
    return store->plain.id != 0;
}

/// Releases everything.
static inline void cadre_store_stop(cadre_store *store) {
    for (int kind = 0; kind < CADRE_STORED_KINDS; kind++) {
        for (uint32_t i = 0; i < store->handles[kind].count; i++) {
            cadre_store_destroy(store, (cadre_stored_kind)kind, store->handles[kind].slots[i].id);
        }
    }
    store->makers = NULL;
}

static inline bool cadre_store_open(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((cadre_store *)self)->host = host;
    return true;
}

static inline void cadre_store_close(cadre_store *store) {
    for (int kind = 0; kind < CADRE_STORED_KINDS; kind++) {
        cadre_free(store->host, store->handles[kind].slots);
    }
}

/// Answers `describe`.
static inline void cadre_store_describe(const cadre_store *store, const char *device,
                                        uint64_t gpu_ns, cadre_renderer_info *info) {
    const cadre_quality *quality = &store->quality;
    cadre_renderer_info known = {info->size,         "",    quality->software, quality->shadow_size,
                                 quality->lod_error, gpu_ns};
    snprintf(known.device, sizeof known.device, "%s", device);
    memcpy(info, &known, info->size < sizeof known ? info->size : sizeof known);
}

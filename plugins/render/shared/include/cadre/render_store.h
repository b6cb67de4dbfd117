// A renderer's meshes, textures and materials: their checks, their handles, how long they live, and
// what the shaders need to know of them. The renderer only makes each one on its device.
//
// Begin the plugin's context with a cadre_store. The functions that take `self` then fit the slots
// of cadre_renderer and cadre_plugin.
#pragma once

#include <cadre/handles.h>
#include <cadre/render_checks.h>
#include <cadre/shading.h>

#ifdef __cplusplus
extern "C" {
#endif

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

/// Null for a handle that is stale.
cadre_stored *cadre_store_find(const cadre_store *store, cadre_stored_kind kind, uint32_t id);

bool cadre_store_is_started(const cadre_store *store, cadre_error *error);

cadre_mesh cadre_store_mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error);
cadre_texture cadre_store_texture(void *self, const cadre_texture_desc *desc, cadre_error *error);
cadre_material cadre_store_material(void *self, const cadre_material_desc *desc,
                                    cadre_error *error);
void cadre_store_destroy_mesh(void *self, cadre_mesh mesh);
void cadre_store_destroy_texture(void *self, cadre_texture texture);
void cadre_store_destroy_material(void *self, cadre_material material);

/// Goes in a cadre_renderer's initialiser.
#define CADRE_STORE_SLOTS                                                                          \
    .create_mesh = cadre_store_mesh, .create_texture = cadre_store_texture,                        \
    .create_material = cadre_store_material, .destroy_mesh = cadre_store_destroy_mesh,             \
    .destroy_texture = cadre_store_destroy_texture,                                                \
    .destroy_material = cadre_store_destroy_material

/// Call it last in `start`, once `quality` is set.
bool cadre_store_start(cadre_store *store, const cadre_makers *makers, cadre_error *error);

/// Releases everything.
void cadre_store_stop(cadre_store *store);

bool cadre_store_open(void *self, const cadre_host *host, cadre_error *error);

void cadre_store_close(cadre_store *store);

/// Answers `describe`.
void cadre_store_describe(const cadre_store *store, const char *device, uint64_t gpu_ns,
                          cadre_renderer_info *info);

#ifdef __cplusplus
}
#endif

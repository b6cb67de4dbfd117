// Keeps what a renderer has made under handles, until its last user lets go.
#include <cadre/render_store.h>

cadre_stored *cadre_store_find(const cadre_store *store, cadre_stored_kind kind, uint32_t id) {
    return cadre_handles_find(&store->handles[kind], id);
}

bool cadre_store_is_started(const cadre_store *store, cadre_error *error) {
    if (!store->makers) {
        return cadre_fail(error, "the renderer has not been started");
    }
    return true;
}

static cadre_stored *allocate(cadre_store *store, cadre_stored_kind kind, uint64_t extra,
                              cadre_error *error) {
    cadre_stored *object = cadre_allocate(store->host, 1, sizeof *object + extra);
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
static void release(cadre_store *store, cadre_stored *object) {
    if (!object || --object->users > 0) {
        return;
    }
    if (object->made && store->makers) {
        store->makers->release(store, object->kind, object->made);
    }
    for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        release(store, object->textures[slot]);
    }
    cadre_free(store->host, object);
}

static uint32_t hand_out(cadre_store *store, cadre_stored *object, cadre_error *error) {
    cadre_handles *table = &store->handles[object->kind];
    uint32_t id = object->made ? cadre_handles_add(table, store->host, object, error) : 0;
    if (!id) {
        release(store, object);
    }
    return id;
}

cadre_mesh cadre_store_mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error) {
    cadre_store *store = self;
    if (!cadre_store_is_started(store, error) || !cadre_check_mesh(desc, error)) {
        return (cadre_mesh){0};
    }
    uint32_t lod_count = desc->lod_count ? desc->lod_count : 1;
    size_t lods_size = lod_count * sizeof(cadre_mesh_lod);
    cadre_stored *mesh = allocate(store, CADRE_STORED_MESH, lods_size, error);
    if (!mesh) {
        return (cadre_mesh){0};
    }
    cadre_mesh_lod whole = {0, desc->index_count, 0};
    mesh->lods = memcpy(mesh + 1, desc->lod_count ? desc->lods : &whole, lods_size);
    mesh->lod_count = lod_count;
    mesh->topology = desc->topology;
    mesh->features = cadre_mesh_features(desc);
    mesh->block.morph_count = desc->morph_count;
    mesh->block.vertex_count = desc->vertex_count;
    mesh->made = store->makers->mesh(self, desc, error);
    return (cadre_mesh){hand_out(store, mesh, error)};
}

cadre_texture cadre_store_texture(void *self, const cadre_texture_desc *desc, cadre_error *error) {
    cadre_store *store = self;
    if (!cadre_store_is_started(store, error) || !cadre_check_texture(desc, error)) {
        return (cadre_texture){0};
    }
    cadre_stored *texture = allocate(store, CADRE_STORED_TEXTURE, 0, error);
    if (!texture) {
        return (cadre_texture){0};
    }
    texture->made = store->makers->texture(self, desc, error);
    return (cadre_texture){hand_out(store, texture, error)};
}

cadre_material cadre_store_material(void *self, const cadre_material_desc *desc,
                                    cadre_error *error) {
    cadre_store *store = self;
    if (!cadre_store_is_started(store, error) || !cadre_check_material(desc, error)) {
        return (cadre_material){0};
    }
    cadre_stored *material = allocate(store, CADRE_STORED_MATERIAL, 0, error);
    if (!material) {
        return (cadre_material){0};
    }
    // The maker gets a copy in which stale textures are none.
    cadre_material_desc cleaned = *desc;
    void *textures[CADRE_MAP_COUNT] = {NULL};
    for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        cadre_texture *handle = &cleaned.maps[slot].texture;
        cadre_stored *found = cadre_store_find(store, CADRE_STORED_TEXTURE, handle->id);
        material->textures[slot] = found;
        if (found) {
            found->users++;
            textures[slot] = found->made;
        } else {
            handle->id = 0;
        }
    }
    material->features = cadre_material_features(&cleaned, &store->quality);
    material->made = store->makers->material(self, &cleaned, textures, error);
    return (cadre_material){hand_out(store, material, error)};
}

static void destroy(cadre_store *store, cadre_stored_kind kind, uint32_t id) {
    release(store, cadre_handles_remove(&store->handles[kind], id));
}

void cadre_store_destroy_mesh(void *self, cadre_mesh mesh) {
    destroy(self, CADRE_STORED_MESH, mesh.id);
}

void cadre_store_destroy_texture(void *self, cadre_texture texture) {
    destroy(self, CADRE_STORED_TEXTURE, texture.id);
}

void cadre_store_destroy_material(void *self, cadre_material material) {
    destroy(self, CADRE_STORED_MATERIAL, material.id);
}

bool cadre_store_start(cadre_store *store, const cadre_makers *makers, cadre_error *error) {
    cadre_material_desc plain = {.size = sizeof plain, .base_colour = {1, 1, 1, 1}, .roughness = 1};
    store->makers = makers;
    store->plain = cadre_store_material(store, &plain, error);
    return store->plain.id != 0;
}

void cadre_store_stop(cadre_store *store) {
    for (int kind = 0; kind < CADRE_STORED_KINDS; kind++) {
        for (uint32_t i = 0; i < store->handles[kind].count; i++) {
            destroy(store, (cadre_stored_kind)kind, store->handles[kind].slots[i].id);
        }
    }
    store->makers = NULL;
}

bool cadre_store_open(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((cadre_store *)self)->host = host;
    return true;
}

void cadre_store_close(cadre_store *store) {
    for (int kind = 0; kind < CADRE_STORED_KINDS; kind++) {
        cadre_free(store->host, store->handles[kind].slots);
    }
}

void cadre_store_describe(const cadre_store *store, const char *device, uint64_t gpu_ns,
                          cadre_renderer_info *info) {
    const cadre_quality *quality = &store->quality;
    *info = (cadre_renderer_info){.size = sizeof *info,
                                  .software = quality->software,
                                  .shadow_size = quality->shadow_size,
                                  .lod_error = quality->lod_error,
                                  .gpu_ns = gpu_ns};
    snprintf(info->device, sizeof info->device, "%s", device);
}

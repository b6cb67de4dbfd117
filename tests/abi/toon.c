// Faults of a renderer in how it treats its target, its handles and what it is given; see toon.h.
#include "toon.h"

static bool start(void *self, const cadre_render_target *target, cadre_error *error) {
    (void)target;
    return ((toon *)self)->starts++ == 0 || !has_fault("starts_once") ||
           cadre_fail(error, "the device is in use");
}

static void forget(const toon *self, cadre_handles *table, uint32_t id) {
    void *object = cadre_handles_remove(table, id);
    if (object && has_fault("reuses_handles")) {
        table->slots[id % CADRE_MAX_HANDLES].id -= CADRE_MAX_HANDLES;
    }
    cadre_free(self->host, object);
}

static void stop(void *self) {
    toon *own = self;
    cadre_handles *tables[] = {&own->meshes, &own->textures, &own->materials};
    for (uint32_t kind = 0; kind < CADRE_COUNT(tables); kind++) {
        for (uint32_t i = 0; i < tables[kind]->count; i++) {
            forget(own, tables[kind], tables[kind]->slots[i].id);
        }
    }
}

static void describe(void *self, cadre_renderer_info *info) {
    (void)self;
    *info = (cadre_renderer_info){sizeof *info, "toon", .software = true, .lod_error = 1};
}

/// Takes an object that may be null for want of memory.
static uint32_t keep(const toon *self, cadre_handles *table, void *object, cadre_error *error) {
    uint32_t id = object ? cadre_handles_add(table, self->host, object, error)
                         : cadre_fail(error, "out of memory");
    if (!id) {
        cadre_free(self->host, object);
    }
    return id;
}

static void copy_mesh(toon_mesh *mesh, const cadre_mesh_desc *desc) {
    *mesh = (toon_mesh){{{0, desc->index_count, 0}}, desc->morph_count > 0, desc->positions};
    for (uint32_t i = 0; i < desc->lod_count && i < CADRE_COUNT(mesh->lods); i++) {
        mesh->lods[i] = desc->lods[i];
    }
    for (uint32_t i = 0; i < desc->index_count; i++) {
        uint32_t vertex = desc->indices[i];
        mesh->corners[i] = (toon_corner){
            desc->positions[vertex],
            mesh->morphs ? desc->morph_positions[vertex] : (cadre_vec3){0, 0, 0},
            desc->influences ? desc->influences[vertex] : (cadre_influence){.weights = {1}}};
    }
}

static cadre_mesh create_mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error) {
    toon *own = self;
    toon_mesh *mesh =
        cadre_allocate(own->host, 1, sizeof *mesh + desc->index_count * sizeof *mesh->corners);
    if (mesh) {
        copy_mesh(mesh, desc);
    }
    return (cadre_mesh){keep(own, &own->meshes, mesh, error)};
}

static cadre_texture create_texture(void *self, const cadre_texture_desc *desc,
                                    cadre_error *error) {
    toon *own = self;
    size_t size = (size_t)4 * desc->width * desc->height;
    toon_texture *texture = cadre_allocate(own->host, 1, sizeof *texture + size);
    if (texture) {
        *texture = (toon_texture){desc->width, desc->height};
        memcpy(texture->pixels, desc->pixels, size);
    }
    return (cadre_texture){keep(own, &own->textures, texture, error)};
}

static cadre_material create_material(void *self, const cadre_material_desc *desc,
                                      cadre_error *error) {
    toon *own = self;
    cadre_material_desc *material = cadre_allocate(own->host, 1, sizeof *material);
    if (material) {
        *material = *desc;
    }
    return (cadre_material){keep(own, &own->materials, material, error)};
}

static void destroy_mesh(void *self, cadre_mesh mesh) {
    if (!has_fault("draws_destroyed")) {
        forget(self, &((toon *)self)->meshes, mesh.id);
    }
}

static void destroy_texture(void *self, cadre_texture texture) {
    forget(self, &((toon *)self)->textures, texture.id);
}

static void destroy_material(void *self, cadre_material material) {
    forget(self, &((toon *)self)->materials, material.id);
}

/// It has no screen, so only `capture` paints.
static bool draw(void *self, const cadre_frame *frame, cadre_error *error) {
    (void)self;
    return frame->height || !has_fault("needs_a_size") || cadre_fail(error, "the target is empty");
}

static bool capture(void *self, const cadre_frame *frame, uint8_t *pixels, cadre_error *error) {
    const toon *own = self;
    float *depths =
        cadre_allocate(own->host, (uint64_t)frame->width * frame->height, sizeof *depths);
    if (!depths) {
        return cadre_fail(error, "out of memory");
    }
    toon_paint(own, frame, pixels, depths);
    cadre_free(own->host, depths);
    return true;
}

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((toon *)self)->host = host;
    return true;
}

static void close_plugin(void *self) {
    toon *own = self;
    cadre_free(own->host, own->meshes.slots);
    cadre_free(own->host, own->textures.slots);
    cadre_free(own->host, own->materials.slots);
}

static const cadre_renderer table = {
    .size = sizeof table,
    .start = start,
    .stop = stop,
    .describe = describe,
    .create_mesh = create_mesh,
    .create_texture = create_texture,
    .create_material = create_material,
    .destroy_mesh = destroy_mesh,
    .destroy_texture = destroy_texture,
    .destroy_material = destroy_material,
    .draw = draw,
    .capture = capture,
};

CADRE_PLUGIN("toon", "1.0.0", .context_size = sizeof(toon), .open = open_plugin,
             .close = close_plugin, .provides = CADRE_PROVIDES({CADRE_RENDERER, &table}))

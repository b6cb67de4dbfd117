// A renderer that checks what it is given and draws nothing, for tests, benchmarks and headless
// runs.
#include <cadre/handles.h>
#include <cadre/plugin.h>
#include <cadre/render_checks.h>

/// A handle needs an object, and there are none, so every one stands for the context itself.
typedef struct {
    const cadre_host *host;
    cadre_handles meshes, textures, materials;
} null_renderer;

static bool start(void *self, const cadre_render_target *target, cadre_error *error) {
    (void)self, (void)target, (void)error;
    return true;
}

static void remove_all(cadre_handles *table) {
    for (uint32_t i = 0; i < table->count; i++) {
        cadre_handles_remove(table, table->slots[i].id);
    }
}

static void stop(void *self) {
    null_renderer *renderer = self;
    remove_all(&renderer->meshes);
    remove_all(&renderer->textures);
    remove_all(&renderer->materials);
}

static void describe(void *self, cadre_renderer_info *info) {
    (void)self;
    cadre_renderer_info known = {.size = info->size, .device = "none", .lod_error = 1};
    memcpy(info, &known, info->size < sizeof known ? info->size : sizeof known);
}

static cadre_mesh create_mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error) {
    null_renderer *renderer = self;
    cadre_mesh_desc mesh;
    cadre_read_sized(&mesh, sizeof mesh, desc);
    if (!cadre_check_mesh(&mesh, error)) {
        return (cadre_mesh){0};
    }
    return (cadre_mesh){cadre_handles_add(&renderer->meshes, renderer->host, self, error)};
}

static cadre_texture create_texture(void *self, const cadre_texture_desc *desc,
                                    cadre_error *error) {
    null_renderer *renderer = self;
    cadre_texture_desc texture;
    cadre_read_sized(&texture, sizeof texture, desc);
    if (!cadre_check_texture(&texture, error)) {
        return (cadre_texture){0};
    }
    return (cadre_texture){cadre_handles_add(&renderer->textures, renderer->host, self, error)};
}

static cadre_material create_material(void *self, const cadre_material_desc *desc,
                                      cadre_error *error) {
    null_renderer *renderer = self;
    cadre_material_desc material;
    cadre_read_sized(&material, sizeof material, desc);
    if (!cadre_check_material(&material, error)) {
        return (cadre_material){0};
    }
    return (cadre_material){cadre_handles_add(&renderer->materials, renderer->host, self, error)};
}

static void destroy_mesh(void *self, cadre_mesh mesh) {
    cadre_handles_remove(&((null_renderer *)self)->meshes, mesh.id);
}

static void destroy_texture(void *self, cadre_texture texture) {
    cadre_handles_remove(&((null_renderer *)self)->textures, texture.id);
}

static void destroy_material(void *self, cadre_material material) {
    cadre_handles_remove(&((null_renderer *)self)->materials, material.id);
}

static bool draw(void *self, const cadre_frame *given, cadre_error *error) {
    (void)self;
    cadre_frame frame;
    cadre_read_sized(&frame, sizeof frame, given);
    return cadre_check_frame(&frame, error);
}

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((null_renderer *)self)->host = host;
    return true;
}

static void close_plugin(void *self) {
    null_renderer *renderer = self;
    cadre_free(renderer->host, renderer->meshes.slots);
    cadre_free(renderer->host, renderer->textures.slots);
    cadre_free(renderer->host, renderer->materials.slots);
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
};

CADRE_PLUGIN("render_null", "1.0.0", .context_size = sizeof(null_renderer), .open = open_plugin,
             .close = close_plugin, .provides = CADRE_PROVIDES({CADRE_RENDERER, &table}))

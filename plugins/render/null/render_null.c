// A renderer that checks what it is given and draws nothing, for tests, benchmarks and headless
// runs.
#include <cadre/plugin.h>
#include <cadre/render_store.h>

// The store takes null for a failure, so each of these returns the context instead.

static void *make_mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error) {
    (void)desc, (void)error;
    return self;
}

static void *make_texture(void *self, const cadre_texture_desc *desc, cadre_error *error) {
    (void)desc, (void)error;
    return self;
}

static void *make_material(void *self, const cadre_material_desc *desc, void *const *textures,
                           cadre_error *error) {
    (void)desc, (void)textures, (void)error;
    return self;
}

static void release(void *self, cadre_stored_kind kind, void *made) {
    (void)self, (void)kind, (void)made;
}

static bool start(void *self, const cadre_render_target *target, cadre_error *error) {
    (void)target;
    static const cadre_makers makers = {make_mesh, make_texture, make_material, release};
    cadre_store *store = self;
    store->quality.lod_error = 1;
    return cadre_store_start(store, &makers, error);
}

static void stop(void *self) {
    cadre_store_stop(self);
}

static void describe(void *self, cadre_renderer_info *info) {
    cadre_store_describe(self, "none", 0, info);
}

static bool draw(void *self, const cadre_frame *frame, cadre_error *error) {
    (void)self;
    return cadre_check_frame(frame, error);
}

static void close_plugin(void *self) {
    cadre_store_stop(self);
    cadre_store_close(self);
}

static const cadre_renderer table = {
    .size = sizeof table,
    .start = start,
    .stop = stop,
    .describe = describe,
    CADRE_STORE_SLOTS,
    .draw = draw,
};

CADRE_PLUGIN("render_null", "1.0.0", .context_size = sizeof(cadre_store), .open = cadre_store_open,
             .close = close_plugin, .provides = CADRE_PROVIDES({CADRE_RENDERER, &table}))

// The Vulkan renderer as a plugin: its life from `start` to `stop`, and its handles.
#include "render_vulkan.h"

#include <cadre/plugin.h>

static void destroy_mesh(void *self, cadre_mesh handle) {
    renderer *r = self;
    retire(r, cadre_handles_remove(&r->meshes, handle.id));
}

static void destroy_texture(void *self, cadre_texture handle) {
    renderer *r = self;
    release_texture(r, cadre_handles_remove(&r->textures, handle.id));
}

static void destroy_material(void *self, cadre_material handle) {
    renderer *r = self;
    retire(r, cadre_handles_remove(&r->materials, handle.id));
}

static void destroy_handles(renderer *r) {
    for (uint32_t i = 0; i < r->meshes.count; i++) {
        destroy_mesh(r, (cadre_mesh){r->meshes.slots[i].id});
    }
    for (uint32_t i = 0; i < r->materials.count; i++) {
        destroy_material(r, (cadre_material){r->materials.slots[i].id});
    }
    for (uint32_t i = 0; i < r->textures.count; i++) {
        destroy_texture(r, (cadre_texture){r->textures.slots[i].id});
    }
}

static void stop(void *self) {
    renderer *r = self;
    if (r->device) {
        r->vk.vkDeviceWaitIdle(r->device);
        destroy_swapchain(r);
        destroy_offscreen(r);
        destroy_handles(r);
        destroy_frames(r);
        destroy_batches(r);
        destroy_pipelines(r);
        r->vk.vkDestroyRenderPass(r->device, r->shadow_pass, NULL);
        destroy_descriptors(r);
        r->vk.vkDestroyDevice(r->device, NULL);
    }
    destroy_instance(&r->instance);
    *r = (renderer){
        .host = r->host, .meshes = r->meshes, .textures = r->textures, .materials = r->materials};
}

static bool start(void *self, const cadre_render_target *given, cadre_error *error) {
    renderer *r = self;
    if (r->device) {
        return cadre_fail(error, "the Vulkan renderer has been started already");
    }
    cadre_render_target wanted;
    cadre_read_sized(&wanted, sizeof wanted, given);
    bool started = create_instance(&r->instance, wanted.window, error) &&
                   create_device(r, wanted.best_quality, error) && create_descriptors(r, error) &&
                   create_batches(r, error) && create_shadow_pass(r, error) &&
                   create_shaders(r, error) && create_frames(r, error) &&
                   (!wanted.window || create_swapchain(r, error));
    if (!started) {
        stop(r);
    }
    return started;
}

static void describe(void *self, cadre_renderer_info *info) {
    const renderer *r = self;
    cadre_renderer_info known = {
        .size = info->size,
        .software = r->adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
        .shadow_size = r->quality.shadow_size,
        .lod_error = r->quality.lod_error,
        .gpu_ns = r->batches.gpu_ns,
    };
    snprintf(known.device, sizeof known.device, "%s", r->adapter.properties.deviceName);
    memcpy(info, &known, info->size < sizeof known ? info->size : sizeof known);
}

static bool is_started(const renderer *r, cadre_error *error) {
    return r->device || cadre_fail(error, "the Vulkan renderer has not been started");
}

static uint32_t hand_out(renderer *r, cadre_handles *table, void *made, cadre_error *error) {
    uint32_t id = made ? cadre_handles_add(table, r->host, made, error) : 0;
    if (!id) {
        retire(r, made);
    }
    return id;
}

static cadre_mesh create_mesh(void *self, const cadre_mesh_desc *given, cadre_error *error) {
    renderer *r = self;
    cadre_mesh_desc desc;
    cadre_read_sized(&desc, sizeof desc, given);
    mesh *made = is_started(r, error) ? make_mesh(r, &desc, error) : NULL;
    return (cadre_mesh){hand_out(r, &r->meshes, made, error)};
}

static cadre_texture create_texture(void *self, const cadre_texture_desc *given,
                                    cadre_error *error) {
    renderer *r = self;
    cadre_texture_desc desc;
    cadre_read_sized(&desc, sizeof desc, given);
    texture *made = is_started(r, error) ? make_texture(r, &desc, error) : NULL;
    return (cadre_texture){hand_out(r, &r->textures, made, error)};
}

static cadre_material create_material(void *self, const cadre_material_desc *given,
                                      cadre_error *error) {
    renderer *r = self;
    cadre_material_desc desc;
    cadre_read_sized(&desc, sizeof desc, given);
    material *made = is_started(r, error) ? make_material(r, &desc, error) : NULL;
    return (cadre_material){hand_out(r, &r->materials, made, error)};
}

static bool wait_until_ready(void *self, uint64_t timeout_ns) {
    renderer *r = self;
    return r->instance.surface ? await_window(r, timeout_ns) : await_batch(r, timeout_ns);
}

static bool draw_to(renderer *r, const cadre_frame *given, uint8_t *pixels, cadre_error *error) {
    cadre_frame frame;
    cadre_read_sized(&frame, sizeof frame, given);
    if (!is_started(r, error) || !cadre_check_frame(&frame, error)) {
        return false;
    }
    return r->instance.surface && !pixels ? draw_to_window(r, &frame, error)
                                          : draw_offscreen(r, &frame, pixels, error);
}

static bool draw(void *self, const cadre_frame *frame, cadre_error *error) {
    return draw_to(self, frame, NULL, error);
}

static bool capture(void *self, const cadre_frame *frame, uint8_t *pixels, cadre_error *error) {
    return draw_to(self, frame, pixels, error);
}

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((renderer *)self)->host = host;
    return true;
}

static void close_plugin(void *self) {
    renderer *r = self;
    stop(r);
    cadre_free(r->host, r->meshes.slots);
    cadre_free(r->host, r->textures.slots);
    cadre_free(r->host, r->materials.slots);
}

static const cadre_renderer table = {
    .size = sizeof table,
    .window_kind = CADRE_WINDOW_VULKAN,
    .start = start,
    .stop = stop,
    .describe = describe,
    .create_mesh = create_mesh,
    .create_texture = create_texture,
    .create_material = create_material,
    .destroy_mesh = destroy_mesh,
    .destroy_texture = destroy_texture,
    .destroy_material = destroy_material,
    .wait = wait_until_ready,
    .draw = draw,
    .capture = capture,
};

CADRE_PLUGIN("render_vulkan", "1.0.0", .context_size = sizeof(renderer), .open = open_plugin,
             .close = close_plugin, .provides = CADRE_PROVIDES({CADRE_RENDERER, &table}))

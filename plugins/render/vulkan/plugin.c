// The Vulkan renderer as a plugin: its life from `start` to `stop`.
#include "render_vulkan.h"

#include <cadre/plugin.h>

static void release(void *self, cadre_stored_kind kind, void *made) {
    (void)kind;
    retire(self, made);
}

static const cadre_makers makers = {make_mesh, make_texture, make_material, release};

static void stop(void *self) {
    renderer *r = self;
    if (r->device) {
        r->vk.vkDeviceWaitIdle(r->device);
        destroy_swapchain(r);
        destroy_offscreen(r);
        cadre_store_stop(&r->store);
        destroy_frames(r);
        destroy_batches(r);
        destroy_pipelines(r);
        r->vk.vkDestroyRenderPass(r->device, r->shadow_pass, NULL);
        destroy_descriptors(r);
        r->vk.vkDestroyDevice(r->device, NULL);
    }
    destroy_instance(&r->instance);
    *r = (renderer){.store = r->store};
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
                   (!wanted.window || create_swapchain(r, error)) &&
                   cadre_store_start(&r->store, &makers, error);
    if (!started) {
        stop(r);
    }
    return started;
}

static void describe(void *self, cadre_renderer_info *info) {
    const renderer *r = self;
    cadre_store_describe(&r->store, r->adapter.properties.deviceName, r->batches.gpu_ns, info);
}

static bool wait_until_ready(void *self, uint64_t timeout_ns) {
    renderer *r = self;
    return r->instance.surface ? await_window(r, timeout_ns) : await_batch(r, timeout_ns);
}

static bool draw_to(renderer *r, const cadre_frame *frame, uint8_t *pixels, cadre_error *error) {
    cadre_staged_frame staged;
    if (!cadre_store_is_started(&r->store, error) ||
        !cadre_stage_frame(frame, device_limits(r), &staged, error)) {
        return false;
    }
    return r->instance.surface && !pixels ? draw_to_window(r, &staged, error)
                                          : draw_offscreen(r, &staged, pixels, error);
}

static bool draw(void *self, const cadre_frame *frame, cadre_error *error) {
    return draw_to(self, frame, NULL, error);
}

static bool capture(void *self, const cadre_frame *frame, uint8_t *pixels, cadre_error *error) {
    return draw_to(self, frame, pixels, error);
}

static void close_plugin(void *self) {
    renderer *r = self;
    stop(r);
    cadre_store_close(&r->store);
}

static const cadre_renderer table = {
    .size = sizeof table,
    .window_kind = CADRE_WINDOW_VULKAN,
    .start = start,
    .stop = stop,
    .describe = describe,
    CADRE_STORE_SLOTS,
    .wait = wait_until_ready,
    .draw = draw,
    .capture = capture,
};

CADRE_PLUGIN("render_vulkan", "1.0.0", .context_size = sizeof(renderer), .open = cadre_store_open,
             .close = close_plugin, .provides = CADRE_PROVIDES({CADRE_RENDERER, &table}))

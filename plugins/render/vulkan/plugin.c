// The Vulkan renderer as a plugin. It owns the parts, makes them in order on the first device that
// works, and answers the renderer's slots.
#include "offscreen.h"
#include "window.h"

#include <cadre/plugin.h>

/// Each part uses only those before it.
typedef struct {
    vulkan_device device;
    memory_allocator allocator;
    descriptor_allocator descriptors;
    sampler_cache samplers;
    batch_ring batches;
    uploader to_device;
    frame_recorder recorder;
    offscreen_output offscreen;
    window_output window; ///< All zero off screen.
} device_parts;

typedef struct {
    cadre_store store;

    // These are all zero while it is stopped.
    vulkan_instance instance;
    device_parts parts;
} renderer;

static void *make_mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error) {
    renderer *r = self;
    return upload_mesh(&r->parts.to_device, desc, error);
}

static void *make_texture(void *self, const cadre_texture_desc *desc, cadre_error *error) {
    renderer *r = self;
    return upload_texture(&r->parts.to_device, desc, error);
}

static void *make_material(void *self, const cadre_material_desc *desc, void *const *textures,
                           cadre_error *error) {
    renderer *r = self;
    const texture *maps[CADRE_MAP_COUNT];
    for (uint32_t slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        maps[slot] = textures[slot] ? textures[slot] : r->parts.recorder.inputs.white;
    }
    return upload_material(&r->parts.to_device, desc, maps, error);
}

static void release(void *self, cadre_stored_kind kind, void *made) {
    (void)kind;
    renderer *r = self;
    retire(&r->parts.batches, made);
}

static const cadre_makers makers = {make_mesh, make_texture, make_material, release};

static bool create_parts(renderer *r, VkPhysicalDevice physical, const cadre_render_target *target,
                         cadre_error *error) {
    device_parts *parts = &r->parts;
    vulkan_device *device = &parts->device;
    if (!open_device(device, &r->instance, r->store.host, physical, target->best_quality, error)) {
        return false;
    }
    r->store.quality = device->quality;
    parts->allocator.device = device;
    parts->to_device = (uploader){device, &parts->allocator, &parts->descriptors, &parts->samplers,
                                  &parts->batches};
    return create_descriptors(&parts->descriptors, device, error) &&
           create_samplers(&parts->samplers, device, error) &&
           create_batches(&parts->batches, &parts->allocator, error) &&
           create_recorder(&parts->recorder, &parts->to_device, &r->store, error) &&
           create_offscreen(&parts->offscreen, &parts->batches, error) &&
           (!target->window ||
            create_window_output(&parts->window, &parts->batches, target, error)) &&
           cadre_store_start(&r->store, &makers, error);
}

/// False if the device hung, and so had to be left open.
static bool destroy_parts(renderer *r) {
    device_parts *parts = &r->parts;
    idle_device(&parts->batches);
    cadre_store_stop(&r->store);
    destroy_window_output(&parts->window);
    destroy_offscreen(&parts->offscreen);
    destroy_recorder(&parts->recorder);
    destroy_batches(&parts->batches);
    destroy_samplers(&parts->samplers);
    destroy_descriptors(&parts->descriptors);
    close_device(&parts->device);
    bool closed = !parts->device.hung;
    memset(parts, 0, sizeof *parts);
    return closed;
}

static void stop(void *self) {
    renderer *r = self;
    if (destroy_parts(r)) {
        destroy_instance(&r->instance);
    }
    r->instance = (vulkan_instance){0};
}

/// A device may claim that it can draw to a window and then fail to, as on hybrid laptops.
static bool start_first_working_device(renderer *r, const cadre_render_target *target,
                                       cadre_error *error) {
    adapter_list adapters;
    if (!list_adapters(&r->instance, target->device, &adapters, error)) {
        return false;
    }
    cadre_error failures = {{0}};
    for (uint32_t i = 0; i < adapters.count; i++) {
        if (create_parts(r, adapters.items[i], target, error)) {
            if (i > 0) {
                cadre_warn(r->store.host, "drawing on %s; %s",
                           r->parts.device.adapter.properties.deviceName, failures.message);
            }
            return true;
        }
        cadre_fail(&failures, "%s%s%s: %s", failures.message, i > 0 ? "; " : "",
                   r->parts.device.adapter.properties.deviceName, error->message);
        destroy_parts(r);
    }
    return cadre_fail(error, "no Vulkan device will do: %s", failures.message);
}

static bool start(void *self, const cadre_render_target *target, cadre_error *error) {
    renderer *r = self;
    if (r->instance.handle) {
        return cadre_fail(error, "the Vulkan renderer has been started already");
    }
    if (!create_instance(&r->instance, target->window, error) ||
        !start_first_working_device(r, target, error)) {
        stop(r);
        return false;
    }
    return true;
}

static void describe(void *self, cadre_renderer_info *info) {
    const renderer *r = self;
    cadre_store_describe(&r->store, r->parts.device.adapter.properties.deviceName,
                         r->parts.batches.gpu_ns, info);
}

static bool wait_until_ready(void *self, uint64_t timeout_ns) {
    renderer *r = self;
    if (r->instance.surface) {
        return await_window(&r->parts.window, timeout_ns);
    }
    return await_batch(&r->parts.batches, timeout_ns);
}

static bool capture(void *self, const cadre_frame *frame, uint8_t *pixels, cadre_error *error) {
    renderer *r = self;
    device_parts *parts = &r->parts;
    cadre_staged_frame staged;
    if (!cadre_store_is_started(&r->store, error) ||
        !cadre_stage_frame(frame, device_limits(&parts->device), &staged, error)) {
        return false;
    }
    if (r->instance.surface && !pixels) {
        return draw_to_window(&parts->window, &parts->recorder, &staged, error);
    }
    return draw_offscreen(&parts->offscreen, &parts->recorder, &staged, pixels, error);
}

static bool draw(void *self, const cadre_frame *frame, cadre_error *error) {
    return capture(self, frame, NULL, error);
}

static void prepare(void *self, const cadre_draw *draws, uint32_t count) {
    renderer *r = self;
    device_parts *parts = &r->parts;
    prepare_draws(&parts->recorder,
                  r->instance.surface ? &parts->window.chain.canvas : &parts->offscreen.canvas,
                  draws, count);
}

static void close_plugin(void *self) {
    stop(self);
    cadre_store_close(self);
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
    .prepare = prepare,
};

CADRE_PLUGIN("render_vulkan", "1.0.0", .context_size = sizeof(renderer), .open = cadre_store_open,
             .close = close_plugin, .provides = CADRE_PROVIDES({CADRE_RENDERER, &table}))

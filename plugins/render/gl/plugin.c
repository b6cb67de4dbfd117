// The OpenGL renderer as a plugin: its life from `start` to `stop`.
#include "render_gl.h"

#include <cadre/plugin.h>

static void stop(void *self) {
    renderer *r = self;
    cadre_error ignored;
    bool entered = r->store.makers && enter_context(&r->context, &ignored);
    cadre_store_stop(&r->store);
    if (entered) {
        destroy_frames(r);
        destroy_targets(r);
        destroy_programs(r);
        destroy_samplers(r);
    }
    close_context(r);
    cadre_free(r->store.host, r->programs.made);
    *r = (renderer){.store = r->store};
}

static bool start(void *self, const cadre_render_target *given, cadre_error *error) {
    renderer *r = self;
    if (r->store.makers) {
        return cadre_fail(error, "the OpenGL renderer has been started already");
    }
    cadre_render_target target;
    cadre_read_sized(&target, sizeof target, given);
    bool started = open_context(r, &target, error);
    if (started) {
        create_samplers(r);
        create_frames(r);
        started = cadre_store_start(&r->store, &makers, error);
        leave_context(&r->context);
    }
    if (!started) {
        stop(r);
    }
    return started;
}

static void describe(void *self, cadre_renderer_info *info) {
    const renderer *r = self;
    cadre_store_describe(&r->store, r->context.device, r->frames.gpu_ns, info);
}

static bool wait_for_device(void *self, uint64_t timeout_ns) {
    renderer *r = self;
    cadre_error left_for_draw;
    if (!enter_context(&r->context, &left_for_draw)) {
        return true;
    }
    bool ready = await_frame(r, timeout_ns);
    leave_context(&r->context);
    return ready;
}

static bool capture(void *self, const cadre_frame *frame, uint8_t *pixels, cadre_error *error) {
    renderer *r = self;
    cadre_staged_frame staged;
    if (!cadre_store_is_started(&r->store, error) ||
        !cadre_stage_frame(frame, r->context.limits, &staged, error) ||
        !enter_context(&r->context, error)) {
        return false;
    }
    bool drawn = draw_frame(r, &staged, pixels, error);
    leave_context(&r->context);
    return drawn;
}

static bool draw(void *self, const cadre_frame *frame, cadre_error *error) {
    return capture(self, frame, NULL, error);
}

static void close_plugin(void *self) {
    stop(self);
    cadre_store_close(self);
}

static const cadre_renderer table = {
    .size = sizeof table,
    .window_kind = CADRE_WINDOW_OPENGL,
    .start = start,
    .stop = stop,
    .describe = describe,
    CADRE_STORE_SLOTS,
    .wait = wait_for_device,
    .draw = draw,
    .capture = capture,
};

CADRE_PLUGIN("render_gl", "1.0.0", .context_size = sizeof(renderer), .open = cadre_store_open,
             .close = close_plugin, .provides = CADRE_PROVIDES({CADRE_RENDERER, &table}))

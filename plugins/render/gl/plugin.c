// The OpenGL renderer as a plugin. It owns the parts, and answers the renderer's slots.
#include "drawing.h"
#include "frames.h"
#include "resources.h"
#include "window.h"

#include <cadre/plugin.h>

typedef struct {
    cadre_store store;

    // These are all zero while it is stopped.
    gl_context gl;
    sampler_cache samplers;
    program_table programs;
    frame_ring frames;
    frame_drawer drawer;
} renderer;

static void *make_mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error) {
    return upload_mesh(&((renderer *)self)->gl, desc, error);
}

static void *make_texture(void *self, const cadre_texture_desc *desc, cadre_error *error) {
    return upload_texture(&((renderer *)self)->gl, desc, error);
}

static void *make_material(void *self, const cadre_material_desc *desc, void *const *textures,
                           cadre_error *error) {
    renderer *r = self;
    return upload_material(&r->gl, &r->samplers, desc, textures, error);
}

static void release(void *self, cadre_stored_kind kind, void *made) {
    destroy_resource(&((renderer *)self)->gl, kind, made);
}

static const cadre_makers makers = {make_mesh, make_texture, make_material, release};

static void stop(void *self) {
    renderer *r = self;
    cadre_error ignored;
    bool entered = r->store.makers && enter_context(&r->gl, &ignored);
    cadre_store_stop(&r->store);
    if (entered) {
        destroy_drawer(&r->drawer);
        destroy_frames(&r->frames);
        delete_programs(&r->programs);
        destroy_samplers(&r->samplers);
    }
    close_context(&r->gl);
    cadre_free(r->store.host, r->programs.made.items);
    *r = (renderer){.store = r->store};
}

static bool start(void *self, const cadre_render_target *target, cadre_error *error) {
    renderer *r = self;
    if (r->store.makers) {
        return cadre_fail(error, "the OpenGL renderer has been started already");
    }
    bool started = open_context(&r->gl, r->store.host, target, error);
    if (started) {
        r->store.quality = r->gl.quality;
        r->programs.gl = &r->gl;
        create_samplers(&r->samplers, &r->gl.quality);
        create_frames(&r->frames, &r->gl.quality);
        create_drawer(&r->drawer, &r->store, &r->programs);
        started = cadre_store_start(&r->store, &makers, error);
        leave_context(&r->gl);
    }
    if (!started) {
        stop(r);
    }
    return started;
}

static void describe(void *self, cadre_renderer_info *info) {
    const renderer *r = self;
    cadre_store_describe(&r->store, r->gl.device, r->frames.gpu_ns, info);
}

static bool wait_for_device(void *self, uint64_t timeout_ns) {
    renderer *r = self;
    cadre_error left_for_the_draw;
    if (!enter_context(&r->gl, &left_for_the_draw)) {
        return true;
    }
    bool ready = await_frame(&r->frames, timeout_ns);
    leave_context(&r->gl);
    return ready;
}

/// Into `pixels` unless that is null, and otherwise into the window if there is one.
static bool draw_staged(renderer *r, const cadre_staged_frame *staged, uint8_t *pixels,
                        cadre_error *error) {
    if (!is_still_there(&r->gl, error)) {
        return false;
    }
    const frame_data *data = begin_frame(&r->frames, staged, error);
    if (!data) {
        return false;
    }
    glBeginQuery(GL_TIME_ELAPSED, data->timer);
    bool drawn = draw_frame(&r->drawer, staged, data->buffer, error);
    glEndQuery(GL_TIME_ELAPSED);
    if (drawn && pixels) {
        glReadPixels(0, 0, (GLsizei)staged->frame.width, (GLsizei)staged->frame.height, GL_RGBA,
                     GL_UNSIGNED_BYTE, pixels);
    } else if (drawn && r->gl.window) {
        drawn = show_picture(r->gl.window, &r->programs, &r->drawer.picture, error);
    }
    end_frame(&r->frames);
    return drawn && succeeded("draw", error);
}

static bool capture(void *self, const cadre_frame *frame, uint8_t *pixels, cadre_error *error) {
    renderer *r = self;
    cadre_staged_frame staged;
    if (!cadre_store_is_started(&r->store, error) ||
        !cadre_stage_frame(frame, r->gl.limits, &staged, error)) {
        return false;
    }
    if (!frame->width || !frame->height) {
        return true;
    }
    if (!enter_context(&r->gl, error)) {
        return false;
    }
    bool drawn = draw_staged(r, &staged, pixels, error);
    leave_context(&r->gl);
    return drawn;
}

static bool draw(void *self, const cadre_frame *frame, cadre_error *error) {
    return capture(self, frame, NULL, error);
}

static void compile_state(void *programs, cadre_draw_state state) {
    cadre_error left_for_the_draw;
    find_program(programs, state, &left_for_the_draw);
}

static void prepare(void *self, const cadre_draw *draws, uint32_t count) {
    renderer *r = self;
    cadre_error left_for_the_draw;
    if (enter_context(&r->gl, &left_for_the_draw)) {
        cadre_prepare_draws(&r->store, draws, count, compile_state, &r->programs);
        leave_context(&r->gl);
    }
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
    .prepare = prepare,
};

CADRE_PLUGIN("render_gl", "1.0.0", .context_size = sizeof(renderer), .open = cadre_store_open,
             .close = close_plugin, .provides = CADRE_PROVIDES({CADRE_RENDERER, &table}))

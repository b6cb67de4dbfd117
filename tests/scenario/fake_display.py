"""A renderer that draws nothing, on a display that blocks until its next refresh."""

# Its next refresh never comes while the host has work to do, or with BUSY_POLLS only after the
# host has asked that often. Blocking on it brings the refresh at once. With OPENGL it insists on
# a current core context of version 4.1 or later. It loses its device at FAILING_FRAME, and with
# TELLS_TARGET it writes to stderr what it was asked for.
FAKE_DISPLAY = r"""
#include <cadre/plugin.h>
#include <cadre/renderer.h>

#include <dlfcn.h>

typedef struct { uint32_t busy_polls, frames; } display;

static bool start(void *self, const cadre_render_target *target, cadre_error *error) {
#ifdef OPENGL
    void *gl = dlopen("libGL.so.1", RTLD_NOW);
    const char *(*get_string)(unsigned) = (const char *(*)(unsigned))dlsym(gl, "glGetString");
    const char *version = get_string(0x1F02);
    dlclose(gl);
    if (!version || strcmp(version, "4.1") < 0 || !strstr(version, "Core")) {
        return cadre_fail(error, "OpenGL %s", version);
    }
    target->window->swap(target->window->platform);
#endif
#ifdef TELLS_TARGET
    fprintf(stderr, "device %s, vsync %s\n", target->device ? target->device : "any",
            target->no_vsync ? "off" : "on");
#endif
    ((display *)self)->frames = 0;
    return true;
}
static void stop(void *self) {}
static void describe(void *self, cadre_renderer_info *info) {}
static cadre_mesh mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error) {
    return (cadre_mesh){1};
}
static cadre_texture texture(void *self, const cadre_texture_desc *desc, cadre_error *error) {
    return (cadre_texture){1};
}
static cadre_material material(void *self, const cadre_material_desc *desc, cadre_error *error) {
    return (cadre_material){1};
}
static void drop_mesh(void *self, cadre_mesh handle) {}
static void drop_texture(void *self, cadre_texture handle) {}
static void drop_material(void *self, cadre_material handle) {}

static bool wait(void *self, uint64_t timeout_ns) {
    display *screen = self;
    bool ready = timeout_ns > 0 || screen->busy_polls == 0;
    screen->busy_polls = ready ? 0 : screen->busy_polls - 1;
    return ready;
}

static bool draw(void *self, const cadre_frame *frame, cadre_error *error) {
    display *screen = self;
#ifdef FAILING_FRAME
    if (++screen->frames == FAILING_FRAME) return cadre_fail(error, "device lost");
#endif
    bool ready = screen->busy_polls == 0;
    screen->busy_polls = BUSY_POLLS;
    return ready || cadre_fail(error, "drawn before the refresh");
}

static const cadre_renderer table = {
#ifdef OPENGL
    .window_kind = CADRE_WINDOW_OPENGL,
#endif
    .size = sizeof table, .start = start, .stop = stop, .describe = describe, .create_mesh = mesh,
    .create_texture = texture, .create_material = material, .destroy_mesh = drop_mesh,
    .destroy_texture = drop_texture, .destroy_material = drop_material, .wait = wait, .draw = draw};

CADRE_PLUGIN("fake_display", "1.0.0", .context_size = sizeof(display),
             .provides = CADRE_PROVIDES({CADRE_RENDERER, &table}))
"""

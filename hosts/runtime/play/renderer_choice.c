// Which renderer draws: the one that is named or else the best that works, and then the next at
// each press of a key.
#include "session.h"

#define NOTICE_SECONDS 4

static bool is_software(const cadre_renderer *started) {
    cadre_renderer_info info = {.size = sizeof info};
    started->describe(started->self, &info);
    return info.software;
}

/// Tries it off screen, which leaves the window alone.
static bool opengl_has_a_graphics_card(cadre_game *game) {
    cadre_renderer gl;
    cadre_error ignored;
    if (!display_load_renderer(game, "gl", &gl, &ignored) ||
        !gl.start(gl.self, &(cadre_render_target){.size = sizeof(cadre_render_target)}, &ignored)) {
        return false;
    }
    bool software = is_software(&gl);
    gl.stop(gl.self);
    return !software;
}

static bool use_best(cadre_play *play, cadre_error *error) {
    cadre_error vulkan;
    bool usable = cadre_play_use_renderer(play, "vulkan", &vulkan);
    // Mesa offers software Vulkan beside a card that is too old for the real thing.
    if (usable && (play->options.headless || !is_software(&play->display.renderer) ||
                   !opengl_has_a_graphics_card(play->game))) {
        return true;
    }
    if (cadre_play_use_renderer(play, "gl", error)) {
        cadre_warn(play->host, "using OpenGL, since Vulkan is unusable: %s",
                   usable ? "it draws in software, and OpenGL on the graphics card"
                          : vulkan.message);
        return true;
    }
    if (usable) {
        return cadre_play_use_renderer(play, "vulkan", error);
    }
    if (strcmp(vulkan.message, error->message) == 0) {
        return cadre_fail(error, "%s; see cadre doctor", vulkan.message);
    }
    return cadre_fail(error, "%s. %s; see cadre doctor", vulkan.message, error->message);
}

bool renderer_choose(cadre_play *play, cadre_error *error) {
    const cadre_play_options *options = &play->options;
    play_display *display = &play->display;
    const char *name = options->renderer;
    if (!name && options->headless && !options->screenshot) {
        name = "null";
    }
    display->only_captures = !name && options->headless;
    name = name ? name : cadre_game_provider(play->game, CADRE_RENDERER);
    return name ? cadre_play_use_renderer(play, name, error) : use_best(play, error);
}

bool renderer_swap(cadre_play *play, cadre_error *error) {
    play_display *display = &play->display;
    const char *named = play->options.renderer ? play->options.renderer
                                               : cadre_game_provider(play->game, CADRE_RENDERER);
    const char *ring[] = {"vulkan", "gl", named};
    uint32_t current = 0;
    while (current < 2 && strcmp(display->renderer_name, ring[current]) != 0) {
        current++;
    }
    // Ours may be named in several ways, so they are told by what they call themselves.
    display->has_own_renderer |= current == 2 && named;
    uint32_t count = display->has_own_renderer ? 3 : 2;
    cadre_error skipped = {{0}};
    display->swap_wanted = false;
    for (uint32_t step = 1; step <= count; step++) {
        const char *next = ring[(current + step) % count];
        if (cadre_play_use_renderer(play, next, error)) {
            cadre_play_notify(play, NOTICE_SECONDS, "renderer: %s\n%s", display->renderer_name,
                              skipped.message);
            return true;
        }
        cadre_fail(&skipped, "the renderer \"%s\" is unusable: %s", next, error->message);
        cadre_warn(play->host, "%s", skipped.message);
    }
    return false;
}

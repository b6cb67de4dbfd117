#include "display.h"

#include "providers.h"
#include "span.h"

#include <os/time.h>

static bool find_view(play_display *display) {
    return cadre_registry_find(cadre_game_registry(display->game), CADRE_VIEW, &display->view,
                               sizeof display->view);
}

bool display_find_view(play_display *display, cadre_error *error) {
    display->frame = NULL;
    if (!find_view(display)) {
        return cadre_fail(error, "%s: no plugin provides " CADRE_VIEW,
                          cadre_game_file(display->game));
    }
    if (display->renderer.stop) {
        display->view.use_renderer(display->view.self, &display->renderer);
    }
    return true;
}

// The window

void display_measure(play_display *display) {
    cadre_window_state state = {.size = sizeof state};
    display->platform.describe_window(display->platform.self, &state);
    if (display_is_visible(display)) {
        display->last_visible_width = display->width;
        display->last_visible_height = display->height;
    }
    display->width = state.width;
    display->height = state.height;
    display->refresh_rate = state.refresh_rate;
}

void display_take_last_visible_size(play_display *display) {
    if (!display_is_visible(display)) {
        display->width = display->last_visible_width;
        display->height = display->last_visible_height;
        display->frame = NULL;
    }
}

void display_toggle_fullscreen(play_display *display) {
    display->is_fullscreen = !display->is_fullscreen;
    display->platform.set_fullscreen(display->platform.self, display->is_fullscreen);
}

static bool open_window(play_display *display, uint32_t kind, cadre_error *error) {
    if (display->options->headless || (display->window && display->window_kind == kind)) {
        return true;
    }
    if (!provider_load_platform(display->game, &display->platform, error)) {
        return false;
    }
    display_take_last_visible_size(display);
    cadre_window_desc desc = {
        .size = sizeof desc,
        .kind = kind,
        .width = display->width,
        .height = display->height,
        .title = display->options->title,
        .no_vsync = display->options->no_vsync,
    };
    display->window = display->platform.open_window(display->platform.self, &desc, error);
    if (!display->window) {
        return cadre_fail(error, "%s; --headless plays without a window", error->message);
    }
    display->window_kind = kind;
    display->windows_opened++;
    if (display->is_fullscreen) {
        display->platform.set_fullscreen(display->platform.self, true);
    }
    display_measure(display);
    return true;
}

// The renderer

static void stop_renderer(play_display *display) {
    if (display->renderer.stop) {
        // A reload that failed may have left the view closed, or open anew.
        if (find_view(display)) {
            display->view.use_renderer(display->view.self, NULL);
        }
        display->renderer.stop(display->renderer.self);
    }
    display->renderer = (cadre_renderer){0};
    display->frame = NULL;
}

bool display_use_renderer(play_display *display, const char *name, cadre_error *error) {
    stop_renderer(display);
    if (!name) {
        return true;
    }
    const cadre_play_options *options = display->options;
    cadre_renderer renderer;
    const cadre_module *module = provider_load_renderer(display->game, name, &renderer, error);
    if (!module) {
        return false;
    }
    if (options->screenshot && !renderer.capture) {
        return cadre_fail(error, "%s: the renderer \"%s\" cannot take a screenshot",
                          options->screenshot, name);
    }
    if (!open_window(display, renderer.window_kind, error)) {
        return false;
    }
    cadre_render_target target = {
        .size = sizeof target,
        .window = display->window,
        .best_quality = display->only_captures,
        .no_vsync = options->no_vsync,
        .device = options->gpu,
    };
    if (!renderer.start(renderer.self, &target, error)) {
        return false;
    }
    const cadre_host *host = cadre_registry_host(cadre_game_registry(display->game));
    const char *plugin = host->spell(host, host->intern(host, module->library.plugin.name));
    display->renderer = renderer;
    display->renderer_plugin = plugin;
    display->frames_drawn = 0;
    display->view.use_renderer(display->view.self, &renderer);
    return plugin || cadre_fail(error, "out of memory");
}

const char *display_renderer_name(const play_display *display) {
    const char *plugin = display->renderer_plugin;
    size_t prefix = strlen(RENDERER_PREFIX);
    return strncmp(plugin, RENDERER_PREFIX, prefix) == 0 ? plugin + prefix : plugin;
}

cadre_renderer_info display_describe_renderer(const play_display *display) {
    cadre_renderer_info info = {.size = sizeof info};
    display->renderer.describe(display->renderer.self, &info);
    return info;
}

void display_close(play_display *display) {
    stop_renderer(display);
    if (display->window) {
        display->platform.close_window(display->platform.self);
    }
    display->window = NULL;
}

// Frames

static bool draws_frames(const play_display *display) {
    return !display->only_captures && display_is_visible(display);
}

bool display_wait(const play_display *display, uint64_t timeout_ns) {
    if (!draws_frames(display)) {
        return true;
    }
    const cadre_platform *platform = display_platform(display);
    if (platform && platform->wait) {
        uint64_t began = cadre_time_ns();
        if (!platform->wait(platform->self, timeout_ns)) {
            return false;
        }
        uint64_t waited = cadre_time_ns() - began;
        timeout_ns = waited < timeout_ns ? timeout_ns - waited : 0;
    }
    return !display->renderer.wait || display->renderer.wait(display->renderer.self, timeout_ns);
}

bool display_compose(play_display *display, const cadre_frame_request *request,
                     cadre_error *error) {
    open_span(display->game, "compose");
    display->frame = display->view.compose(display->view.self, request, error);
    close_span(display->game);
    return display->frame != NULL;
}

bool display_draw(play_display *display, cadre_error *error) {
    if (!draws_frames(display)) {
        return true;
    }
    const cadre_platform *platform = display_platform(display);
    if (platform && platform->expect_frame) {
        platform->expect_frame(platform->self);
    }
    open_span(display->game, "draw");
    bool drawn = display->renderer.draw(display->renderer.self, display->frame, error);
    close_span(display->game);
    if (!drawn) {
        return false;
    }
    display->frames_drawn++;
    cadre_profile *profile = display->options->profile;
    uint64_t gpu_ns = profile ? display_describe_renderer(display).gpu_ns : 0;
    if (gpu_ns) {
        cadre_profile_time(profile, "GPU", gpu_ns);
    }
    return true;
}

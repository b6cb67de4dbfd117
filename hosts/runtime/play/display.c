// The display: starts a renderer, opens the window that it needs, and gives it the
// frames that the view composes.
#include "session.h"

#include <game/bytes.h>
#include <game/spelling.h>
#include <os/output_file.h>

#include <stb_image_write.h>

#define RENDERER_PREFIX "render_"
#define DEFAULT_PLATFORM "platform_sdl"

/// Loads a plugin for one of its interfaces.
static const cadre_module *load_provider(cadre_game *game, const char *plugin,
                                         const char *interface, void *table, uint32_t size,
                                         cadre_error *error) {
    const cadre_module *module = cadre_game_load_plugin(game, plugin, error);
    if (module && !cadre_module_find(module, interface, table, size)) {
        cadre_fail(error, "%s does not provide %s", plugin, interface);
        return NULL;
    }
    return module;
}

const cadre_module *display_load_renderer(cadre_game *game, const char *name,
                                          cadre_renderer *renderer, cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    char plugin[32];
    for (const char *const *ours = CADRE_NAMES("vulkan", "gl", "null"); *ours; ours++) {
        if (strcmp(name, *ours) == 0) {
            snprintf(plugin, sizeof plugin, RENDERER_PREFIX "%s", name);
            return load_provider(game, plugin, CADRE_RENDERER, renderer, sizeof *renderer, error);
        }
        cadre_spelling_consider(&spelling, *ours);
    }
    const cadre_module *module =
        load_provider(game, name, CADRE_RENDERER, renderer, sizeof *renderer, error);
    if (!module && *cadre_spelling_hint(&spelling)) {
        cadre_fail(error, "unknown renderer \"%s\"%s", name, cadre_spelling_hint(&spelling));
    }
    return module;
}

static void take_last_visible_size(play_display *display) {
    if (!display_is_visible(display)) {
        display->width = display->visible_width;
        display->height = display->visible_height;
        display->frame = NULL;
    }
}

static bool open_window(cadre_play *play, uint32_t kind, cadre_error *error) {
    play_display *display = &play->display;
    if (play->options.headless || (display->window && display->window_kind == kind)) {
        return true;
    }
    const char *plugin = cadre_game_provider(play->game, CADRE_PLATFORM);
    if (!load_provider(play->game, plugin ? plugin : DEFAULT_PLATFORM, CADRE_PLATFORM,
                       &display->platform, sizeof display->platform, error)) {
        return false;
    }
    take_last_visible_size(display);
    cadre_window_desc desc = {sizeof desc, kind, display->width, display->height,
                              play->options.title};
    display->window = display->platform.open_window(display->platform.self, &desc, error);
    if (!display->window) {
        return cadre_fail(error, "%s; --headless plays without a window", error->message);
    }
    display->window_kind = kind;
    if (display->fullscreen) {
        display->platform.set_fullscreen(display->platform.self, true);
    }
    play->mouse_captured = play->menus.accepts_text = false;
    devices_release(&play->live);
    display_measure(display);
    return true;
}

static void stop_renderer(play_display *display) {
    if (display->renderer.stop) {
        display->view.use_renderer(display->view.self, NULL);
        display->renderer.stop(display->renderer.self);
    }
    display->renderer = (cadre_renderer){0};
    display->frame = NULL;
}

bool cadre_play_use_renderer(cadre_play *play, const char *name, cadre_error *error) {
    play_display *display = &play->display;
    stop_renderer(display);
    if (!name) {
        return true;
    }
    cadre_renderer renderer;
    const cadre_module *module = display_load_renderer(play->game, name, &renderer, error);
    if (!module) {
        return false;
    }
    if (play->options.screenshot && !renderer.capture) {
        return cadre_fail(error, "%s: the renderer \"%s\" cannot take a screenshot",
                          play->options.screenshot, name);
    }
    if (!open_window(play, renderer.window_kind, error)) {
        return false;
    }
    cadre_render_target target = {
        .size = sizeof target, .window = display->window, .best_quality = display->only_captures};
    if (!renderer.start(renderer.self, &target, error)) {
        return false;
    }
    const char *plugin = module->library.plugin.name;
    bool prefixed = strncmp(plugin, RENDERER_PREFIX, strlen(RENDERER_PREFIX)) == 0;
    snprintf(display->renderer_name, sizeof display->renderer_name, "%s",
             plugin + (prefixed ? strlen(RENDERER_PREFIX) : 0));
    display->renderer_plugin =
        play->host->spell(play->host, play->host->intern(play->host, plugin));
    display->renderer = renderer;
    display->view.use_renderer(display->view.self, &renderer);
    return true;
}

bool display_find_view(cadre_play *play, cadre_error *error) {
    play_display *display = &play->display;
    display->frame = NULL;
    if (!cadre_registry_find(cadre_game_registry(play->game), CADRE_VIEW, &display->view,
                             sizeof display->view)) {
        return cadre_fail(error, "%s: no plugin provides " CADRE_VIEW, cadre_game_file(play->game));
    }
    if (display->renderer.stop) {
        display->view.use_renderer(display->view.self, &display->renderer);
    }
    return true;
}

bool display_open(cadre_play *play, cadre_error *error) {
    return display_find_view(play, error) && renderer_choose(play, error);
}

void display_close(cadre_play *play) {
    play_display *display = &play->display;
    // A reload that failed may have left the view closed, or open anew.
    if (!cadre_registry_find(cadre_game_registry(play->game), CADRE_VIEW, &display->view,
                             sizeof display->view) &&
        display->renderer.stop) {
        display->renderer.stop(display->renderer.self);
    } else {
        stop_renderer(display);
    }
    if (display->window) {
        display->platform.close_window(display->platform.self);
    }
}

void display_measure(play_display *display) {
    cadre_window_state state = {.size = sizeof state};
    display->platform.describe_window(display->platform.self, &state);
    if (display_is_visible(display)) {
        display->visible_width = display->width;
        display->visible_height = display->height;
    }
    display->width = state.width;
    display->height = state.height;
    display->refresh_rate = state.refresh_rate;
}

bool display_compose(cadre_play *play, float dt, cadre_error *error) {
    uint32_t players = play->options.players;
    menus_begin_frame(play);
    cadre_input inputs[CADRE_MAX_GAME_VIEWS];
    cadre_game_view_desc views[CADRE_MAX_GAME_VIEWS] = {{.size = sizeof *views,
                                                         .player = CADRE_NO_PLAYER,
                                                         .pointer = &play->menus.views[0].pointer}};
    const cadre_game_view_desc *list[CADRE_MAX_GAME_VIEWS] = {views};
    for (uint32_t i = 0; i < players; i++) {
        inputs[i] = players_peek(play, i);
        views[i] = (cadre_game_view_desc){
            .size = sizeof *views,
            .player = play->first_player + i,
            .input = ANY_DRIVER(play, no_live_input) ? NULL : &inputs[i],
            .bindings = play->bindings,
            .has_pad = play->live.players[i].pad != 0,
            .pointer = &play->menus.views[i].pointer,
            .command_room = menus_command_room(play, i),
        };
        list[i] = &views[i];
    }
    views[0].camera = play->free_camera.flying ? &play->free_camera.camera
                      : play->has_camera       ? &play->camera
                                               : NULL;
    play_display *display = &play->display;
    cadre_frame_request request = {
        .size = sizeof request,
        .width = display->width,
        .height = display->height,
        .options = play->options.view_options,
        .blend = cadre_clock_blend(&play->clock),
        .dt = dt,
        .view_count = players > 0 ? players : 1,
        .views = list,
        .session = &play->menus.session,
    };
    overlay_fill(play, &request);
    play_span(play, "compose");
    display->frame = display->view.compose(display->view.self, &request, error);
    play_span(play, NULL);
    menus_end_frame(play);
    return display->frame != NULL;
}

static void record_device_time(const cadre_play *play) {
    const cadre_renderer *renderer = &play->display.renderer;
    cadre_renderer_info info = {.size = sizeof info};
    renderer->describe(renderer->self, &info);
    if (info.gpu_ns) {
        cadre_profile_time(play->options.profile, "GPU", info.gpu_ns);
    }
}

bool display_draw(cadre_play *play, cadre_error *error) {
    play_display *display = &play->display;
    if (display->only_captures || !display_is_visible(display)) {
        return true;
    }
    play_span(play, "draw");
    bool drawn = display->renderer.draw(display->renderer.self, display->frame, error);
    play_span(play, NULL);
    if (play->options.profile) {
        record_device_time(play);
    }
    return drawn;
}

static void append(void *png, void *bytes, int count) {
    cadre_put(png, bytes, (size_t)count);
}

static bool write_png(const char *path, const uint8_t *pixels, uint32_t width, uint32_t height,
                      cadre_error *error) {
    cadre_bytes png = {0};
    bool encoded = stbi_write_png_to_func(append, &png, (int)width, (int)height, 4, pixels, 0);
    bool written = encoded && !png.failed ? cadre_output_replace(path, png.data, png.size, error)
                                          : cadre_fail(error, "%s: out of memory", path);
    cadre_bytes_free(&png);
    return written;
}

bool display_screenshot(cadre_play *play, const char *path, cadre_error *error) {
    play_display *display = &play->display;
    take_last_visible_size(display);
    if (!display->frame && !display_compose(play, 0, error)) {
        return false;
    }
    const cadre_frame *frame = display->frame;
    uint8_t *pixels = cadre_allocate(play->host, (uint64_t)frame->width * frame->height, 4);
    if (!pixels) {
        return cadre_fail(error, "%s: out of memory", path);
    }
    bool written = display->renderer.capture(display->renderer.self, frame, pixels, error) &&
                   write_png(path, pixels, frame->width, frame->height, error);
    cadre_free(play->host, pixels);
    return written;
}

// The display: a renderer, the window that it needs, and the view that composes its frames.
#pragma once

#include <cadre/platform.h>
#include <game/play.h>

/// Set the first four members, and zero the rest.
typedef struct play_display {
    cadre_game *game;
    const cadre_play_options *options;
    uint32_t width, height; ///< 0 while the window is minimised.

    cadre_view view;
    const cadre_frame *frame; ///< The last that was composed. Set it to null before a sync.

    cadre_platform platform;
    const cadre_window *window; ///< Null if headless.
    uint32_t window_kind;
    uint32_t windows_opened;
    uint32_t last_visible_width, last_visible_height;
    float refresh_rate;
    bool is_fullscreen;

    cadre_renderer renderer;     ///< All zero while none is started.
    const char *renderer_plugin; ///< Lasts as long as the game.
    bool only_captures;    ///< The renderer is here for the screenshot, and draws no other frame.
    uint64_t frames_drawn; ///< Since it started.
} play_display;

static inline bool display_is_visible(const play_display *display) {
    return display->width > 0 && display->height > 0;
}

/// Null if there is no window.
static inline const cadre_platform *display_platform(const play_display *display) {
    return display->window ? &display->platform : NULL;
}

/// Call it first, and again whenever plugins were reopened.
bool display_find_view(play_display *display, cadre_error *error);

/// As cadre_play_use_renderer.
bool display_use_renderer(play_display *display, const char *name, cadre_error *error);

/// What the user calls the last renderer that started, such as "vulkan".
const char *display_renderer_name(const play_display *display);
cadre_renderer_info display_describe_renderer(const play_display *display);

/// Stops the renderer and closes the window. display_use_renderer opens another.
void display_close(play_display *display);

/// Asks the window for its size and refresh rate.
void display_measure(play_display *display);

/// Gives a minimised window the size that it had, so that there is a picture to take.
void display_take_last_visible_size(play_display *display);

void display_toggle_fullscreen(play_display *display);

/// True once a frame can be drawn without blocking.
bool display_wait(const play_display *display, uint64_t timeout_ns);

bool display_compose(play_display *display, const cadre_frame_request *request, cadre_error *error);
bool display_draw(play_display *display, cadre_error *error);

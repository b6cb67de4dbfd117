// What the files of the frame loop share.
#pragma once

#include "devices.h"
#include "pointers.h"
#include "script.h"

#include <game/driver.h>

#define GRAPH_FRAMES 180
#define WAITING_COMMANDS 32

/// What one frame did.
typedef struct frame_work {
    uint32_t updates, thinks;
    uint64_t busy_ns;    ///< Real time spent on anything but waiting.
    uint64_t elapsed_ns; ///< Since the frame before.
} frame_work;

/// The window, the renderer and the view that feeds it.
typedef struct play_display {
    cadre_view view;
    cadre_platform platform;
    const cadre_window *window; ///< Null if headless.
    uint32_t window_kind;
    cadre_renderer renderer; ///< All zero while none is started.
    char renderer_name[64];
    const char *renderer_plugin; ///< The registry's own copy of the name.
    bool only_captures;    ///< The renderer is here for the screenshot, and draws no other frame.
    bool has_own_renderer; ///< The one that was named is neither Vulkan nor OpenGL.
    bool swap_wanted;      ///< Before the next frame.
    bool fullscreen;
    uint32_t width, height;                 ///< 0 while the window is minimised.
    uint32_t visible_width, visible_height; ///< What they were before that.
    float refresh_rate;
    const cadre_frame *frame; ///< Null once a sync has made it invalid.
} play_display;

typedef struct free_camera {
    bool flying;
    cadre_camera camera;
    float yaw, pitch;
    float speed; ///< Metres a second.
    bool held[CADRE_MOUSE_LEFT];
} free_camera;

typedef struct traced_name {
    uint32_t generation;
    cadre_name name;
} traced_name;

typedef struct play_trace {
    FILE *file;
    traced_name *names; ///< By entity index.
    uint32_t name_count;
} play_trace;

typedef struct play_overlay {
    frame_work recent[GRAPH_FRAMES]; ///< A ring, indexed by the frame's number.
    cadre_view_counters counted;     ///< As they were when `statistics` was written.
    uint64_t counted_frames, counted_ticks;
    uint64_t age_ns; ///< Of `statistics`.
    char statistics[1024];
    char text[8192];
    char notice[1024];
    bool notice_warns;
    double notice_seconds; ///< Left to show it.
    cadre_quad quads[GRAPH_FRAMES + 1];
} play_overlay;

typedef struct view_menus {
    pointer_queue queue;
    cadre_pointer_input pointer; ///< This frame's.
    cadre_view_wishes wishes;    ///< The last frame's.
    cadre_command commands[WAITING_COMMANDS];
    uint32_t command_count;
} view_menus;

typedef struct play_menus {
    view_menus views[CADRE_MAX_GAME_VIEWS];
    cadre_session session;
    bool wants_pause; ///< View code has asked for it in this frame.
    bool holds_pause, was_paused;
    bool accepts_text;
} play_menus;

struct cadre_play {
    cadre_game *game;
    const cadre_host *host;
    cadre_play_options options;
    cadre_driver plain;
    cadre_driver *drivers; ///< The topmost.

    cadre_clock clock;
    uint64_t updates_left;
    bool ended;
    bool ahead;         ///< The next update has run already, and its sync waits for its boundary.
    uint32_t sync_kind; ///< Of the next sync.
    frame_work work;    ///< Of this frame.
    uint64_t frames;
    uint64_t early_updates, early_thinks; ///< Done while waiting for the display.
    uint64_t frame_start_ns, next_frame_ns;
    double virtual_remainder;

    uint32_t first_player;
    devices live;
    const char *bindings[CADRE_MAX_ACTIONS]; ///< As they are written, for HUDs to show.
    input_script script;
    bool mouse_captured;
    bool mouse_freed; ///< By the user, who has not clicked since.

    play_menus menus;

    play_display display;
    bool has_camera;
    cadre_camera camera;
    free_camera free_camera;
    play_overlay overlay;
    play_trace trace;
};

static inline cadre_world *play_world(const cadre_play *play) {
    return cadre_game_world(play->game);
}

static inline bool display_is_visible(const play_display *display) {
    return display->width > 0 && display->height > 0;
}

/// Whether any driver has set one of its flags.
#define ANY_DRIVER(play, flag) any_driver(play, offsetof(cadre_driver, flag))

static inline bool any_driver(const cadre_play *play, size_t flag_offset) {
    for (const cadre_driver *driver = play->drivers; driver; driver = driver->below) {
        if (*(const bool *)((const char *)driver + flag_offset)) {
            return true;
        }
    }
    return false;
}

/// Opens a span on the profile's timeline, or with null closes the last.
static inline void play_span(const cadre_play *play, const char *span) {
    play->host->profile(play->host, span);
}

// loop.c
bool loop_sync(cadre_play *play, cadre_error *error);

// players.c
bool players_bind(cadre_play *play, cadre_error *error);
void players_continue_from_world(cadre_play *play);
void players_poll(cadre_play *play);
cadre_input players_peek(const cadre_play *play, uint32_t local_player);
void players_take_inputs(cadre_play *play, cadre_input inputs[CADRE_MAX_PLAYERS]);

// menus.c
bool menus_is_typing(const cadre_play *play, const cadre_device_event *event);
void menus_hear(cadre_play *play, const cadre_device_event *event);
bool menus_keep_from_game(cadre_play *play, const cadre_device_event *event);
void menus_begin_frame(cadre_play *play);
void menus_end_frame(cadre_play *play);
uint32_t menus_command_room(const cadre_play *play, uint32_t local_player);
void menus_give_commands(cadre_play *play, uint32_t local_player, cadre_input *input);

// display.c
const cadre_module *display_load_renderer(cadre_game *game, const char *name,
                                          cadre_renderer *renderer, cadre_error *error);
bool display_open(cadre_play *play, cadre_error *error);
bool display_find_view(cadre_play *play, cadre_error *error);
void display_measure(play_display *display);
bool display_compose(cadre_play *play, float dt, cadre_error *error);
bool display_draw(cadre_play *play, cadre_error *error);
bool display_screenshot(cadre_play *play, const char *path, cadre_error *error);
void display_close(cadre_play *play);

// renderer_choice.c
bool renderer_choose(cadre_play *play, cadre_error *error);

/// Moves on to the next that works, which may be the same one again.
bool renderer_swap(cadre_play *play, cadre_error *error);

// host_keys.c
bool host_keys_hear(cadre_play *play, const cadre_device_event *event);
void host_keys_list(char *text, size_t capacity);

// free_camera.c
void free_camera_toggle(cadre_play *play);
bool free_camera_hear(cadre_play *play, const cadre_device_event *event);
void free_camera_fly(free_camera *flyer, double seconds);

// overlay.c
void overlay_record_frame(cadre_play *play);
void overlay_fill(cadre_play *play, cadre_frame_request *request);

// trace.c
bool trace_write_frame(cadre_play *play, cadre_error *error);

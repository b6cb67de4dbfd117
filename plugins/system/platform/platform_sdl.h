// What the files of the SDL platform share.
#pragma once

#include "wayland.h"

#include <cadre/host.h>
#include <cadre/platform.h>

#include <SDL.h>

#define MAX_PADS 16

typedef struct sdl_pad {
    SDL_GameController *controller; ///< Null for a free entry.
    SDL_JoystickID instance;
    uint64_t identity;
} sdl_pad;

/// Where the next window opens. The size is in SDL's coordinates, and never the full screen's.
typedef struct sdl_place {
    int display, width, height;
} sdl_place;

typedef struct sdl_platform {
    const cadre_host *host;
    bool video_started, pads_started;
    SDL_Window *window;
    sdl_place place; ///< Zero before the first window.
    SDL_GLContext gl;
    cadre_window native;
    wayland_frames frames;
    bool is_lost; ///< The display or the window has gone. SDL might hang if it were asked about it.
    bool has_told_of_loss;
    char key_names[CADRE_KEY_SLASH + 1][8];
    sdl_pad pads[MAX_PADS];
    // One of SDL's events may be several of ours.
    float pending_rise;      ///< The second half of a mouse movement.
    int32_t pending_notches; ///< Of the wheel; upwards is positive.
    bool wheel_is_down;
    cadre_vec2 cursor;
} sdl_platform;

const cadre_window *sdl_open_window(void *self, const cadre_window_desc *desc, cadre_error *error);
void sdl_close_window(void *self);
void sdl_set_fullscreen(void *self, bool fullscreen);
void sdl_describe_window(void *self, cadre_window_state *state);

/// Pixels to one of SDL's window coordinates; more than 1 on a dense display.
float sdl_pixel_density(const sdl_platform *platform);

const char *sdl_name_key(void *self, uint32_t key);

bool sdl_next_event(void *self, cadre_device_event *event);
void sdl_close_pads(sdl_platform *platform);

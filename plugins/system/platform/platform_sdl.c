// The platform over SDL 2. SDL starts with the first window, so loading this needs no display.
#include "platform_sdl.h"

#include <cadre/plugin.h>

static void capture_mouse(void *self, bool captured) {
    (void)self;
    SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
}

static void accept_text(void *self, bool accepted) {
    (void)self;
    if (accepted) {
        SDL_StartTextInput();
    } else {
        SDL_StopTextInput();
    }
}

static void close_platform(void *self) {
    sdl_platform *platform = self;
    sdl_close_window(platform);
    sdl_close_pads(platform);
    if (platform->pads_started) {
        SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    }
    if (platform->video_started) {
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    }
    // The program that embeds the engine may be using SDL too.
    if (!SDL_WasInit(0)) {
        SDL_Quit();
    }
}

static const cadre_platform table = {
    .size = sizeof table,
    .open_window = sdl_open_window,
    .close_window = sdl_close_window,
    .describe_window = sdl_describe_window,
    .next_event = sdl_next_event,
    .capture_mouse = capture_mouse,
    .set_fullscreen = sdl_set_fullscreen,
    .accept_text = accept_text,
};

CADRE_PLUGIN("platform_sdl", "1.0.0", .context_size = sizeof(sdl_platform),
             .provides = CADRE_PROVIDES({CADRE_PLATFORM, &table}), .close = close_platform)

// The platform over SDL 2. SDL starts with the first window, so loading this needs no display.
#include "platform_sdl.h"

#include <cadre/plugin.h>
#include <os/shared_object.h>

static void capture_mouse(void *self, bool captured) {
    const sdl_platform *platform = self;
    if (!platform->is_lost) {
        SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
    }
}

static void accept_text(void *self, bool accepted) {
    const sdl_platform *platform = self;
    if (platform->is_lost) {
        return;
    }
    if (accepted) {
        SDL_StartTextInput();
    } else {
        SDL_StopTextInput();
    }
}

static void expect_frame(void *self) {
    sdl_platform *platform = self;
    wayland_frames_ask(&platform->frames);
}

static bool wait_for_desktop(void *self, uint64_t timeout_ns) {
    sdl_platform *platform = self;
    return !platform->is_lost && wayland_frames_wait(&platform->frames, timeout_ns);
}

static bool open_platform(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    sdl_platform *platform = self;
    platform->host = host;
    return true;
}

static void close_platform(void *self) {
    sdl_platform *platform = self;
    sdl_close_window(platform);
    sdl_close_pads(platform);
    if (platform->is_lost) {
        cadre_shared_object_keep("libSDL2-2.0.so.0"); // It cannot be shut down any more.
        return;
    }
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
    .name_key = sdl_name_key,
    .expect_frame = expect_frame,
    .wait = wait_for_desktop,
};

CADRE_PLUGIN("platform_sdl", "1.0.0", .context_size = sizeof(sdl_platform),
             .provides = CADRE_PROVIDES({CADRE_PLATFORM, &table}), .open = open_platform,
             .close = close_platform)

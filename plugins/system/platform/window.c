// The window, and the native handles that a renderer needs of it.
#include "platform_sdl.h"

#include <cadre/drivers.h>

#include <SDL_syswm.h>

static bool is_set(const char *variable) {
    const char *value = SDL_getenv(variable);
    return value && *value;
}

static bool start_video(sdl_platform *platform, cadre_error *error) {
    bool driver_named = is_set("SDL_VIDEODRIVER");
    if (!driver_named && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
        return cadre_fail(error, "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set");
    }
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, "0");
    // Left to itself, SDL falls back to a driver whose windows nobody can see.
    SDL_SetHintWithPriority("SDL_VIDEODRIVER", is_set("DISPLAY") ? "x11,wayland" : "wayland",
                            SDL_HINT_DEFAULT);
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
        return cadre_fail(error, "the display cannot be opened: %s", SDL_GetError());
    }
    platform->video_started = true;
    // A game is still playable where pads cannot be read.
    platform->pads_started = SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0;
    return true;
}

static void swap_buffers(void *self) {
    sdl_platform *platform = self;
    SDL_GL_SwapWindow(platform->window);
}

static cadre_window native_handles(sdl_platform *platform) {
    cadre_window native = {.size = sizeof native, .platform = platform, .swap = swap_buffers};
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    if (!SDL_GetWindowWMInfo(platform->window, &info)) {
        return native;
    }
#ifdef SDL_VIDEO_DRIVER_X11
    if (info.subsystem == SDL_SYSWM_X11) {
        native.system = CADRE_SYSTEM_X11;
        native.display = info.info.x11.display;
        native.handle = info.info.x11.window;
    }
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
    if (info.subsystem == SDL_SYSWM_WAYLAND) {
        native.system = CADRE_SYSTEM_WAYLAND;
        native.display = info.info.wl.display;
        native.handle = (uintptr_t)info.info.wl.surface;
    }
#endif
    return native;
}

static uint32_t prepare_for(uint32_t kind) {
    if (kind == CADRE_WINDOW_OPENGL) {
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 1);
        SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
        SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
        SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
        SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
        return SDL_WINDOW_OPENGL;
    }
    return kind == CADRE_WINDOW_VULKAN ? SDL_WINDOW_VULKAN : 0;
}

/// Only a context that asks for it hears that its device was lost, and not every driver can tell.
static SDL_GLContext create_context(SDL_Window *window) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION, SDL_GL_CONTEXT_RESET_LOSE_CONTEXT);
    SDL_GLContext context = SDL_GL_CreateContext(window);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION, SDL_GL_CONTEXT_RESET_NO_NOTIFICATION);
    return context ? context : SDL_GL_CreateContext(window);
}

static void remember_place(sdl_platform *platform) {
    sdl_place *place = &platform->place;
    int display = SDL_GetWindowDisplayIndex(platform->window);
    place->display = SDL_max(display, 0);
    if (!(SDL_GetWindowFlags(platform->window) & SDL_WINDOW_FULLSCREEN)) {
        SDL_GetWindowSize(platform->window, &place->width, &place->height);
    }
}

void sdl_set_fullscreen(void *self, bool fullscreen) {
    sdl_platform *platform = self;
    remember_place(platform);
    SDL_SetWindowFullscreen(platform->window, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

const cadre_window *sdl_open_window(void *self, const cadre_window_desc *desc, cadre_error *error) {
    sdl_platform *platform = self;
    if (!platform->video_started && !start_video(platform, error)) {
        return NULL;
    }
    sdl_close_window(platform);
    uint32_t flags = prepare_for(desc->kind) | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    sdl_place place = platform->place.width ? platform->place
                                            : (sdl_place){0, (int)desc->width, (int)desc->height};
    int centre = (int)SDL_WINDOWPOS_CENTERED_DISPLAY((unsigned)place.display);
    platform->window = SDL_CreateWindow(desc->title ? desc->title : "Cadre", centre, centre,
                                        place.width, place.height, flags);
    cadre_keep_drivers_loaded();
    if (!platform->window) {
        cadre_fail(error, "the window cannot be opened: %s", SDL_GetError());
        return NULL;
    }
    if (desc->kind == CADRE_WINDOW_OPENGL) {
        platform->gl = create_context(platform->window);
        if (!platform->gl) {
            cadre_fail(error, "there is no OpenGL 4.1: %s", SDL_GetError());
            sdl_close_window(platform);
            return NULL;
        }
        SDL_GL_SetSwapInterval(1);
    }
    SDL_StopTextInput();
    platform->native = native_handles(platform);
    return &platform->native;
}

void sdl_close_window(void *self) {
    sdl_platform *platform = self;
    if (platform->gl) {
        SDL_GL_DeleteContext(platform->gl);
    }
    if (platform->window) {
        remember_place(platform);
        SDL_SetRelativeMouseMode(SDL_FALSE);
        SDL_DestroyWindow(platform->window);
    }
    platform->gl = NULL;
    platform->window = NULL;
}

static void get_size_in_pixels(const sdl_platform *platform, int *width, int *height) {
#if SDL_VERSION_ATLEAST(2, 26, 0)
    SDL_GetWindowSizeInPixels(platform->window, width, height);
#else
    SDL_GL_GetDrawableSize(platform->window, width, height);
#endif
}

float sdl_pixel_density(const sdl_platform *platform) {
    int pixels = 0;
    int points = 0;
    int height = 0;
    get_size_in_pixels(platform, &pixels, &height);
    SDL_GetWindowSize(platform->window, &points, &height);
    return points > 0 ? (float)pixels / (float)points : 1;
}

void sdl_describe_window(void *self, cadre_window_state *state) {
    sdl_platform *platform = self;
    int width = 0;
    int height = 0;
    if (!(SDL_GetWindowFlags(platform->window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN))) {
        get_size_in_pixels(platform, &width, &height);
    }
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(platform->window), &mode);
    platform->native.refresh_rate = (float)mode.refresh_rate;
    cadre_window_state now = {
        .size = state->size,
        .width = (uint32_t)width,
        .height = (uint32_t)height,
        .refresh_rate = (float)mode.refresh_rate,
        .cursor = platform->cursor,
    };
    SDL_memcpy(state, &now, SDL_min(state->size, sizeof now));
}

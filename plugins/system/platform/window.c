// The window, and the native handles that a renderer needs of it.
#include "platform_sdl.h"
#include "x11.h"

#include <os/graphics_drivers.h>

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
    // Left to itself, SDL prefers X11, whose windows a scaled Wayland desktop blurs. It also falls
    // back to a driver whose windows nobody can see.
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, is_set("WAYLAND_DISPLAY") ? "wayland,x11" : "x11",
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
    if (!platform->is_lost) {
        SDL_GL_SwapWindow(platform->window);
    }
}

static cadre_window native_handles(sdl_platform *platform) {
    cadre_window native = {.size = sizeof native, .platform = platform, .swap = swap_buffers};
    SDL_SysWMinfo info;
    SDL_VERSION(&info.version);
    if (!SDL_GetWindowWMInfo(platform->window, &info)) {
        return native;
    }
    if (info.subsystem == SDL_SYSWM_X11) {
        native.system = CADRE_SYSTEM_X11;
        native.display = info.info.x11.display;
        native.handle = info.info.x11.window;
    }
    if (info.subsystem == SDL_SYSWM_WAYLAND) {
        native.system = CADRE_SYSTEM_WAYLAND;
        native.display = info.info.wl.display;
        native.handle = (uintptr_t)info.info.wl.surface;
    }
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
        SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, 0);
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
    if (platform->is_lost) {
        return;
    }
    remember_place(platform);
    SDL_SetWindowFullscreen(platform->window, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

static void watch_window(sdl_platform *platform, const cadre_window_desc *desc) {
    if (platform->native.system == CADRE_SYSTEM_X11) {
        x11_watch(&platform->native, &platform->is_lost);
    }
    // Nobody may ever present to a plain window, and then the compositor would never answer.
    bool is_paced = !desc->no_vsync && desc->kind != CADRE_WINDOW_PLAIN;
    if (platform->native.system == CADRE_SYSTEM_WAYLAND && is_paced) {
        wayland_frames_start(&platform->frames, &platform->native);
    }
}

const cadre_window *sdl_open_window(void *self, const cadre_window_desc *desc, cadre_error *error) {
    sdl_platform *platform = self;
    if (platform->is_lost) {
        cadre_fail(error, "the display has gone");
        return NULL;
    }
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
        SDL_GL_SetSwapInterval(desc->no_vsync ? 0 : 1);
    }
    SDL_StopTextInput();
    platform->native = native_handles(platform);
    watch_window(platform, desc);
    return &platform->native;
}

void sdl_close_window(void *self) {
    sdl_platform *platform = self;
    wayland_frames_stop(&platform->frames);
    if (platform->gl && !platform->is_lost) {
        SDL_GL_DeleteContext(platform->gl);
    }
    if (platform->window && !platform->is_lost) {
        remember_place(platform);
        SDL_SetRelativeMouseMode(SDL_FALSE);
        SDL_DestroyWindow(platform->window);
    }
    x11_stop_watching();
    platform->native = (cadre_window){0};
    platform->gl = NULL;
    platform->window = NULL;
}

float sdl_pixel_density(const sdl_platform *platform) {
    int pixels = 0;
    int points = 0;
    int height = 0;
    SDL_GetWindowSizeInPixels(platform->window, &pixels, &height);
    SDL_GetWindowSize(platform->window, &points, &height);
    return points > 0 ? (float)pixels / (float)points : 1;
}

void sdl_describe_window(void *self, cadre_window_state *state) {
    sdl_platform *platform = self;
    if (platform->is_lost) {
        *state = (cadre_window_state){.size = sizeof *state};
        return;
    }
    int width = 0;
    int height = 0;
    if (!(SDL_GetWindowFlags(platform->window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN))) {
        SDL_GetWindowSizeInPixels(platform->window, &width, &height);
    }
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(platform->window), &mode);
    platform->native.refresh_rate = (float)mode.refresh_rate;
    *state = (cadre_window_state){
        .size = sizeof *state,
        .width = (uint32_t)width,
        .height = (uint32_t)height,
        .refresh_rate = (float)mode.refresh_rate,
        .cursor = platform->cursor,
    };
}

// How the platform hands a window to a renderer, without either including the other's library.
#pragma once

#include <cadre/base.h>

/// What a renderer needs its window to be.
typedef enum cadre_window_kind {
    CADRE_WINDOW_PLAIN,
    CADRE_WINDOW_VULKAN,
    CADRE_WINDOW_OPENGL, ///< With a core context, current on the tick's thread.
} cadre_window_kind;

typedef enum cadre_window_system {
    CADRE_SYSTEM_OTHER,
    CADRE_SYSTEM_X11,     ///< `display` is a Display *, and `handle` a Window.
    CADRE_SYSTEM_WAYLAND, ///< `display` is a wl_display *, and `handle` a wl_surface *.
} cadre_window_system;

typedef struct cadre_window {
    uint32_t size;
    uint32_t system; ///< A cadre_window_system.
    void *display;
    uint64_t handle;
    void *platform;               ///< For `swap`.
    void (*swap)(void *platform); ///< Shows an OpenGL window's back buffer.
    float refresh_rate;           ///< Of its display, in Hz, kept current; 0 if unknown.
} cadre_window;

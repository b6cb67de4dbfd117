// Asks a Wayland compositor when it wants a frame. It wants none from a window that nobody can see,
// and a renderer that presented one all the same might block until the window is shown again.
#pragma once

#include <cadre/window.h>

/// All zero is not started, and then every frame is wanted.
typedef struct wayland_frames {
    struct wl_display *display;
    struct wl_event_queue *queue;
    struct wl_surface *surface;   ///< A wrapper, whose callbacks go to `queue`.
    struct wl_callback *callback; ///< Null once the compositor has answered.
    uint64_t give_up_ns;
} wayland_frames;

void wayland_frames_start(wayland_frames *frames, const cadre_window *window);
void wayland_frames_stop(wayland_frames *frames);

/// The renderer's next present carries the question to the compositor.
void wayland_frames_ask(wayland_frames *frames);

bool wayland_frames_wait(wayland_frames *frames, uint64_t timeout_ns);

bool wayland_is_disconnected(const cadre_window *window);

#include "wayland.h"

#include <os/descriptor.h>
#include <os/time.h>

#include <wayland-client.h>

/// A draw that presented nothing never gets an answer, so another is allowed after this long.
#define PATIENCE_NS UINT64_C(250000000)

void wayland_frames_start(wayland_frames *frames, const cadre_window *window) {
    frames->display = window->display;
    frames->queue = wl_display_create_queue(frames->display);
    if (frames->queue) {
        frames->surface = wl_proxy_create_wrapper((void *)(uintptr_t)window->handle);
    }
    if (frames->surface) {
        wl_proxy_set_queue((struct wl_proxy *)frames->surface, frames->queue);
    }
}

void wayland_frames_stop(wayland_frames *frames) {
    if (frames->callback) {
        wl_callback_destroy(frames->callback);
    }
    if (frames->surface) {
        wl_proxy_wrapper_destroy(frames->surface);
    }
    if (frames->queue) {
        wl_event_queue_destroy(frames->queue);
    }
    *frames = (wayland_frames){0};
}

static void hear_answer(void *user, struct wl_callback *callback, uint32_t time) {
    (void)time;
    wayland_frames *frames = user;
    wl_callback_destroy(callback);
    frames->callback = NULL;
}

void wayland_frames_ask(wayland_frames *frames) {
    static const struct wl_callback_listener listener = {hear_answer};
    frames->give_up_ns = cadre_time_ns() + PATIENCE_NS;
    if (!frames->surface || frames->callback) {
        return;
    }
    frames->callback = wl_surface_frame(frames->surface);
    if (frames->callback) {
        wl_callback_add_listener(frames->callback, &listener, frames);
    }
}

/// False if the connection has failed.
static bool read_answers(wayland_frames *frames, uint64_t timeout_ns) {
    struct wl_display *display = frames->display;
    if (wl_display_prepare_read_queue(display, frames->queue) == 0) {
        wl_display_flush(display);
        if (cadre_wait_until_readable(wl_display_get_fd(display), timeout_ns)) {
            wl_display_read_events(display);
        } else {
            wl_display_cancel_read(display);
        }
    }
    return wl_display_dispatch_queue_pending(display, frames->queue) >= 0;
}

bool wayland_frames_wait(wayland_frames *frames, uint64_t timeout_ns) {
    uint64_t now = cadre_time_ns();
    uint64_t end = now + (timeout_ns < PATIENCE_NS ? timeout_ns : PATIENCE_NS);
    while (frames->callback && now < frames->give_up_ns) {
        if (!read_answers(frames, end - now)) {
            return false;
        }
        now = cadre_time_ns();
        if (now >= end) {
            return !frames->callback || now >= frames->give_up_ns;
        }
    }
    return true;
}

bool wayland_is_disconnected(const cadre_window *window) {
    return wl_display_get_error(window->display) != 0;
}

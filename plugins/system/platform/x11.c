#include "x11.h"

#include <SDL_syswm.h>
#include <X11/Xlib.h>

static struct {
    Display *display; ///< Null unless a window is watched.
    Window window;
    bool *is_lost;
    XErrorHandler earlier_error_handler;
    XIOErrorHandler earlier_disconnection_handler;
} watched;

/// Xlib's own handler would exit on any error. One that matters also fails the call that caused it.
static int hear_error(Display *display, XErrorEvent *error) {
    bool is_gone = error->error_code == BadWindow || error->error_code == BadDrawable;
    if (display == watched.display && error->resourceid == watched.window && is_gone) {
        *watched.is_lost = true;
    }
    return 0;
}

static int hear_disconnection(Display *display) {
    (void)display;
    *watched.is_lost = true;
    return 0;
}

static void go_on_without_server(Display *display, void *user) {
    (void)display, (void)user;
}

void x11_watch(const cadre_window *window, bool *is_lost) {
    watched.display = window->display;
    watched.window = (Window)window->handle;
    watched.is_lost = is_lost;
    watched.earlier_error_handler = XSetErrorHandler(hear_error);
    watched.earlier_disconnection_handler = XSetIOErrorHandler(hear_disconnection);
    XSetIOErrorExitHandler(watched.display, go_on_without_server, NULL);
    SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
}

void x11_stop_watching(void) {
    if (!watched.display) {
        return;
    }
    XSetErrorHandler(watched.earlier_error_handler);
    XSetIOErrorHandler(watched.earlier_disconnection_handler);
    XSetIOErrorExitHandler(watched.display, NULL, NULL);
    watched.display = NULL;
}

void x11_hear(const SDL_SysWMmsg *message) {
    if (!watched.display || message->subsystem != SDL_SYSWM_X11) {
        return;
    }
    const XEvent *event = &message->msg.x11.event;
    if (event->type == DestroyNotify && event->xdestroywindow.window == watched.window) {
        *watched.is_lost = true;
    }
}

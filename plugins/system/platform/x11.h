// Keeps Xlib from ending the program when its server goes away, or when another client destroys the
// window. Xlib's handlers are global, so one window at a time is watched.
#pragma once

#include <cadre/window.h>

#include <SDL.h>

/// Sets `*is_lost` when either happens, perhaps inside a renderer's call.
void x11_watch(const cadre_window *window, bool *is_lost);
void x11_stop_watching(void);

/// Give it each SDL_SYSWMEVENT.
void x11_hear(const SDL_SysWMmsg *message);

// Routes each of the platform's events to whoever wants it, and decides when the mouse is captured.
#pragma once

#include "host_keys.h"
#include "menus.h"

typedef struct event_router {
    play_display *display;
    const cadre_clock *clock;
    const driver_stack *drivers;
    host_keys *keys;
    play_menus *menus;
    local_players *players;

    uint32_t windows_seen;
    bool window_was_closed;
    bool mouse_is_captured;
    bool mouse_was_freed; ///< By the user, who has not clicked since.
    bool accepts_text;
    bool menu_is_open;
} event_router;

/// Takes all the events that are waiting. It does nothing without a window.
void events_poll(event_router *router);

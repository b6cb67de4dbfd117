// The host's side of a game's menus: the game views' pointers, which events their widgets keep from
// the game, the commands that they issue, and their requests through <cadre/session.h>.
#pragma once

#include "driver_stack.h"
#include "players.h"
#include "pointers.h"

typedef struct view_menus {
    pointer_queue queue;
    cadre_pointer_input pointer; ///< This frame's.
    cadre_view_wishes wishes;    ///< The last frame's.
} view_menus;

typedef struct play_menus {
    const driver_stack *drivers;
    local_players *players;
    const cadre_view *view;
    cadre_clock *clock;

    view_menus views[CADRE_MAX_GAME_VIEWS];
    cadre_session session;
    bool wants_quit;
    bool wants_pause; ///< View code has asked for it in this frame.
    bool holds_pause;
    bool was_paused; ///< Before view code asked.
} play_menus;

/// Whether the event is a key that a text field has taken.
bool menus_is_typing(const play_menus *menus, const cadre_device_event *event);

/// `view` is the game view whose devices made the event.
void menus_hear(play_menus *menus, uint32_t view, const cadre_device_event *event);

/// Whether the event is a click on one of that game view's widgets.
bool menus_take_click(const play_menus *menus, uint32_t view, const cadre_device_event *event);

/// What stands between a player's devices and their Controller now.
input_gate menus_gate(const play_menus *menus, uint32_t view);

/// Call these around the composing of a frame.
void menus_begin_frame(play_menus *menus, float seconds);
void menus_end_frame(play_menus *menus);

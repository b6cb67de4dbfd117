// Live input: which player has which device, and what of it reaches the game and view code.
//
// View code hears a player's controls all the time. The Controller hears them through a gate, which
// a pause or a menu closes. When the gate opens, the Controller catches up with what is held then,
// and with nothing that happened meanwhile.
#pragma once

#include "actions.h"

#include <cadre/view.h>

typedef enum input_gate {
    GATE_OPEN,
    GATE_PAUSE,      ///< The player or a driver has stopped time.
    GATE_MENU_PAUSE, ///< View code has.
    GATE_MODAL,      ///< Time may run on, with a Controller that is at rest.
} input_gate;

typedef struct live_player {
    live_actions for_view, for_game;
    input_gate gate;

    /// The number of the frame in which each last went down behind the closed gate, or 0.
    uint64_t pressed_in[CADRE_CONTROL_COUNT];
    /// Those that have worked a menu, and that the game does not get until they are pressed again.
    bool is_spent[CADRE_CONTROL_COUNT];

    uint32_t pad; ///< 0 while it has none.
    bool has_had_pad;
    uint64_t pad_identity; ///< Of the last that it had.
} live_player;

/// Zero it, and set the first two members.
typedef struct devices {
    action_table table;
    uint32_t player_count;
    uint64_t frames; ///< That have ended.
    live_player players[CADRE_MAX_GAME_VIEWS];
} devices;

/// The player whose device made an event, or CADRE_NO_PLAYER. A spare pad may get its player here.
uint32_t devices_assign(devices *live, const cadre_device_event *event);

void devices_hear(devices *live, const cadre_device_event *event);

/// Lets go of every key and mouse button.
void devices_release_keyboard(devices *live);

void devices_set_gate(devices *live, uint32_t player, input_gate gate);

/// Turns the angles by the sticks and keys that are held.
void devices_pass_time(devices *live, double seconds);

/// A player's actions as view code gets them in this frame.
cadre_input devices_show(const devices *live, uint32_t player);
void devices_end_frame(devices *live);

/// A player's actions for the next tick. What counts for one tick only then starts again.
cadre_input devices_take(devices *live, uint32_t player);

// Live input: what the keyboard, mouse and pads have done, as each local player's actions.
#pragma once

#include "bindings.h"

#include <cadre/math.h>
#include <cadre/view.h>

#define RADIANS_PER_COUNT 0.0025
#define STICK_DEAD_ZONE 0.2f

/// Rises from 0 at the dead zone's edge, so that small movements remain possible.
static inline float past_dead_zone(float amount, float dead_zone) {
    return cadre_clamp((amount - dead_zone) / (1 - dead_zone), 0, 1);
}

typedef struct live_action {
    bool down;
    uint8_t presses;
    float tap;    ///< Where a key has put an axis since the last tick, even if it is up again.
    double moved; ///< An angle in radians, or how far the mouse has pushed an axis in this tick.
} live_action;

typedef struct live_player {
    float controls[CADRE_CONTROL_COUNT];
    live_action actions[CADRE_MAX_ACTIONS];
    uint32_t pad; ///< 0 while it has none.
    bool has_had_pad;
    uint64_t pad_identity; ///< Of the last that it had.
} live_player;

/// Zero it, and set the first two members.
typedef struct devices {
    action_table table;
    uint32_t player_count;
    live_player players[CADRE_MAX_GAME_VIEWS];
} devices;

void devices_hear(devices *live, const cadre_device_event *event);

/// Lets go of every control. Angles stay where they are.
void devices_release(devices *live);
void devices_release_player(devices *live, uint32_t player);

/// Turns the angles by the sticks and keys that are held.
void devices_pass_time(devices *live, double seconds);

/// A player's actions as they are now.
cadre_input devices_read(const devices *live, uint32_t player);

/// While paused no tick comes to end a tap, and view code would see its axis pushed for ever.
void devices_forget_taps(devices *live);

/// A tick has taken the input, so what counts for one tick only starts again.
void devices_end_tick(devices *live);

// Turns one player's controls into actions. It works at every event, not at every tick, so that no
// tap is lost.
#pragma once

#include "bindings.h"

#define RADIANS_PER_COUNT 0.0025

typedef struct live_action {
    bool down;
    uint8_t presses;
    float tap;    ///< Where a key has put an axis lately, even if it is up again.
    double moved; ///< An angle in radians, or how far the mouse has pushed an axis lately.
} live_action;

/// All zero is at rest.
typedef struct live_actions {
    float controls[CADRE_CONTROL_COUNT];
    live_action slots[CADRE_MAX_GAME_ACTIONS];
} live_actions;

void actions_set_control(live_actions *actions, const action_table *table, uint32_t control,
                         float value);

/// Lets go of the controls from `first` up to `end`. Angles stay where they are.
void actions_release(live_actions *actions, const action_table *table, uint32_t first,
                     uint32_t end);

/// Turns the angles by the sticks and keys that are held.
void actions_pass_time(live_actions *actions, const action_table *table, double seconds);

/// Ends what a tap or the mouse has done to the axes.
void actions_forget_taps(live_actions *actions, const action_table *table);

/// As a cadre_input has it.
int16_t actions_value(const live_actions *actions, const action_table *table, uint32_t slot);

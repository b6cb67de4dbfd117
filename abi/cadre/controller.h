// The Controller: an entity's only input. A player, the AI, a replay or the network fills it once
// per tick, and the entity cannot tell which. A type has one by declaring a cadre_controller field.
// <cadre/world.h> has the functions that read and drive it by action name.
#pragma once

#include <cadre/base.h>

#define CADRE_MAX_PLAYERS 16

/// What a cadre_controller holds itself. <cadre/input.h> has the limits of a game.
#define CADRE_MAX_ACTIONS 32
#define CADRE_MAX_COMMANDS 4
#define CADRE_MAX_COMMAND_SIZE 48

/// The quantised value of a full axis or a held button.
#define CADRE_ACTION_FULL 32767

typedef enum cadre_action_kind {
    CADRE_ACTION_BUTTON, ///< 0 or CADRE_ACTION_FULL, with its presses counted.
    CADRE_ACTION_AXIS,   ///< -CADRE_ACTION_FULL to CADRE_ACTION_FULL.
    CADRE_ACTION_YAW,    ///< An absolute angle, 65536 to the turn, that wraps.
    CADRE_ACTION_PITCH,  ///< An absolute angle that stops straight up and straight down.
} cadre_action_kind;

/// A plugin declares each action that it reads. Plugins that declare the same name share it.
typedef struct cadre_action {
    const char *name;
    uint32_t kind; ///< A cadre_action_kind.
    /// Default controls, which a game file may replace: "key:d -key:a pad:left_x".
    const char *bindings;
} cadre_action;

#define CADRE_ACTIONS(...) ((const cadre_action[]){__VA_ARGS__, {NULL, 0, NULL}})

typedef struct cadre_action_state {
    int16_t value;
    uint8_t presses; ///< Wraps. A tap between ticks is counted, and a repeated input adds nothing.
    uint8_t handled; ///< `presses` as of the last commit.
} cadre_action_state;

/// "Build a cannon here". It reaches the entity once, as a message, before that entity's update.
typedef struct cadre_command {
    cadre_name type; ///< The name of a layout that a plugin lists in `commands`.
    uint8_t payload[CADRE_MAX_COMMAND_SIZE];
} cadre_command;

typedef struct cadre_controller {
    /// Bit N is set if player N drives it. While none of them is present, the AI may.
    uint32_t players;
    cadre_action_state actions[CADRE_MAX_ACTIONS]; ///< The game's first; the world has the rest.
    struct {
        uint32_t count;
        cadre_command items[CADRE_MAX_COMMANDS];
    } commands;
} cadre_controller;

// The local players: makes a tick's inputs from the live controls, the script and menus' commands.
#pragma once

#include "devices.h"
#include "script.h"

#define WAITING_COMMANDS (4 * CADRE_MAX_INPUT_COMMANDS)

typedef struct command_queue {
    cadre_command items[WAITING_COMMANDS];
    uint32_t count;
} command_queue;

typedef struct local_players {
    cadre_game *game;
    const char *script_path; ///< Or null.
    devices live;

    uint32_t first; ///< The game's player that local player 0 is.
    input_script script;
    command_queue commands[CADRE_MAX_GAME_VIEWS];

    /// Each action's controls as HUDs show them, with keys named by the user's layout.
    const char *bindings[CADRE_MAX_GAME_ACTIONS];
    char renamed_bindings[CADRE_MAX_GAME_ACTIONS][1024];
} local_players;

/// With no players, one game view watches.
static inline uint32_t players_view_count(const local_players *players) {
    return players->live.player_count ? players->live.player_count : 1;
}

/// Reads the bindings of the world's actions, and the script.
bool players_bind(local_players *players, cadre_error *error);

/// Null is ignored.
void players_name_keys(local_players *players, const cadre_platform *platform);

/// Goes on from the world's tick, its rate and its last inputs.
bool players_follow_world(local_players *players, cadre_error *error);

void players_set_first(local_players *players, uint32_t first);

/// Queues a command for the player's next inputs, if there is room.
void players_add_command(local_players *players, uint32_t index, const cadre_command *command);

/// Fills in `input` for the result to point at, unless it is null.
cadre_game_view_desc players_describe_view(const local_players *players, uint32_t index,
                                           cadre_input *input);

void players_take_inputs(local_players *players, cadre_input inputs[CADRE_MAX_PLAYERS]);

// Scripted input. What it gives depends on the tick alone, so it follows a load or a rewind.
#pragma once

#include "bindings.h"

#include <cadre/view.h>
#include <game/game.h>

typedef struct script_event {
    double time;
    uint64_t tick;
    uint32_t place; ///< Its line or, in an array, its number from 1.
    uint32_t player;
    uint32_t slot;  ///< Of its action.
    uint32_t piece; ///< Of its command, from 1; 0 for an action. Each piece is an event.
    bool is_button;
    int16_t value;
    cadre_command command;
} script_event;

/// All zero is an empty script.
typedef struct input_script {
    const char *path;
    bool is_array;
    CADRE_ARRAY(script_event) events; ///< In the order in which they happen.
    uint32_t rate;                    ///< That their ticks were worked out for.
    uint32_t next;
    uint64_t tick; ///< The one that `inputs` are for.
    cadre_input inputs[CADRE_MAX_GAME_VIEWS];
} input_script;

/// Replaces the script. Free it even after a failure.
bool script_read(input_script *script, const char *path, cadre_game *game, uint32_t player_count,
                 cadre_error *error);
void script_free(input_script *script, const cadre_game *game);

/// Gives each event the tick that its time has at this rate. A save may bring a rate of its own.
bool script_set_rate(input_script *script, uint32_t rate, cadre_error *error);

/// Warns if the world begins after the script's last event, as it may when it was loaded.
void script_warn_if_over(const input_script *script, const cadre_game *game);

/// Makes `inputs` those of a tick, which may be any.
void script_seek(input_script *script, uint64_t tick);

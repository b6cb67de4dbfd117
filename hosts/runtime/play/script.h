// Scripted input. What it gives depends on the tick alone, so it follows a load or a rewind.
#pragma once

#include "bindings.h"

#include <cadre/view.h>
#include <game/game.h>

typedef struct script_event {
    double time;
    uint64_t tick;
    uint32_t line;
    uint32_t player;
    uint32_t slot; ///< Of its action, unless it has a command.
    bool is_button;
    int16_t value;
    cadre_command command;
} script_event;

/// All zero is an empty script.
typedef struct input_script {
    script_event *events; ///< In the order in which they happen.
    uint32_t count, capacity;
    uint32_t next;
    uint64_t tick; ///< The one that `inputs` are for.
    cadre_input inputs[CADRE_MAX_GAME_VIEWS];
} input_script;

/// Replaces the script. Free it even after a failure.
bool script_read(input_script *script, const char *path, cadre_game *game, uint32_t player_count,
                 cadre_error *error);
void script_free(input_script *script, const cadre_game *game);

/// Makes `inputs` those of a tick, which may be any.
void script_seek(input_script *script, uint64_t tick);

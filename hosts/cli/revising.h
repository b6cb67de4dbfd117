// The flags for changing a game while it is played: hot reload and rewind.
// Each step goes after the step of keeping.h that has a like name, except the last.
#pragma once

#include "playing.h"

#include <game/reload.h>

/// --watch, --rewind and --rewind-memory.
extern const cli_flag cli_revising_flags[];

/// Set `playing`, and zero the rest.
typedef struct cli_revising {
    cli_playing *playing;
    cadre_rewind *rewind;
    cadre_reloader *reloader;
} cli_revising;

bool cli_revising_prepare(cli_revising *revising, cadre_error *error);

/// Adds the drivers.
bool cli_revising_start(cli_revising *revising, cadre_error *error);

/// Call it before the game is closed.
void cli_revising_end(cli_revising *revising);

// The flags for hot reload and rewind.
// Each step goes after the step of saving.h that has a like name, except the last.
#pragma once

#include "playing.h"

#include <game/reload.h>

/// --watch, --rewind and --rewind-memory.
extern const cli_flag cli_reloading_flags[];

/// Set `playing`, and zero the rest.
typedef struct cli_reloading {
    cli_playing *playing;
    cadre_rewind *rewind;
    cadre_reloader *reloader;
} cli_reloading;

bool cli_reloading_prepare(cli_reloading *reloading, cadre_error *error);

/// Adds the drivers.
bool cli_reloading_start(cli_reloading *reloading, cadre_error *error);

/// As cadre_play_run, but under --watch it survives new code that fails.
bool cli_reloading_run(cli_reloading *reloading, cadre_error *error);

/// Call it before the game is closed.
void cli_reloading_end(cli_reloading *reloading);

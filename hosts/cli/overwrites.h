// A slip on the command line must not write over a file that the run reads or also writes, nor over
// any that is not an earlier version of the same output.
#pragma once

#include "arguments.h"

#include <game/game.h>

/// `game` is null for a command that opens none.
bool cli_check_overwrites(const cli_arguments *arguments, cadre_game *game, cadre_error *error);

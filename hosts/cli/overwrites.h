// A slip on the command line must not write over a file that the run reads, or also writes.
#pragma once

#include "arguments.h"

#include <game/game.h>

#define CLI_DEFAULT_QUICK_SAVE "quick.save"

/// `game` is null for a command that opens none.
bool cli_check_overwrites(const cli_arguments *arguments, const cadre_game *game,
                          cadre_error *error);

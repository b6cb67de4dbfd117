// Finds a game's file from what a user or a mod calls the game.
#pragma once

#include <cadre/host.h>
#include <os/paths.h>

/// `game` is a shipped game's name, or else a file or a folder in `folder`. For `home`, see
/// <game/installation.h>. Unless `host` is null, it is warned of a name that could mean either.
bool cadre_find_game(const cadre_host *host, const char *home, const char *folder, const char *game,
                     cadre_path *file, cadre_error *error);

/// False if no shipped game has this name.
bool cadre_find_shipped_game(const char *home, const char *name, cadre_path *file);

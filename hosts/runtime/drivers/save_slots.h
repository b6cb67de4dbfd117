// Where a game's saves go when the user names no file: a folder of its own among the user's data.
#pragma once

#include <game/game.h>
#include <os/paths.h>

/// Where a slot is written. It makes the folder.
bool cadre_slot_prepare(const cadre_game *game, const char *slot, cadre_path *path,
                        cadre_error *error);

/// Where a slot is read from. If the game's folder lacks it, it may be in the folder that the game
/// had before it was moved, or in the current one, where release 1.0 put it.
cadre_path cadre_slot_find(const cadre_game *game, const char *slot);

// How a replay says which game it is of, without being able to name code or a file elsewhere.
#pragma once

#include <game/bytes.h>
#include <game/game.h>
#include <game/installation.h>
#include <game/report.h>

/// A shipped game's name or else the name of the game's file, and then what --set changed.
void cadre_put_game_reference(cadre_bytes *bytes, const cadre_game *game);

/// Adds one path to the list: the shipped game's file, or the file in the current folder.
bool cadre_reference_find_game(cadre_reader reference, cadre_path_list *found, cadre_error *error);

/// Adds each "NAME.FIELD=JSON". One with a path that could leave the game is reported instead.
bool cadre_reference_list_sets(cadre_reader reference, cadre_path_list *sets, cadre_report *report,
                               cadre_error *error);

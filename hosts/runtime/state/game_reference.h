// How a save or a replay says which game it is of, without being able to name code or a file
// elsewhere. Every reader here takes it as untrusted.
#pragma once

#include <game/bytes.h>
#include <game/game.h>
#include <game/installation.h>
#include <game/report.h>
#include <os/paths.h>

/// The name of the shipped game whose file this is; or else "".
cadre_path cadre_shipped_name(const char *file);

/// A shipped game's name or else the name of the game's file, what --set changed, and the names of
/// all the game's files.
void cadre_put_game_reference(cadre_bytes *bytes, const cadre_game *game);

/// Adds one path to the list: the shipped game's file, or the file in the current folder.
bool cadre_reference_find_game(cadre_reader reference, cadre_path_list *found, cadre_error *error);

/// A new array of [target, value]; null on failure. One with a path that could leave the game is
/// reported instead, unless `trusted`, which may be null, has it too.
json_t *cadre_reference_read_sets(cadre_reader reference, const json_t *trusted,
                                  cadre_report *report, cadre_error *error);

/// Reports each file that it was played with and this game lacks, and each that only this game has.
void cadre_reference_check_files(cadre_reader reference, const cadre_game *game,
                                 cadre_report *report);

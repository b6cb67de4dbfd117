// A save is an image in a file. Every message begins with the path.
#pragma once

#include <game/image.h>
#include <game/installation.h>

/// Once it returns true the save is on the disk. Until then any file of that name is untouched, and
/// one that is not a save is never replaced.
bool cadre_save_write(const cadre_game *game, const char *path, cadre_error *error);

/// Needs no game and no plugin. Null on failure.
cadre_image *cadre_save_read(const char *path, cadre_error *error);

/// Adds the path of its game's file to a list: a shipped game's, or one in the current folder. A
/// save from release 1.0 does not name its game, and adds nothing.
bool cadre_save_find_game(const char *path, cadre_path_list *found, cadre_error *error);

/// Reads and restores it, with the --set values that it was made with and then the game's own. It
/// reports any asset that has changed, and any mod that is missing. After a failure the game is as
/// it was.
bool cadre_save_load(cadre_game *game, const char *path, cadre_report *report, cadre_error *error);

/// The same, for a save that this run may replace. If the game cannot hold all of its values, the
/// file is first copied to a name that the report gives.
bool cadre_save_load_and_keep(cadre_game *game, const char *path, cadre_report *report,
                              cadre_error *error);

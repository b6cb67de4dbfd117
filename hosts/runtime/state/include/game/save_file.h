// A save is an image in a file. Every message begins with the path.
#pragma once

#include <game/image.h>

/// Once it returns true the save is on the disk. Until then any file of that name is untouched.
bool cadre_save_write(const cadre_game *game, const char *path, cadre_error *error);

/// Needs no game and no plugin. Null on failure.
cadre_image *cadre_save_read(const char *path, cadre_error *error);

/// Reads and restores it, and reports any asset that has changed. After a failure the world is as
/// it was.
bool cadre_save_load(cadre_game *game, const char *path, cadre_report *report, cadre_error *error);

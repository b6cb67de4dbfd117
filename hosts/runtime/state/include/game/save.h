// Saves: images in files. Every message begins with the path.
#pragma once

#include <game/driver.h>
#include <game/image.h>

/// Once it returns true the save is on the disk. Until then any file of that name is untouched.
bool cadre_save_write(const cadre_game *game, const char *path, cadre_error *error);

/// Needs no game and no plugin. Null on failure.
cadre_image *cadre_save_read(const char *path, cadre_error *error);

/// Reads and restores it, and reports any asset that has changed. After a failure the world is as
/// it was.
bool cadre_save_load(cadre_game *game, const char *path, cadre_report *report, cadre_error *error);

/// F5 saves and F9 loads, and a game's menus keep SLOT.save in the same folder. A failure is shown
/// and logged, and the game goes on.
typedef struct cadre_quick_save {
    cadre_driver driver;
    const char *path;
    bool wants_save, wants_load; ///< Set by the keys or a menu, and done before the next frame.
    char save_slot[CADRE_MAX_SLOT], load_slot[CADRE_MAX_SLOT]; ///< Empty for `path` itself.
} cadre_quick_save;

/// It and the path must live as long as frames are played.
void cadre_quick_save_start(cadre_quick_save *quick, cadre_play *play, const char *path);

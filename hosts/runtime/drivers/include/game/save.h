// Saving and loading while a game is played. <game/save_file.h> reads and writes the files.
#pragma once

#include <game/driver.h>
#include <game/save_file.h>

/// F5 saves and F9 loads, and a game's menus keep SLOT.save in the same folder. A failure is shown
/// and logged, and the game goes on.
typedef struct cadre_quick_save {
    cadre_driver driver;
    const char *path;
    bool wants_save, wants_load; ///< Set by the keys or a menu, and done before the next frame.
    char save_slot[CADRE_MAX_SLOT], load_slot[CADRE_MAX_SLOT]; ///< Empty for `path` itself.
    const cadre_game *game;
} cadre_quick_save;

/// It and the path must live as long as frames are played. With a null path the saves go in the
/// game's own folder among the user's data.
void cadre_quick_save_start(cadre_quick_save *quick, cadre_play *play, const char *path);

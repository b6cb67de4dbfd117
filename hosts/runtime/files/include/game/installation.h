// Where plugins and shipped games are on this machine.
//
// Ours are in plugins/ and games/ beside the host's executable, or in ../lib/cadre/plugins and
// ../share/cadre/games. `home` is that executable's folder; null asks the system for it.
#pragma once

#include <cadre/error.h>

/// Zero is the empty list.
typedef struct cadre_path_list {
    char **items; ///< Null if there are none, and otherwise ends with null.
    uint32_t count;
} cadre_path_list;

/// Copies the path.
bool cadre_path_list_add(cadre_path_list *list, const char *path, cadre_error *error);
void cadre_path_list_free(cadre_path_list *list);

/// Adds whichever exist of a folder's places in a build and in an installation, both from `home`.
bool cadre_list_own_folders(const char *home, const char *built, const char *installed,
                            cadre_path_list *folders, cadre_error *error);

/// Adds the folders in CADRE_PLUGIN_PATH, and then the host's own.
bool cadre_list_plugin_folders(const char *home, cadre_path_list *folders, cadre_error *error);

/// Adds the folders that hold shipped games.
bool cadre_list_game_folders(const char *home, cadre_path_list *folders, cadre_error *error);

/// Whether a file, a folder or a shipped game's name leads to a game file. It reads none.
bool cadre_game_exists(const char *home, const char *game, cadre_error *error);

/// Adds the path of each shared library in a folder, in the order of their names.
bool cadre_list_libraries(const char *folder, cadre_path_list *libraries, cadre_error *error);

/// Adds the path of one plugin, which is given by its path or by a name to look for in `folders`.
bool cadre_list_plugin(const cadre_path_list *folders, const char *plugin,
                       cadre_path_list *libraries, cadre_error *error);

// Looks for a game among the shipped ones, and then among the user's files.
#include "game_search.h"

#include "missing_file.h"
#include "text/spelling.h"

#include <game/installation.h>

#include <string.h>

static bool is_plain_name(const char *game) {
    return *game && !strpbrk(game, "/\\.");
}

bool cadre_find_shipped_game(const char *home, const char *name, cadre_path *file) {
    cadre_path_list folders = {0};
    bool found = false;
    if (is_plain_name(name) && cadre_list_game_folders(home, &folders, &(cadre_error){{0}})) {
        for (uint32_t i = 0; i < folders.count && !found; i++) {
            *file = cadre_path_format("%s/%s/game.json", folders.items[i], name);
            found = cadre_path_is_file(file->text);
        }
    }
    cadre_path_list_free(&folders);
    return found;
}

static bool refuse_name(const char *home, const char *name, cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    cadre_path_list folders = {0};
    cadre_list_game_folders(home, &folders, error);
    for (uint32_t i = 0; i < folders.count; i++) {
        cadre_consider_folder(&spelling, folders.items[i]);
    }
    cadre_path_list_free(&folders);
    return cadre_fail(error, "%s: no such file, folder or shipped game%s", name,
                      cadre_spelling_hint(&spelling));
}

bool cadre_find_game(const cadre_host *host, const char *home, const char *folder, const char *game,
                     cadre_path *file, cadre_error *error) {
    bool is_folder = cadre_path_is_folder(cadre_path_join(folder, game).text);
    cadre_path relative =
        is_folder ? cadre_path_join(game, "game.json") : cadre_path_join("", game);
    cadre_path local = cadre_path_join(folder, relative.text);
    bool is_local = cadre_path_exists(local.text);
    // A game chooses native code, so whatever lies in the current folder must not pass for ours.
    if (cadre_find_shipped_game(home, game, file)) {
        if (host && is_local && !cadre_path_is_same_file(local.text, file->text)) {
            cadre_warn(host, "\"%s\" means the shipped game; for %s, write ./%s", game, local.text,
                       game);
        }
        return true;
    }
    if (is_local) {
        *file = local;
        return true;
    }
    bool has_suggestion = cadre_path_explain_absence(folder, relative.text, error);
    if (!has_suggestion && is_plain_name(game) && !is_folder) {
        return refuse_name(home, game, error);
    }
    return false;
}

bool cadre_game_exists(const char *home, const char *game, cadre_error *error) {
    cadre_path file;
    return cadre_find_game(NULL, home, ".", game, &file, error);
}

// Lists the folders and libraries of an installation, or of a build folder.
#include <game/installation.h>

#include <os/folders.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool cadre_path_list_add(cadre_path_list *list, const char *path, cadre_error *error) {
    char *copy = strdup(path);
    char **items = list->items;
    bool is_full = (list->count & (list->count - 1)) == 0; // The room doubles at each power of two.
    if (copy && is_full) {
        items = realloc(items, (2 * (size_t)list->count + 2) * sizeof *items);
    }
    if (!copy || !items) {
        free(copy);
        return cadre_fail(error, "out of memory");
    }
    items[list->count++] = copy;
    items[list->count] = NULL;
    list->items = items;
    return true;
}

void cadre_path_list_free(cadre_path_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (cadre_path_list){0};
}

static bool add_if_present(const char *home, const char *relative, cadre_path_list *folders,
                           cadre_error *error) {
    cadre_path base = cadre_path_format("%s", home ? home : "");
    if (!home && !cadre_executable_folder(&base)) {
        return true;
    }
    cadre_path folder;
    if (!cadre_path_resolve(cadre_path_join(base.text, relative).text, &folder)) {
        return true;
    }
    return cadre_path_list_add(folders, folder.text, error);
}

bool cadre_list_own_folders(const char *home, const char *built, const char *installed,
                            cadre_path_list *folders, cadre_error *error) {
    return add_if_present(home, built, folders, error) &&
           add_if_present(home, installed, folders, error);
}

bool cadre_list_plugin_folders(const char *home, cadre_path_list *folders, cadre_error *error) {
    for (const char *next = getenv("CADRE_PLUGIN_PATH"); next && *(next += strspn(next, ":"));) {
        int length = (int)strcspn(next, ":");
        if (!cadre_path_list_add(folders, cadre_path_format("%.*s", length, next).text, error)) {
            return false;
        }
        next += length;
    }
    return cadre_list_own_folders(home, "plugins", "../lib/cadre/plugins", folders, error);
}

bool cadre_list_game_folders(const char *home, cadre_path_list *folders, cadre_error *error) {
    return cadre_list_own_folders(home, "games", "../share/cadre/games", folders, error);
}

bool cadre_list_libraries(const char *folder, cadre_path_list *libraries, cadre_error *error) {
    cadre_folder_listing listing;
    if (!cadre_folder_list(folder, &listing)) {
        return errno != ENOMEM || cadre_fail(error, "out of memory");
    }
    bool listed = true;
    for (uint32_t i = 0; listed && i < listing.count; i++) {
        cadre_path path = cadre_path_join(folder, listing.names[i]);
        if (cadre_path_has_extension(path.text, ".so") && cadre_path_is_file(path.text)) {
            listed = cadre_path_list_add(libraries, path.text, error);
        }
    }
    cadre_folder_listing_free(&listing);
    return listed;
}

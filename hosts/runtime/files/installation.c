// Lists the folders and libraries of an installation, or of a build folder.
#include <os/paths.h>

#include <game/installation.h>

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

bool cadre_path_list_add(cadre_path_list *list, const char *path, cadre_error *error) {
    char *copy = strdup(path);
    char **items = copy ? realloc(list->items, (list->count + 2) * sizeof *items) : NULL;
    if (!items) {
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
    cadre_path executable;
    if (!home && !realpath("/proc/self/exe", executable.text)) {
        return true;
    }
    cadre_path base = home ? cadre_path_format("%s", home) : cadre_path_folder(executable.text);
    cadre_path folder;
    return !realpath(cadre_path_join(base.text, relative).text, folder.text) ||
           cadre_path_list_add(folders, folder.text, error);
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

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool cadre_list_libraries(const char *folder, cadre_path_list *libraries, cadre_error *error) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return true;
    }
    uint32_t first = libraries->count;
    bool listed = true;
    for (const struct dirent *entry; listed && (entry = readdir(listing));) {
        cadre_path path = cadre_path_join(folder, entry->d_name);
        if (cadre_path_has_extension(entry->d_name, ".so") && cadre_path_is_file(path.text)) {
            listed = cadre_path_list_add(libraries, path.text, error);
        }
    }
    closedir(listing);
    if (libraries->count > first) {
        qsort(libraries->items + first, libraries->count - first, sizeof(char *), compare_paths);
    }
    return listed;
}

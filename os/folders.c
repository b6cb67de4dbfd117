// Folders on Linux. The user's follow the XDG Base Directory Specification.
#include <os/folders.h>

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

/// alphasort would follow the locale.
static int compare_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool cadre_folder_list(const char *folder, cadre_folder_listing *listing) {
    *listing = (cadre_folder_listing){0};
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, compare_bytes);
    if (count < 0) {
        return false;
    }
    char **names = calloc((size_t)count + 1, sizeof *names);
    bool copied = names != NULL;
    for (int i = 0; i < count; i++) {
        if (copied) {
            names[i] = strdup(entries[i]->d_name);
            copied = names[i] != NULL;
            listing->count++;
        }
        free(entries[i]);
    }
    free(entries);
    listing->names = names;
    if (!copied) {
        cadre_folder_listing_free(listing);
        errno = ENOMEM;
    }
    return copied;
}

void cadre_folder_listing_free(cadre_folder_listing *listing) {
    for (uint32_t i = 0; listing->names && i < listing->count; i++) {
        free(listing->names[i]);
    }
    free(listing->names);
    *listing = (cadre_folder_listing){0};
}

bool cadre_folder_make(const char *folder, bool is_private, cadre_error *error) {
    const char *end = folder;
    do {
        end = strchrnul(end + strspn(end, "/"), '/');
        cadre_path part = cadre_path_format("%.*s", (int)(end - folder), folder);
        int cause = mkdir(part.text, is_private ? 0700 : 0777) == 0 ? 0 : errno;
        if (cause && !cadre_path_is_folder(part.text)) {
            return cadre_fail(error, "%s: %s", part.text,
                              strerror(cause == EEXIST ? ENOTDIR : cause));
        }
    } while (*end);
    return true;
}

bool cadre_executable_folder(cadre_path *folder) {
    cadre_path executable;
    if (!cadre_path_resolve("/proc/self/exe", &executable)) {
        return false;
    }
    *folder = cadre_path_folder(executable.text);
    return true;
}

/// The specification has a relative path ignored.
static const char *absolute_path_in(const char *variable) {
    const char *path = getenv(variable);
    return path && path[0] == '/' ? path : NULL;
}

bool cadre_user_folder(cadre_user_files kind, cadre_path *folder) {
    static const struct {
        const char *variable, *in_home;
    } places[] = {
        [CADRE_USER_CACHE] = {"XDG_CACHE_HOME", ".cache/cadre"},
        [CADRE_USER_CONFIG] = {"XDG_CONFIG_HOME", ".config/cadre"},
        [CADRE_USER_DATA] = {"XDG_DATA_HOME", ".local/share/cadre"},
    };
    const char *chosen = absolute_path_in(places[kind].variable);
    const char *home = absolute_path_in("HOME");
    if (chosen) {
        *folder = cadre_path_join(chosen, "cadre");
    } else if (home) {
        *folder = cadre_path_join(home, places[kind].in_home);
    }
    return chosen || home;
}

// From the paths that game files write to assets' names, and from those names to files.
#include "asset_names.h"

#include "missing_file.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *cadre_asset_node_suffix(const char *name) {
    const char *mark = strchrnul(name, '#');
    for (; *mark; mark = strchrnul(mark + 1, '#')) {
        if ((mark - name >= 4 && strncasecmp(mark - 4, ".glb", 4) == 0) ||
            (mark - name >= 5 && strncasecmp(mark - 5, ".gltf", 5) == 0)) {
            break;
        }
    }
    return mark;
}

bool cadre_asset_is_gltf(const char *name) {
    return cadre_path_has_extension(name, ".glb") || cadre_path_has_extension(name, ".gltf") ||
           *cadre_asset_node_suffix(name);
}

cadre_path cadre_asset_file_name(const char *name) {
    return cadre_path_format("%.*s", (int)(cadre_asset_node_suffix(name) - name), name);
}

static bool find_first(const cadre_path_list *folders, const char *name, cadre_path *path) {
    for (uint32_t i = 0; i < folders->count; i++) {
        *path = cadre_path_join(folders->items[i], name);
        if (cadre_path_is_file(path->text)) {
            return true;
        }
    }
    return false;
}

static cadre_path name_in_folder(const cadre_path_list *folders, uint32_t folder,
                                 const char *relative) {
    cadre_path own = cadre_path_join(folders->items[folder], relative);
    cadre_path first;
    bool hidden = cadre_path_is_file(own.text) && find_first(folders, relative, &first) &&
                  !cadre_path_is_same_file(own.text, first.text);
    return hidden ? cadre_path_format("@%u/%s", folder, relative)
                  : cadre_path_format("%s", relative);
}

static bool name_if_within(const cadre_path_list *folders, const char *path, cadre_path *name) {
    for (uint32_t i = 0; i < folders->count; i++) {
        cadre_path relative;
        if (cadre_path_within(folders->items[i], path, &relative)) {
            *name = name_in_folder(folders, i, relative.text);
            return true;
        }
    }
    return false;
}

cadre_path cadre_asset_name(const cadre_path_list *folders, uint32_t folder, const char *path) {
    const char *suffix = cadre_asset_node_suffix(path);
    cadre_path file = cadre_path_normalise(cadre_asset_file_name(path).text);
    cadre_path name = file;
    if (file.text[0] == '/') {
        name_if_within(folders, file.text, &name);
    } else {
        name = name_in_folder(folders, folder, file.text);
    }
    return cadre_path_format("%s%s", name.text, suffix);
}

cadre_path cadre_asset_name_of_level(const cadre_path_list *folders, const char *path) {
    cadre_path name = cadre_path_format("@level/%s", cadre_path_name(path));
    name_if_within(folders, path, &name);
    return name;
}

/// The path within a folder, for a name that says which folder. Any other is returned as it is.
static const char *split_folder(const cadre_path_list *folders, const char *name,
                                uint32_t *folder) {
    if (name[0] != '@' || !isdigit((uint8_t)name[1])) {
        return name;
    }
    char *rest;
    unsigned long number = strtoul(name + 1, &rest, 10);
    if (*rest != '/' || number >= folders->count) {
        return name;
    }
    *folder = (uint32_t)number;
    return rest + 1;
}

cadre_level_place cadre_level_place_of(const cadre_path_list *folders, const char *level) {
    if (strncmp(level, "@level/", 7) == 0) {
        return (cadre_level_place){folders->count - 1, level + 7};
    }
    uint32_t folder = 0;
    const char *within = split_folder(folders, level, &folder);
    while (within == level && folder + 1 < folders->count &&
           !cadre_path_is_file(cadre_path_join(folders->items[folder], level).text)) {
        folder++;
    }
    return (cadre_level_place){folder, within};
}

cadre_path cadre_asset_name_in_level(const cadre_path_list *folders, cadre_level_place level,
                                     const char *path) {
    cadre_path within = cadre_path_join(cadre_path_folder(level.name).text, path);
    return cadre_asset_name(folders, level.folder, within.text);
}

bool cadre_asset_locate(const cadre_path_list *folders, const char *name, cadre_path *path,
                        cadre_error *error) {
    uint32_t folder = 0;
    const char *within = split_folder(folders, name, &folder);
    *path = cadre_path_join(folders->items[folder], within);
    if (cadre_path_is_file(path->text) || find_first(folders, name, path)) {
        return true;
    }
    if (strncmp(name, "@level/", 7) == 0) {
        return cadre_fail(error, "%s: this level is not part of the game; give it with --level",
                          name + 7);
    }
    for (uint32_t i = folders->count; i-- > 0;) {
        if (cadre_path_explain_absence(folders->items[i], name, error)) {
            return false;
        }
    }
    cadre_path_explain_absence(folders->items[folders->count - 1], name, error);
    return false;
}

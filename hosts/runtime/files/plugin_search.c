// Looks through folders for the library of a plugin's name.
#include "plugin_search.h"

#include "missing_file.h"

#include <os/file_stamp.h>

#include <string.h>

bool cadre_plugin_is_path(const char *plugin) {
    return strpbrk(plugin, "/\\") || cadre_path_has_extension(plugin, ".so");
}

/// Keeps the newer of two libraries in `path`, and the other in `older`.
static void consider_library(const cadre_path *candidate, cadre_path *path, cadre_path *older) {
    if (!cadre_path_is_file(candidate->text) ||
        cadre_path_is_same_file(candidate->text, path->text)) {
        return;
    }
    if (!path->text[0] || cadre_file_stamp_of(candidate->text).modified_ns >
                              cadre_file_stamp_of(path->text).modified_ns) {
        *older = *path;
        *path = *candidate;
    } else {
        *older = *candidate;
    }
}

static bool is_build_folder_of(const char *folder, const char *parent) {
    return cadre_path_is_same_file(folder, cadre_path_join(parent, "build").text);
}

bool cadre_plugin_find(const cadre_path_list *folders, const char *name, cadre_path *path,
                       cadre_path *older) {
    path->text[0] = older->text[0] = '\0';
    for (uint32_t i = 0; i < folders->count; i++) {
        const char *folder = folders->items[i];
        if (path->text[0] && !is_build_folder_of(folder, folders->items[i - 1])) {
            break;
        }
        cadre_path plain = cadre_path_format("%s/%s.so", folder, name);
        cadre_path prefixed = cadre_path_format("%s/lib%s.so", folder, name);
        consider_library(&plain, path, older);
        consider_library(&prefixed, path, older); // Most build systems put "lib" in front.
    }
    return path->text[0] != '\0';
}

static bool refuse_name(const cadre_path_list *folders, const char *name, cadre_error *error) {
    cadre_path_list libraries = {0};
    cadre_error searched = {""};
    for (uint32_t i = 0; i < folders->count; i++) {
        cadre_list_libraries(folders->items[i], &libraries, error);
        cadre_fail(&searched, "%s%s%s", searched.message, i ? ", " : "", folders->items[i]);
    }
    cadre_spelling spelling = {.given = name};
    for (uint32_t i = 0; i < libraries.count; i++) {
        *strrchr(libraries.items[i], '.') = '\0';
        cadre_spelling_consider(&spelling, cadre_path_name(libraries.items[i]));
    }
    cadre_path_list_free(&libraries);
    if (spelling.nearest[0]) {
        return cadre_fail(error, "no plugin \"%s\"%s", name, cadre_spelling_hint(&spelling));
    }
    return cadre_fail(error, "no plugin \"%s\": %s.so is not in %s", name, name, searched.message);
}

bool cadre_plugin_locate(const cadre_path_list *folders, const char *plugin, cadre_path *path,
                         cadre_path *older, cadre_error *error) {
    if (!cadre_plugin_is_path(plugin)) {
        return cadre_plugin_find(folders, plugin, path, older) ||
               refuse_name(folders, plugin, error);
    }
    older->text[0] = '\0';
    // Without a slash, dlopen would search the system's libraries instead.
    *path = cadre_path_format("%s%s", strchr(plugin, '/') ? "" : "./", plugin);
    if (!cadre_path_is_file(path->text)) {
        cadre_path_explain_absence(".", plugin, error);
        return false;
    }
    return true;
}

bool cadre_list_plugin(const cadre_path_list *folders, const char *plugin,
                       cadre_path_list *libraries, cadre_error *error) {
    cadre_path path, older;
    return cadre_plugin_locate(folders, plugin, &path, &older, error) &&
           cadre_path_list_add(libraries, path.text, error);
}

// Finds a plugin's library, by its name or by an interface that it provides.
#include "files/missing_file.h"
#include "open_game.h"

/// Ours, which are tried first, so that the usual game opens no library that it does not use.
static const struct {
    const char *interface, *plugin;
} default_providers[] = {
    {"cadre.animation/", "animation"},
    {"cadre.audio/", "audio_openal"},
    {"cadre.collision/", "collision"},
    {"cadre.model_reader/", "gltf"},
    {"cadre.navigation/", "navigation"},
    {"cadre.spatial/", "spatial_bvh"},
    {"cadre.view/", "view"},
};

bool cadre_plugin_is_path(const char *plugin) {
    return strpbrk(plugin, "/\\") || cadre_path_has_extension(plugin, ".so");
}

static bool find_by_name(const cadre_path_list *folders, const char *name, cadre_path *path) {
    for (uint32_t i = 0; i < 2 * folders->count; i++) {
        // Most build systems put "lib" in front.
        *path = cadre_path_format("%s/%s%s.so", folders->items[i / 2], i % 2 ? "lib" : "", name);
        if (cadre_path_is_file(path->text)) {
            return true;
        }
    }
    return false;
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
        cadre_spelling_consider(&spelling, basename(libraries.items[i]));
    }
    cadre_path_list_free(&libraries);
    if (spelling.nearest[0]) {
        return cadre_fail(error, "no plugin \"%s\"%s", name, cadre_spelling_hint(&spelling));
    }
    return cadre_fail(error, "no plugin \"%s\": %s.so is not in %s", name, name, searched.message);
}

bool cadre_plugin_locate(const cadre_path_list *folders, const char *plugin, cadre_path *path,
                         cadre_error *error) {
    if (!cadre_plugin_is_path(plugin)) {
        return find_by_name(folders, plugin, path) || refuse_name(folders, plugin, error);
    }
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
    cadre_path path;
    return cadre_plugin_locate(folders, plugin, &path, error) &&
           cadre_path_list_add(libraries, path.text, error);
}

/// A library that is no plugin, or is broken, provides nothing.
static bool provides(const cadre_game *game, const char *path, const char *interface) {
    cadre_library library;
    cadre_error ignored;
    if (!cadre_library_open(&library, path, game->private_copies, &ignored)) {
        return false;
    }
    bool offers = cadre_plugin_offers(&library.plugin, interface) &&
                  !cadre_registry_named(game->registry, library.plugin.name);
    cadre_library_close(&library);
    return offers;
}

static bool scan_folder(const cadre_game *game, const char *folder, const char *interface,
                        cadre_path *path, cadre_error *error) {
    cadre_path_list libraries = {0};
    bool certain = cadre_list_libraries(folder, &libraries, error);
    for (uint32_t i = 0; certain && i < libraries.count; i++) {
        const char *library = libraries.items[i];
        cadre_path candidate = cadre_path_format("%s/%s", folder, basename(library));
        if (provides(game, candidate.text, interface)) {
            certain = !path->text[0] ||
                      cadre_fail(error, "both %s and %s provide %s; pick one under \"providers\"",
                                 path->text, candidate.text, interface);
            *path = candidate;
        }
    }
    cadre_path_list_free(&libraries);
    return certain;
}

bool cadre_plugin_locate_provider(const cadre_game *game, const char *interface, cadre_path *path,
                                  cadre_error *error) {
    const cadre_path_list *folders = &game->plugin_folders;
    for (uint32_t i = 0; i < CADRE_COUNT(default_providers); i++) {
        const char *prefix = default_providers[i].interface;
        if (strncmp(interface, prefix, strlen(prefix)) == 0 &&
            find_by_name(folders, default_providers[i].plugin, path)) {
            return true;
        }
    }
    path->text[0] = '\0';
    for (uint32_t i = 0; i < folders->count && !path->text[0]; i++) {
        if (!scan_folder(game, folders->items[i], interface, path, error)) {
            return false;
        }
    }
    return true;
}

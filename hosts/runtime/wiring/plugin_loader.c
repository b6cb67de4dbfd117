// Looks for each plugin only where whoever asked for it could have meant.
#include "plugin_loader.h"

#include "files/plugin_search.h"

/// Cadre's own services. Those with an interface are loaded for it without a search, so that the
/// usual game opens no library that it does not use. A host asks for the others by name.
static const struct {
    const char *plugin, *interface;
} services[] = {
    {"animation", "cadre.animation/"},
    {"audio_openal", "cadre.audio/"},
    {"collision", "cadre.collision/"},
    {"gltf", "cadre.model_reader/"},
    {"navigation", "cadre.navigation/"},
    {"physics", "cadre.rigid/"},
    {"pieces", "cadre.pieces/"},
    {"shape_search", "cadre.searcher/"},
    {"spatial_bvh", "cadre.spatial/"},
    {"view", "cadre.view/"},
    {"net_enet", NULL},
    {"platform_sdl", NULL},
    {"render_gl", NULL},
    {"render_null", NULL},
    {"render_vulkan", NULL},
};

/// How many of the game's files, from the base, have their folders in the list.
static uint32_t searched_files(const cadre_plugin_loader *loader) {
    return loader->installed_only ? 0 : loader->files->count;
}

bool cadre_plugin_loader_start(cadre_plugin_loader *loader, const char *home, cadre_error *error) {
    for (uint32_t file = searched_files(loader); file-- > 0;) {
        const char *folder = loader->files->folders.items[file];
        if (!cadre_path_list_add(&loader->folders, folder, error) ||
            !cadre_path_list_add(&loader->folders, cadre_path_join(folder, "build").text, error)) {
            return false;
        }
    }
    return cadre_list_plugin_folders(home, &loader->folders, error);
}

bool cadre_plugin_in_file(const cadre_plugin_loader *loader, uint32_t file, const char *written,
                          cadre_path *plugin, cadre_error *error) {
    if (!cadre_plugin_is_path(written)) {
        *plugin = cadre_path_format("%s", written);
        return true;
    }
    if (loader->installed_only) {
        return cadre_fail(error, "\"%s\" is not an installed plugin", written);
    }
    *plugin = cadre_path_normalise(written);
    if (plugin->text[0] != '/') {
        *plugin = cadre_path_format("%s/%s", loader->files->folders.items[file], plugin->text);
    }
    return true;
}

// By name

/// A game file's folder and its build/. The loader still owns them.
static cadre_path_list folders_of(const cadre_plugin_loader *loader, uint32_t file) {
    size_t later_files = searched_files(loader) - 1 - file;
    return (cadre_path_list){loader->folders.items + 2 * later_files, 2};
}

typedef bool plugin_test(const char *plugin, const void *user);

/// Whether any plugin that a game file gives, as a plugin or as a provider, passes a test.
static bool file_gives(json_t *root, plugin_test *passes, const void *user) {
    size_t index;
    const char *interface;
    json_t *plugin;
    json_array_foreach (json_object_get(root, "plugins"), index, plugin) {
        if (passes(json_string_value(plugin), user)) {
            return true;
        }
    }
    json_object_foreach (json_object_get(root, "providers"), interface, plugin) {
        if (passes(json_string_value(plugin), user)) {
            return true;
        }
    }
    return false;
}

static bool is_named(const char *plugin, const void *name) {
    return strcmp(plugin, name) == 0;
}

static bool is_found_in(const char *plugin, const void *folders) {
    cadre_path path, older;
    return cadre_plugin_is_path(plugin) || cadre_plugin_find(folders, plugin, &path, &older);
}

/// Whoever runs such a file has chosen to run its author's code.
static bool has_own_plugins(const cadre_plugin_loader *loader, uint32_t file) {
    cadre_path_list folders = folders_of(loader, file);
    return file_gives(loader->files->roots[file], is_found_in, &folders);
}

/// How many of the game's files, from the base, may supply the library of a name. One that no file
/// gives comes from the host: it is either a service of Cadre's, or the user's own choice.
static uint32_t files_that_may_supply(const cadre_plugin_loader *loader, const char *name) {
    for (uint32_t count = searched_files(loader); count > 0; count--) {
        if (file_gives(loader->files->roots[count - 1], is_named, name)) {
            return count;
        }
    }
    for (uint32_t i = 0; i < CADRE_COUNT(services); i++) {
        if (strcmp(services[i].plugin, name) == 0) {
            return 0;
        }
    }
    return searched_files(loader);
}

/// A part of the loader's list, which it still owns.
static cadre_path_list folders_for(const cadre_plugin_loader *loader, const char *name) {
    uint32_t suppliers = files_that_may_supply(loader, name);
    // A mod that has plugins of its own may replace its base game's without listing them.
    for (uint32_t mod = searched_files(loader); suppliers > 0 && mod-- > suppliers;) {
        cadre_path_list own = folders_of(loader, mod);
        if (is_found_in(name, &own) && has_own_plugins(loader, mod)) {
            return own;
        }
    }
    uint32_t skipped = 2 * (searched_files(loader) - suppliers);
    if (!skipped) {
        return loader->folders;
    }
    return (cadre_path_list){loader->folders.items + skipped, loader->folders.count - skipped};
}

/// Its author may have meant it to replace the one that is loaded.
static void warn_of_unlisted(const cadre_plugin_loader *loader, const char *name,
                             const char *loaded) {
    cadre_path path, older;
    if (cadre_plugin_find(&loader->folders, name, &path, &older) &&
        !cadre_path_is_same_file(path.text, loaded)) {
        cadre_warn(cadre_registry_host(loader->registry),
                   "%s is not loaded, since the game file beside it does not list \"%s\" under "
                   "\"plugins\"",
                   path.text, name);
    }
}

static cadre_module *loaded_from(const cadre_plugin_loader *loader, const char *path) {
    cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(loader->registry, i)); i++) {
        if (module->path && cadre_path_is_same_file(module->path, path)) {
            break;
        }
    }
    return module;
}

/// The loaded plugin that has the same name as a library's, or null.
static cadre_module *loaded_with_same_name(const cadre_plugin_loader *loader, const char *path) {
    cadre_library library;
    if (!cadre_library_open(&library, path, loader->private_copies, &(cadre_error){{0}})) {
        return NULL;
    }
    cadre_module *module = cadre_registry_named(loader->registry, library.plugin.name);
    cadre_library_close(&library);
    return module;
}

cadre_module *cadre_plugin_load(const cadre_plugin_loader *loader, const char *plugin, bool yields,
                                cadre_error *error) {
    cadre_module *module = cadre_registry_named(loader->registry, plugin);
    if (module) {
        return module;
    }
    cadre_path_list folders = folders_for(loader, plugin);
    cadre_path path, older;
    if (!cadre_plugin_locate(&folders, plugin, &path, &older, error)) {
        return NULL;
    }
    module = loaded_from(loader, path.text);
    if (!module && yields) {
        module = loaded_with_same_name(loader, path.text);
    }
    if (module) {
        return module;
    }
    if (!cadre_plugin_is_path(plugin)) {
        warn_of_unlisted(loader, plugin, path.text);
    }
    if (older.text[0]) {
        cadre_warn(cadre_registry_host(loader->registry), "using %s, and not the older %s",
                   path.text, older.text);
    }
    return cadre_registry_load(loader->registry, path.text, error);
}

// By interface

const cadre_module *cadre_plugin_loaded_provider(const cadre_plugin_loader *loader,
                                                 const char *interface) {
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(loader->registry, i)); i++) {
        if (cadre_plugin_offers(&module->library.plugin, interface)) {
            break;
        }
    }
    return module;
}

/// Null unless Cadre has a plugin for the interface, and it is installed.
static const char *own_provider(const cadre_plugin_loader *loader, const char *interface) {
    for (uint32_t i = 0; i < CADRE_COUNT(services); i++) {
        const char *prefix = services[i].interface;
        if (prefix && strncmp(interface, prefix, strlen(prefix)) == 0) {
            cadre_path_list folders = folders_for(loader, services[i].plugin);
            cadre_path path, older;
            bool found = cadre_plugin_find(&folders, services[i].plugin, &path, &older);
            return found ? services[i].plugin : NULL;
        }
    }
    return NULL;
}

/// A game's folder and its build/ are searched only if that game has plugins of its own.
static bool may_search(const cadre_plugin_loader *loader, uint32_t folder) {
    uint32_t files = searched_files(loader);
    return folder >= 2 * files || has_own_plugins(loader, files - 1 - folder / 2);
}

/// A library that is no plugin, or is broken, provides nothing.
static bool provides(const cadre_plugin_loader *loader, const char *path, const char *interface) {
    cadre_library library;
    if (!cadre_library_open(&library, path, loader->private_copies, &(cadre_error){{0}})) {
        return false;
    }
    bool offers = cadre_plugin_offers(&library.plugin, interface) &&
                  !cadre_registry_named(loader->registry, library.plugin.name);
    cadre_library_close(&library);
    return offers;
}

static bool search_folder(const cadre_plugin_loader *loader, const char *folder,
                          const char *interface, cadre_path *path, cadre_error *error) {
    cadre_path_list libraries = {0};
    bool certain = cadre_list_libraries(folder, &libraries, error);
    for (uint32_t i = 0; certain && i < libraries.count; i++) {
        cadre_path library =
            cadre_path_format("%s/%s", folder, cadre_path_name(libraries.items[i]));
        if (!provides(loader, library.text, interface)) {
            continue;
        }
        if (path->text[0]) {
            certain = cadre_fail(error, "both %s and %s provide %s; pick one under \"providers\"",
                                 path->text, library.text, interface);
        }
        *path = library;
    }
    cadre_path_list_free(&libraries);
    return certain;
}

/// A library that a search has found may have a newer build under the same file name.
static cadre_path newest_build(const cadre_plugin_loader *loader, uint32_t folder,
                               const char *library) {
    cadre_path name = cadre_path_format("%s", cadre_path_name(library));
    *strrchr(name.text, '.') = '\0';
    cadre_path_list rest = {loader->folders.items + folder, loader->folders.count - folder};
    cadre_path path, older;
    bool found = cadre_plugin_find(&rest, name.text, &path, &older);
    return found && older.text[0] ? path : cadre_path_format("%s", library);
}

bool cadre_plugin_load_provider(const cadre_plugin_loader *loader, const char *interface,
                                cadre_error *error) {
    if (cadre_plugin_loaded_provider(loader, interface)) {
        return true;
    }
    const char *own = own_provider(loader, interface);
    if (own) {
        return cadre_plugin_load(loader, own, false, error) != NULL;
    }
    for (uint32_t i = 0; i < loader->folders.count; i++) {
        cadre_path path = {""};
        if (may_search(loader, i) &&
            !search_folder(loader, loader->folders.items[i], interface, &path, error)) {
            return false;
        }
        if (path.text[0]) {
            path = newest_build(loader, i, path.text);
            return cadre_plugin_load(loader, path.text, false, error) != NULL;
        }
    }
    return true;
}

// Decides which plugins a game loads: those that it lists, those that it picks as providers, the
// host's own services, and whatever any of them needs.
#include "open_game.h"

#include <cadre/animation.h>
#include <cadre/audio.h>
#include <cadre/spatial.h>
#include <cadre/view.h>

static bool list_plugin_folders(cadre_game *game, const cadre_game_options *options,
                                cadre_error *error) {
    const cadre_path_list *folders = &game->files.folders;
    for (uint32_t i = options->installed_plugins_only ? 0 : folders->count; i-- > 0;) {
        cadre_path build = cadre_path_join(folders->items[i], "build");
        if (!cadre_path_list_add(&game->plugin_folders, folders->items[i], error) ||
            !cadre_path_list_add(&game->plugin_folders, build.text, error)) {
            return false;
        }
    }
    return cadre_list_plugin_folders(options->home, &game->plugin_folders, error);
}

/// A name stays a name, and a path becomes relative to the current folder.
static cadre_path plugin_in_file(const cadre_game *game, uint32_t file, const char *plugin) {
    if (!cadre_plugin_is_path(plugin)) {
        return cadre_path_format("%s", plugin);
    }
    cadre_path path = cadre_path_normalise(plugin);
    return path.text[0] == '/'
               ? path
               : cadre_path_format("%s/%s", game->files.folders.items[file], path.text);
}

static cadre_module *module_from(const cadre_game *game, const char *path) {
    cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(game->registry, i)); i++) {
        if (module->path && cadre_path_is_same_file(module->path, path)) {
            break;
        }
    }
    return module;
}

/// The loaded plugin that has the same name as a library's, or null.
static cadre_module *namesake_of(const cadre_game *game, const char *path) {
    cadre_library library;
    cadre_error ignored;
    if (!cadre_library_open(&library, path, game->private_copies, &ignored)) {
        return NULL;
    }
    cadre_module *namesake = cadre_registry_named(game->registry, library.plugin.name);
    cadre_library_close(&library);
    return namesake;
}

/// With `yields`, a loaded plugin of the same name stands in for it: a mod's for its base game's.
static cadre_module *load(cadre_game *game, const char *plugin, bool yields, cadre_error *error) {
    cadre_module *module = cadre_registry_named(game->registry, plugin);
    cadre_path path;
    if (module || !cadre_plugin_locate(&game->plugin_folders, plugin, &path, error)) {
        return module;
    }
    module = module_from(game, path.text);
    module = module || !yields ? module : namesake_of(game, path.text);
    if (module) {
        return module;
    }
    return cadre_registry_load(game->registry, path.text, error);
}

static bool load_listed(cadre_game *game, const char *const *extra, cadre_error *error) {
    for (; extra && *extra; extra++) {
        if (!load(game, *extra, false, error)) {
            return false;
        }
    }
    const cadre_game_files *files = &game->files;
    for (uint32_t file = files->count; file-- > 0;) {
        size_t index;
        json_t *item;
        json_array_foreach (json_object_get(files->roots[file], "plugins"), index, item) {
            cadre_path plugin = plugin_in_file(game, file, json_string_value(item));
            if (!load(game, plugin.text, file + 1 < files->count, error)) {
                return cadre_fail(error, "%s: plugins[%zu]: %s", files->paths.items[file], index,
                                  error->message);
            }
        }
    }
    return true;
}

// Providers

static cadre_path unversioned(const char *interface) {
    return cadre_path_format("%.*s", (int)strcspn(interface, "/="), interface);
}

static bool note_provider(cadre_game *game, const char *interface, const char *plugin,
                          const char *place, cadre_error *error) {
    json_t *choice = json_pack("[oo]", json_string_nocheck(plugin), json_string_nocheck(place));
    return json_object_set_new_nocheck(game->providers, unversioned(interface).text, choice) == 0 ||
           cadre_fail(error, "out of memory");
}

static bool gather_providers(cadre_game *game, const char *const *overrides, cadre_error *error) {
    const cadre_game_files *files = &game->files;
    game->providers = json_object();
    for (uint32_t file = 0; file < files->count; file++) {
        const char *interface;
        json_t *value;
        json_object_foreach (json_object_get(files->roots[file], "providers"), interface, value) {
            cadre_path plugin = plugin_in_file(game, file, json_string_value(value));
            cadre_path place =
                cadre_path_format("%s: providers.%s", files->paths.items[file], interface);
            if (!note_provider(game, interface, plugin.text, place.text, error)) {
                return false;
            }
        }
    }
    for (; overrides && *overrides; overrides++) {
        const char *equals = strchr(*overrides, '=');
        if (!equals) {
            return cadre_fail(error, "expected INTERFACE=PLUGIN, not \"%s\"", *overrides);
        }
        if (!note_provider(game, *overrides, equals + 1, unversioned(*overrides).text, error)) {
            return false;
        }
    }
    return true;
}

const char *cadre_game_provider(const cadre_game *game, const char *interface) {
    const json_t *choice = json_object_get(game->providers, unversioned(interface).text);
    return json_string_value(json_array_get(choice, 0));
}

static bool load_chosen(cadre_game *game, const char *interface, const char *plugin,
                        cadre_error *error) {
    const cadre_module *module = load(game, plugin, false, error);
    if (!module) {
        return false;
    }
    const cadre_plugin *chosen = &module->library.plugin;
    if (cadre_plugin_offers(chosen, interface)) {
        return cadre_registry_choose(game->registry, interface, chosen->name, error);
    }
    cadre_spelling spelling = {.given = interface};
    for (const cadre_offer *offer = chosen->provides; offer && offer->interface; offer++) {
        cadre_spelling_consider(&spelling, unversioned(offer->interface).text);
    }
    return cadre_fail(error, "plugin %s does not provide %s%s", chosen->name, interface,
                      cadre_spelling_hint(&spelling));
}

/// A server needs no display or sound, and the frame loop loads its own renderer and platform.
static bool is_left_to_the_host(const char *interface, const cadre_game_options *options) {
    return strcmp(interface, "cadre.renderer") == 0 || strcmp(interface, "cadre.platform") == 0 ||
           (!options->sound && strcmp(interface, "cadre.audio") == 0) ||
           (!options->view &&
            (strcmp(interface, "cadre.view") == 0 || strcmp(interface, "cadre.stage") == 0));
}

static bool load_providers(cadre_game *game, const cadre_game_options *options,
                           cadre_error *error) {
    const char *interface;
    json_t *choice;
    json_object_foreach (game->providers, interface, choice) {
        if (!is_left_to_the_host(interface, options) &&
            !load_chosen(game, interface, json_string_value(json_array_get(choice, 0)), error)) {
            return cadre_fail(error, "%s: %s", json_string_value(json_array_get(choice, 1)),
                              error->message);
        }
    }
    return true;
}

// Needs

static const cadre_module *loaded_provider(const cadre_game *game, const char *interface) {
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(game->registry, i)); i++) {
        if (cadre_plugin_offers(&module->library.plugin, interface)) {
            break;
        }
    }
    return module;
}

/// `user` is who cannot do without it, or null.
static bool provide(cadre_game *game, const char *interface, const char *user, cadre_error *error) {
    cadre_path path;
    if (loaded_provider(game, interface)) {
        return true;
    }
    if (!cadre_plugin_locate_provider(game, interface, &path, error) ||
        (path.text[0] && !load(game, path.text, false, error))) {
        return false;
    }
    return !user || loaded_provider(game, interface) ||
           cadre_fail(error, "%s needs %s, which no installed plugin provides", user, interface);
}

/// What a plugin merely wants is not loaded, or a game would vary with what else is installed.
static bool load_needs(cadre_game *game, uint32_t first, cadre_error *error) {
    const cadre_module *module;
    for (uint32_t i = first; (module = cadre_registry_module(game->registry, i)); i++) {
        const cadre_plugin *plugin = &module->library.plugin;
        cadre_path user = cadre_path_format("plugin %s", plugin->name);
        for (const cadre_need *need = plugin->needs; need && need->interface; need++) {
            if (!need->optional && !provide(game, need->interface, user.text, error)) {
                return false;
            }
        }
    }
    return true;
}

/// A build may lack the model reader, and still run games without models.
static bool load_services(cadre_game *game, bool view, cadre_error *error) {
    return provide(game, CADRE_SPATIAL, "the engine", error) &&
           provide(game, CADRE_ANIMATION, "the engine", error) &&
           provide(game, CADRE_MODEL_READER, NULL, error) &&
           (!view || provide(game, CADRE_VIEW, "the engine", error));
}

static bool is_wanted(const cadre_game *game, const char *interface) {
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(game->registry, i)); i++) {
        const cadre_need *need = module->library.plugin.needs;
        for (; need && need->interface; need++) {
            if (strcmp(need->interface, interface) == 0) {
                return true;
            }
        }
    }
    return false;
}

/// Sound cannot change a game, so one plays on without it, as when OpenAL is not installed.
static void load_sound(cadre_game *game) {
    cadre_error failure;
    if (is_wanted(game, CADRE_AUDIO) && !provide(game, CADRE_AUDIO, NULL, &failure)) {
        cadre_warn(game->host, "playing without sound: %s", failure.message);
    }
}

static bool apply_settings(cadre_game *game, uint32_t first, cadre_error *error) {
    cadre_module *module;
    for (uint32_t i = first; (module = cadre_registry_module(game->registry, i)); i++) {
        if (!cadre_game_apply_settings(game, module, error)) {
            return false;
        }
    }
    return true;
}

bool cadre_game_load_plugins(cadre_game *game, const cadre_game_options *options,
                             cadre_error *error) {
    if (!list_plugin_folders(game, options, error) ||
        !gather_providers(game, options->providers, error) ||
        !load_providers(game, options, error) || !load_listed(game, options->plugins, error)) {
        return false;
    }
    if (options->sound) {
        load_sound(game);
    }
    if (!load_services(game, options->view, error) || !load_needs(game, 0, error)) {
        return cadre_fail(error, "%s: %s", cadre_game_file(game), error->message);
    }
    return apply_settings(game, 0, error);
}

bool cadre_game_open_plugins(cadre_game *game, cadre_error *error) {
    cadre_asset_store_fill_context(&game->catalogue);
    if (!cadre_registry_open(game->registry, error)) {
        return false;
    }
    return cadre_module_find(game->catalogue.module, CADRE_ASSETS, &game->assets,
                             sizeof game->assets);
}

// Plugins that come later

/// Makes a plugin the provider of all that it offers, as when one renderer follows another.
static bool prefer(cadre_game *game, const cadre_module *module, cadre_error *error) {
    const cadre_plugin *plugin = &module->library.plugin;
    for (const cadre_offer *offer = plugin->provides; offer && offer->interface; offer++) {
        if (!cadre_registry_choose(game->registry, unversioned(offer->interface).text, plugin->name,
                                   error)) {
            return false;
        }
    }
    return true;
}

void cadre_game_unload_plugins(cadre_game *game, uint32_t first) {
    for (cadre_module *module; (module = cadre_registry_module(game->registry, first));) {
        const cadre_offer *offer = module->library.plugin.provides;
        for (cadre_error ignored; offer && offer->interface; offer++) {
            const cadre_module *earlier = loaded_provider(game, offer->interface);
            if (earlier && earlier != module) {
                prefer(game, earlier, &ignored);
            }
        }
        cadre_registry_unload(module);
    }
}

bool cadre_game_load_new_plugins(cadre_game *game, uint32_t first, cadre_error *error) {
    return load_listed(game, NULL, error) && load_needs(game, 0, error) &&
           apply_settings(game, first, error);
}

cadre_module *cadre_game_load_plugin(cadre_game *game, const char *plugin, cadre_error *error) {
    uint32_t first = 0;
    while (cadre_registry_module(game->registry, first)) {
        first++;
    }
    cadre_module *module = load(game, plugin, false, error);
    if (!module || !prefer(game, module, error) || !load_needs(game, first, error) ||
        !apply_settings(game, first, error) || !cadre_game_open_plugins(game, error)) {
        cadre_game_unload_plugins(game, first);
        return NULL;
    }
    return module;
}

// Loads a game's providers, then its listed plugins, then what they all need.
#include "plugin_set.h"

#include "text/spelling.h"

#include <cadre/animation.h>
#include <cadre/audio.h>
#include <cadre/model.h>
#include <cadre/pieces.h>
#include <cadre/search.h>
#include <cadre/view.h>
#include <kernel/layout.h>

/// A mod's come before its base game's, and so stand in for those of the same name.
static bool load_listed(const cadre_plugin_loader *loader, cadre_error *error) {
    const cadre_game_files *files = loader->files;
    for (uint32_t file = files->count; file-- > 0;) {
        size_t index;
        json_t *item;
        json_array_foreach (json_object_get(files->roots[file], "plugins"), index, item) {
            cadre_path plugin;
            if (!cadre_plugin_in_file(loader, file, json_string_value(item), &plugin, error) ||
                !cadre_plugin_load(loader, plugin.text, file + 1 < files->count, error)) {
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

static bool note_provider(cadre_plugin_set *set, const char *interface, const char *plugin,
                          const char *place, cadre_error *error) {
    json_t *choice = json_pack("[oo]", json_string_nocheck(plugin), json_string_nocheck(place));
    return json_object_set_new_nocheck(set->providers, unversioned(interface).text, choice) == 0 ||
           cadre_fail(error, "out of memory");
}

static bool note_providers(cadre_plugin_set *set, const char *const *overrides,
                           cadre_error *error) {
    const cadre_game_files *files = set->loader.files;
    set->providers = json_object();
    for (uint32_t file = 0; file < files->count; file++) {
        const char *interface;
        json_t *value;
        json_object_foreach (json_object_get(files->roots[file], "providers"), interface, value) {
            cadre_path plugin;
            cadre_path place =
                cadre_path_format("%s: providers.%s", files->paths.items[file], interface);
            if (!cadre_plugin_in_file(&set->loader, file, json_string_value(value), &plugin,
                                      error) ||
                !note_provider(set, interface, plugin.text, place.text, error)) {
                return cadre_fail(error, "%s: %s", place.text, error->message);
            }
        }
    }
    for (; overrides && *overrides; overrides++) {
        const char *equals = strchr(*overrides, '=');
        if (!equals) {
            return cadre_fail(error, "expected INTERFACE=PLUGIN, not \"%s\"", *overrides);
        }
        if (!note_provider(set, *overrides, equals + 1, unversioned(*overrides).text, error)) {
            return false;
        }
    }
    return true;
}

const char *cadre_plugin_set_provider(const cadre_plugin_set *set, const char *interface) {
    const json_t *choice = json_object_get(set->providers, unversioned(interface).text);
    return json_string_value(json_array_get(choice, 0));
}

static bool load_chosen(const cadre_plugin_loader *loader, const char *interface,
                        const char *plugin, cadre_error *error) {
    const cadre_module *module = cadre_plugin_load(loader, plugin, false, error);
    if (!module) {
        return false;
    }
    const cadre_plugin *chosen = &module->library.plugin;
    if (cadre_plugin_offers(chosen, interface)) {
        return cadre_registry_choose(loader->registry, interface, chosen->name, error);
    }
    cadre_spelling spelling = {.given = interface};
    for (const cadre_offer *offer = chosen->provides; offer && offer->interface; offer++) {
        cadre_spelling_consider(&spelling, unversioned(offer->interface).text);
    }
    return cadre_fail(error, "plugin %s does not provide %s%s", chosen->name, interface,
                      cadre_spelling_hint(&spelling));
}

/// A server needs no display or sound, and the frame loop loads its own renderer and platform.
static bool is_left_to_the_host(const char *interface, const cadre_plugin_request *request) {
    if (strcmp(interface, "cadre.audio") == 0) {
        return !request->sound;
    }
    if (strcmp(interface, "cadre.view") == 0 || strcmp(interface, "cadre.stage") == 0) {
        return !request->view;
    }
    return strcmp(interface, "cadre.renderer") == 0 || strcmp(interface, "cadre.platform") == 0;
}

static bool load_providers(const cadre_plugin_set *set, const cadre_plugin_request *request,
                           cadre_error *error) {
    const char *interface;
    json_t *choice;
    json_object_foreach (set->providers, interface, choice) {
        const char *plugin = json_string_value(json_array_get(choice, 0));
        const char *place = json_string_value(json_array_get(choice, 1));
        if (!is_left_to_the_host(interface, request) &&
            !load_chosen(&set->loader, interface, plugin, error)) {
            return cadre_fail(error, "%s: %s", place, error->message);
        }
    }
    return true;
}

// Needs

/// `user` is who cannot do without it.
static bool require(const cadre_plugin_loader *loader, const char *interface, const char *user,
                    cadre_error *error) {
    if (!cadre_plugin_load_provider(loader, interface, error)) {
        return false;
    }
    return cadre_plugin_loaded_provider(loader, interface) ||
           cadre_fail(error,
                      "%s needs %s, which no installed plugin provides; if the game has one, list "
                      "it under \"plugins\"",
                      user, interface);
}

static bool load_publishers(const cadre_plugin_loader *loader, const cadre_entity_vtable *type,
                            const char *user, cadre_error *error) {
    for (uint32_t i = 0; type->state.fields && i < type->state.field_count; i++) {
        const char *interface = cadre_layout_field_at(&type->state, i).shared;
        if (interface && !require(loader, interface, user, error)) {
            return false;
        }
    }
    return true;
}

/// What a plugin merely wants is not loaded, or a game would vary with what else is installed.
static bool load_needs(const cadre_plugin_loader *loader, uint32_t first, cadre_error *error) {
    const cadre_module *module;
    for (uint32_t i = first; (module = cadre_registry_module(loader->registry, i)); i++) {
        const cadre_plugin *plugin = &module->library.plugin;
        cadre_path user = cadre_path_format("plugin %s", plugin->name);
        for (const cadre_need *need = plugin->needs; need && need->interface; need++) {
            if (!need->optional && !require(loader, need->interface, user.text, error)) {
                return false;
            }
        }
        for (size_t k = 0; plugin->entity_types && plugin->entity_types[k]; k++) {
            if (!load_publishers(loader, plugin->entity_types[k], user.text, error)) {
                return false;
            }
        }
    }
    return true;
}

/// A build may lack the model reader, and still run games without models.
static bool load_services(const cadre_plugin_loader *loader, const cadre_plugin_request *request,
                          cadre_error *error) {
    if (!require(loader, CADRE_SEARCHER, "the engine", error) ||
        !require(loader, CADRE_ANIMATION, "the engine", error) ||
        !cadre_plugin_load_provider(loader, CADRE_MODEL_READER, error)) {
        return false;
    }
    if (request->pieces && !require(loader, CADRE_PIECES, "a JSON level", error)) {
        return false;
    }
    return !request->view || require(loader, CADRE_VIEW, "the engine", error);
}

static bool is_wanted(const cadre_registry *registry, const char *interface) {
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(registry, i)); i++) {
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
static void load_sound(const cadre_plugin_loader *loader) {
    cadre_error failure;
    if (is_wanted(loader->registry, CADRE_AUDIO) &&
        !cadre_plugin_load_provider(loader, CADRE_AUDIO, &failure)) {
        cadre_warn(cadre_registry_host(loader->registry), "playing without sound: %s",
                   failure.message);
    }
}

bool cadre_plugin_set_load(cadre_plugin_set *set, const cadre_plugin_request *request,
                           cadre_error *error) {
    const cadre_plugin_loader *loader = &set->loader;
    if (!note_providers(set, request->providers, error) || !load_providers(set, request, error)) {
        return false;
    }
    for (const char *const *plugin = request->plugins; plugin && *plugin; plugin++) {
        if (!cadre_plugin_load(loader, *plugin, false, error)) {
            return false;
        }
    }
    if (!load_listed(loader, error)) {
        return false;
    }
    if (request->sound) {
        load_sound(loader);
    }
    if (!load_services(loader, request, error) || !load_needs(loader, 0, error)) {
        return cadre_fail(error, "%s: %s", cadre_game_files_name(loader->files), error->message);
    }
    return true;
}

void cadre_plugin_set_free(cadre_plugin_set *set) {
    cadre_path_list_free(&set->loader.folders);
    json_decref(set->providers);
}

// Plugins that come later

bool cadre_plugin_set_update(const cadre_plugin_set *set, cadre_error *error) {
    return load_listed(&set->loader, error) && load_needs(&set->loader, 0, error);
}

static bool prefer(const cadre_module *module, cadre_error *error) {
    const cadre_plugin *plugin = &module->library.plugin;
    for (const cadre_offer *offer = plugin->provides; offer && offer->interface; offer++) {
        if (!cadre_registry_choose(module->registry, unversioned(offer->interface).text,
                                   plugin->name, error)) {
            return false;
        }
    }
    return true;
}

cadre_module *cadre_plugin_set_add(const cadre_plugin_set *set, const char *plugin, uint32_t first,
                                   cadre_error *error) {
    cadre_module *module = cadre_plugin_load(&set->loader, plugin, false, error);
    if (!module || !prefer(module, error) || !load_needs(&set->loader, first, error)) {
        return NULL;
    }
    return module;
}

void cadre_plugin_set_truncate(const cadre_plugin_set *set, uint32_t first) {
    for (cadre_module *module; (module = cadre_registry_module(set->loader.registry, first));) {
        const cadre_offer *offer = module->library.plugin.provides;
        for (; offer && offer->interface; offer++) {
            const cadre_module *earlier =
                cadre_plugin_loaded_provider(&set->loader, offer->interface);
            if (earlier && earlier != module) {
                prefer(earlier, &(cadre_error){{0}});
            }
        }
        cadre_registry_unload(module);
    }
}

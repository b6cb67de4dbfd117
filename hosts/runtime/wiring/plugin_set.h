// Which plugins a game loads: those that it lists, those that it picks as providers, the host's own
// services, and whatever any of them needs. Nothing here opens a plugin.
#pragma once

#include "plugin_loader.h"

typedef struct cadre_plugin_set {
    cadre_plugin_loader loader;
    /// By interface, without its version: [name or path, the place that chose it].
    json_t *providers;
} cadre_plugin_set;

/// What the host asks for. The members but the last are those of cadre_game_options.
typedef struct cadre_plugin_request {
    const char *const *plugins;
    const char *const *providers;
    bool view, sound;
    bool pieces; ///< Whether a level is made of them.
} cadre_plugin_request;

/// Call it once, after starting the loader. Free the set even after a failure.
bool cadre_plugin_set_load(cadre_plugin_set *set, const cadre_plugin_request *request,
                           cadre_error *error);
void cadre_plugin_set_free(cadre_plugin_set *set);

/// The name or path of the plugin that was picked for an interface, or null.
const char *cadre_plugin_set_provider(const cadre_plugin_set *set, const char *interface);

/// Loads what the game's files have come to list, and what any plugin has come to need.
bool cadre_plugin_set_update(const cadre_plugin_set *set, cadre_error *error);

/// Loads one more with what it needs, and makes it the provider of all that it offers, as when one
/// renderer follows another. `first` is the number of plugins before the call.
cadre_module *cadre_plugin_set_add(const cadre_plugin_set *set, const char *plugin, uint32_t first,
                                   cadre_error *error);

/// Unloads the plugin at this index and all later ones. Earlier providers take their place again.
void cadre_plugin_set_truncate(const cadre_plugin_set *set, uint32_t first);

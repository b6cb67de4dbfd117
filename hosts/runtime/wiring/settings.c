// What game files say to plugins: `settings`, and the `bindings` of their actions.
#include "open_game.h"

typedef struct settings_source {
    cadre_game *game;
    uint32_t file;
} settings_source;

static bool add_asset(void *user, const char *path, cadre_asset *asset, cadre_error *error) {
    const settings_source *source = user;
    cadre_asset_store *catalogue = &source->game->catalogue;
    cadre_path name = cadre_asset_name(catalogue->folders, source->file, path);
    asset->hash = cadre_name_of(name.text).hash;
    return cadre_asset_store_add(catalogue, name.text, NULL, false, error) != NULL;
}

static bool refuse_entity(void *user, const char *name, cadre_entity *entity, cadre_error *error) {
    (void)user, (void)name, (void)entity;
    return cadre_fail(error,
                      "a setting cannot name an entity, since plugins open before any exists");
}

bool cadre_game_apply_settings(cadre_game *game, cadre_module *module, cadre_error *error) {
    const char *plugin = module->library.plugin.name;
    cadre_path owner = cadre_path_format("plugin %s", plugin);
    cadre_layout layout = module->settings ? *module->settings : (cadre_layout){0};
    layout.name = owner.text;
    for (uint32_t file = 0; file < game->files.count; file++) {
        const json_t *settings = json_object_get(game->files.roots[file], "settings");
        const json_t *values = json_object_get(settings, plugin);
        cadre_field_reader reader = {.host = game->host,
                                     .user = &(settings_source){game, file},
                                     .asset = add_asset,
                                     .entity = refuse_entity};
        if (values && !cadre_record_read(&reader, &layout, values, module->context, error)) {
            return cadre_fail(error, "%s: settings.%s.%s", game->files.paths.items[file], plugin,
                              error->message);
        }
    }
    return cadre_game_load_assets(game, &layout, module->context, false, error);
}

/// A plugin that is installed may yet be loaded: a renderer, or the view, which a server lacks.
static bool check_settings(cadre_game *game, const char *plugin, cadre_error *error) {
    const cadre_module *module = cadre_registry_named(game->registry, plugin);
    cadre_path path;
    if (!module) {
        return cadre_plugin_locate(&game->plugin_folders, plugin, &path, error) ||
               cadre_fail(error, "settings.%s: %s", plugin, error->message);
    }
    return !module->settings ||
           cadre_game_check_referents(game, module->settings, module->context, (cadre_referents){0},
                                      error) ||
           cadre_fail(error, "settings.%s.%s", plugin, error->message);
}

static bool check_binding(const cadre_game *game, const char *name, cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    const cadre_action *action;
    for (uint32_t slot = 0; (action = cadre_world_action(game->world, slot)); slot++) {
        if (strcmp(action->name, name) == 0) {
            return true;
        }
        cadre_spelling_consider(&spelling, action->name);
    }
    return cadre_fail(error, "bindings.%s: no plugin declares this action%s", name,
                      cadre_spelling_hint(&spelling));
}

static bool check_file(cadre_game *game, const json_t *root, cadre_error *error) {
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(root, "settings"), key, value) {
        if (!check_settings(game, key, error)) {
            return false;
        }
    }
    json_object_foreach (json_object_get(root, "bindings"), key, value) {
        if (!check_binding(game, key, error)) {
            return false;
        }
    }
    return true;
}

bool cadre_game_check_options(cadre_game *game, cadre_error *error) {
    for (uint32_t file = game->files.count; file-- > 0;) {
        if (!check_file(game, game->files.roots[file], error)) {
            return cadre_fail(error, "%s: %s", game->files.paths.items[file], error->message);
        }
    }
    return true;
}

const char *cadre_game_binding(const cadre_game *game, const char *action) {
    const json_t *controls = cadre_game_files_get(&game->files, "bindings", action, NULL);
    if (controls) {
        return json_string_value(controls);
    }
    const cadre_action *declared;
    for (uint32_t slot = 0; (declared = cadre_world_action(game->world, slot)); slot++) {
        if (strcmp(declared->name, action) == 0 && declared->bindings) {
            return declared->bindings;
        }
    }
    return "";
}

// Reads `settings` into plugins, and checks what they and `bindings` name once there is a world.
#include "settings.h"

#include "files/plugin_search.h"
#include "text/fields.h"

typedef struct settings_source {
    cadre_asset_store *store;
    uint32_t file;
} settings_source;

static bool add_asset(void *user, const char *path, cadre_asset *asset, cadre_error *error) {
    const settings_source *source = user;
    cadre_path name = cadre_asset_name(source->store->folders, source->file, path);
    asset->hash = cadre_name_of(name.text).hash;
    return cadre_asset_store_add(source->store, name.text, NULL, false, error) != NULL;
}

static bool refuse_entity(void *user, const char *name, cadre_entity *entity, cadre_error *error) {
    (void)user, (void)name, (void)entity;
    return cadre_fail(error,
                      "a setting cannot name an entity, since plugins open before any exists");
}

bool cadre_settings_apply(cadre_name_checker *checker, cadre_module *module, cadre_error *error) {
    const cadre_game_files *files = checker->files;
    const char *plugin = module->library.plugin.name;
    cadre_path owner = cadre_path_format("plugin %s", plugin);
    cadre_layout layout = module->settings ? *module->settings : (cadre_layout){0};
    layout.name = owner.text;
    for (uint32_t file = 0; file < files->count; file++) {
        const json_t *settings = json_object_get(files->roots[file], "settings");
        const json_t *values = json_object_get(settings, plugin);
        cadre_field_reader reader = {.host = checker->store->host,
                                     .user = &(settings_source){checker->store, file},
                                     .asset = add_asset,
                                     .entity = refuse_entity};
        if (values && !cadre_record_read(&reader, &layout, values, module->context, error)) {
            return cadre_fail(error, "%s: settings.%s.%s", files->paths.items[file], plugin,
                              error->message);
        }
    }
    return cadre_load_record_assets(checker, &layout, module->context, false, error);
}

/// A plugin that is installed may yet be loaded: a renderer, or the view, which a server lacks.
static bool check_plugin(cadre_name_checker *checker, const cadre_plugin_loader *loader,
                         const cadre_definitions *definitions, const char *plugin,
                         cadre_error *error) {
    const cadre_module *module = cadre_registry_named(loader->registry, plugin);
    if (!module) {
        cadre_path path, older;
        return cadre_plugin_locate(&loader->folders, plugin, &path, &older, error) ||
               cadre_fail(error, "settings.%s: %s", plugin, error->message);
    }
    if (!module->settings) {
        return true;
    }
    cadre_name_scope scope = {.definitions = definitions};
    return cadre_check_record_names(checker, module->settings, module->context, scope, error) ||
           cadre_fail(error, "settings.%s.%s", plugin, error->message);
}

static bool check_binding(const cadre_world *world, const char *name, cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    const cadre_action *action;
    for (uint32_t slot = 0; (action = cadre_world_action(world, slot)); slot++) {
        if (strcmp(action->name, name) == 0) {
            return true;
        }
        cadre_spelling_consider(&spelling, action->name);
    }
    return cadre_fail(error, "bindings.%s: no plugin declares this action%s", name,
                      cadre_spelling_hint(&spelling));
}

static bool check_file(cadre_name_checker *checker, const cadre_plugin_loader *loader,
                       const cadre_definitions *definitions, const json_t *root,
                       cadre_error *error) {
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(root, "settings"), key, value) {
        if (!check_plugin(checker, loader, definitions, key, error)) {
            return false;
        }
    }
    json_object_foreach (json_object_get(root, "bindings"), key, value) {
        if (!check_binding(definitions->world, key, error)) {
            return false;
        }
    }
    return true;
}

bool cadre_settings_check(cadre_name_checker *checker, const cadre_plugin_loader *loader,
                          const cadre_definitions *definitions, cadre_error *error) {
    const cadre_game_files *files = checker->files;
    for (uint32_t file = files->count; file-- > 0;) {
        if (!check_file(checker, loader, definitions, files->roots[file], error)) {
            return cadre_fail(error, "%s: %s", files->paths.items[file], error->message);
        }
    }
    return true;
}

const char *cadre_settings_binding(const cadre_game_files *files, const cadre_world *world,
                                   const char *action) {
    const json_t *controls = cadre_game_files_get(files, "bindings", action, NULL);
    if (controls) {
        return json_string_value(controls);
    }
    const cadre_action *declared;
    for (uint32_t slot = 0; (declared = cadre_world_action(world, slot)); slot++) {
        if (strcmp(declared->name, action) == 0 && declared->bindings) {
            return declared->bindings;
        }
    }
    return "";
}

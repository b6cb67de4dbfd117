// Joins the definitions to the assets: levels supply entities, and definitions name files.
#include "game_definitions.h"

#include "assets/level_nodes.h"
#include "assets/piece_list.h"
#include "definitions/mentions.h"
#include "definitions/resolve.h"

static bool read_level(const cadre_definitions *definitions, cadre_asset_store *store,
                       cadre_asset asset, cadre_definition_list *entities, cadre_error *error) {
    const cadre_stored_asset *level = cadre_asset_store_find(store, asset);
    if (!level || !level->is_json_level) {
        return cadre_level_split(store, asset, entities, error);
    }
    return cadre_piece_list_read(store, level, NULL, NULL, error) &&
           (!entities || cadre_definitions_add_level(definitions, entities, level->document,
                                                     level->about.name, level->about.path, error));
}

bool cadre_definitions_read_levels(cadre_definitions *definitions,
                                   const cadre_definition_sources *sources, cadre_error *error) {
    if (!cadre_definitions_start(definitions, sources->levels->count, error)) {
        return false;
    }
    for (uint32_t i = 0; i < sources->levels->count; i++) {
        cadre_definition_list *entities = sources->static_level ? NULL : &definitions->levels[i];
        if (!read_level(definitions, sources->checker->store, sources->levels->items[i], entities,
                        error)) {
            return false;
        }
    }
    return true;
}

typedef struct file_loader {
    const cadre_definitions *definitions;
    cadre_name_checker *checker;
} file_loader;

/// Only the files that are left once every override has been applied need to exist.
static bool load_files(void *user, const cadre_definition *definition, cadre_error *error) {
    const file_loader *self = user;
    const cadre_host *host = self->definitions->host;
    if (definition->prefab.model.hash) {
        const char *model = host->spell(host, (cadre_name){definition->prefab.model.hash});
        if (!model) {
            return cadre_fail(error, "model: out of memory");
        }
        if (!cadre_asset_store_expect(self->checker->store, model, true, error)) {
            return cadre_fail(error, "model: %s", error->message);
        }
    }
    const cadre_layout *layout = cadre_definitions_layout(self->definitions, definition);
    return cadre_load_record_assets(self->checker, layout, definition->prefab.state, true, error);
}

static bool check_prefabs(const cadre_definitions *definitions, cadre_name_checker *checker,
                          cadre_error *error) {
    for (uint32_t i = 0; i < definitions->prefabs.count; i++) {
        const cadre_definition *prefab = definitions->prefabs.items[i];
        cadre_name_scope scope = {.definitions = definitions, .model = prefab->prefab.model};
        if (!cadre_check_definition_names(checker, prefab, scope, error)) {
            return false;
        }
    }
    return true;
}

/// A plugin may spawn any type by its name.
static bool load_initial_assets(const cadre_definitions *definitions, cadre_name_checker *checker,
                                cadre_error *error) {
    for (uint32_t i = 0; i < definitions->types->count; i++) {
        const cadre_definition *type = definitions->types->items[i];
        if (!cadre_definition_list_find(&definitions->prefabs, type->name) &&
            !cadre_load_record_assets(checker, cadre_definitions_layout(definitions, type),
                                      type->prefab.state, false, error)) {
            return false;
        }
    }
    return true;
}

bool cadre_definitions_complete(cadre_definitions *definitions,
                                const cadre_definition_sources *sources, cadre_error *error) {
    file_loader loader = {definitions, sources->checker};
    return cadre_definitions_add_files(definitions, sources->static_level, error) &&
           cadre_definitions_add_sets(definitions, sources->sets, error) &&
           cadre_definitions_resolve(definitions, load_files, &loader, error) &&
           check_prefabs(definitions, sources->checker, error) &&
           load_initial_assets(definitions, sources->checker, error);
}

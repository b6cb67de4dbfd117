// Opens and closes a game: its files, then its plugins, then its world. Only this file sees all the
// parts, and it hands each one what it needs.
#include "game_parts.h"

#include "assets/asset_plugin.h"
#include "assets/level_nodes.h"
#include "assets/levels.h"
#include "assets/piece_list.h"
#include "definitions/mentions.h"
#include "files/level_file.h"
#include "game_definitions.h"
#include "level_pieces.h"
#include "plugin_set.h"
#include "settings.h"
#include "spawning.h"

#include <os/file_stamp.h>

#include <stdlib.h>

struct cadre_game {
    cadre_registry *registry;
    const cadre_host *host;
    uint64_t opened_at_ns;
    bool static_level;
    cadre_game_files files;
    json_t *given_sets, *sets;
    cadre_plugin_set plugins;
    cadre_asset_plugin *asset_plugin;
    cadre_assets assets;
    cadre_level_list levels;
    cadre_name_checker checker;
    cadre_world_header start;

    // Made again with each world.
    cadre_world *world;
    cadre_definition_list types;
    cadre_definitions definitions;
    cadre_spawner spawner;
};

static bool blame_game(const cadre_game *game, cadre_error *error) {
    return cadre_fail(error, "%s: %s", cadre_game_file(game), error->message);
}

// Plugins

static bool apply_settings_from(cadre_game *game, uint32_t first, cadre_error *error) {
    cadre_module *module;
    for (uint32_t i = first; (module = cadre_registry_module(game->registry, i)); i++) {
        if (!cadre_game_apply_settings(game, module, error)) {
            return false;
        }
    }
    return true;
}

static bool load_plugins(cadre_game *game, const cadre_game_options *options, cadre_error *error) {
    game->plugins.loader = (cadre_plugin_loader){
        .registry = game->registry,
        .files = &game->files,
        .private_copies = options->registry.private_copies,
        .installed_only = options->installed_plugins_only,
    };
    cadre_plugin_request request = {options->plugins, options->providers, options->view,
                                    options->sound,
                                    cadre_game_has_json_level(&game->files, options->level)};
    return cadre_plugin_loader_start(&game->plugins.loader, options->home, error) &&
           cadre_plugin_set_load(&game->plugins, &request, error) &&
           apply_settings_from(game, 0, error);
}

/// Opens those that are not open.
static bool open_plugins(cadre_game *game, cadre_error *error) {
    cadre_asset_plugin_fill_context(game->asset_plugin);
    return cadre_registry_open(game->registry, error) &&
           cadre_module_find(game->asset_plugin->store.module, CADRE_ASSETS, &game->assets,
                             sizeof game->assets);
}

static bool open_between_hooks(cadre_game *game, const cadre_game_options *options,
                               cadre_error *error) {
    void *user = options->registry.user;
    if (options->before_opening && !options->before_opening(user, game->registry, error)) {
        return false;
    }
    if (!open_plugins(game, error)) {
        return blame_game(game, error);
    }
    if (options->after_opening) {
        options->after_opening(user);
    }
    return true;
}

cadre_module *cadre_game_load_plugin(cadre_game *game, const char *plugin, cadre_error *error) {
    uint32_t first = 0;
    while (cadre_registry_module(game->registry, first)) {
        first++;
    }
    cadre_module *module = cadre_plugin_set_add(&game->plugins, plugin, first, error);
    if (!module || !apply_settings_from(game, first, error) || !open_plugins(game, error)) {
        cadre_game_unload_plugins(game, first);
        return NULL;
    }
    return module;
}

bool cadre_game_load_new_plugins(cadre_game *game, uint32_t first, cadre_error *error) {
    return cadre_plugin_set_update(&game->plugins, error) &&
           apply_settings_from(game, first, error);
}

void cadre_game_unload_plugins(cadre_game *game, uint32_t first) {
    cadre_plugin_set_truncate(&game->plugins, first);
}

bool cadre_game_apply_settings(cadre_game *game, cadre_module *module, cadre_error *error) {
    return cadre_settings_apply(&game->checker, module, error);
}

// Opening and closing

static bool read_files(cadre_game *game, const cadre_game_options *options, cadre_error *error) {
    game->opened_at_ns = cadre_file_clock_ns();
    game->static_level = options->static_level;
    game->given_sets = cadre_sets_parse(options->sets, error);
    game->sets = json_incref(game->given_sets);
    cadre_game_location location = {options->game, options->text, options->folder, options->home};
    if (!game->sets || !cadre_game_files_read(&game->files, &location, game->host, error)) {
        return false;
    }
    game->start = (cadre_world_header){
        .seed = options->seed ? *options->seed : game->files.numbers.seed,
        .rate = game->files.numbers.tick_rate,
        .players = options->players,
    };
    return true;
}

static bool prepare(cadre_game *game, const cadre_game_options *options, cadre_error *error) {
    game->registry = cadre_registry_create(&options->registry, error);
    if (!game->registry || !cadre_registry_add(game->registry, &cadre_tables_plugin, error)) {
        return false;
    }
    game->host = cadre_registry_host(game->registry);
    if (!read_files(game, options, error)) {
        return false;
    }
    game->asset_plugin = cadre_asset_plugin_create(game->registry, &game->files.folders, error);
    if (!game->asset_plugin) {
        return false;
    }
    cadre_asset_store *store = &game->asset_plugin->store;
    store->draws = options->view || options->whole_models;
    game->checker =
        (cadre_name_checker){&game->files, store, &game->assets, json_object(), json_object()};
    if (!load_plugins(game, options, error) || !open_between_hooks(game, options, error) ||
        !cadre_levels_load(&game->levels, store, &game->files, options->level, error)) {
        return false;
    }
    game->start.level = game->levels.items[0];
    return true;
}

cadre_game *cadre_game_open(const cadre_game_options *options, cadre_error *error) {
    cadre_game *game = calloc(1, sizeof *game);
    if (!game) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    if (!prepare(game, options, error) || !cadre_game_make_world(game, error) ||
        (!options->empty && !cadre_game_populate(game, error))) {
        cadre_game_close(game);
        return NULL;
    }
    return game;
}

void cadre_game_close(cadre_game *game) {
    if (!game) {
        return;
    }
    cadre_game_drop_world(game);
    cadre_free(game->host, game->levels.items);
    cadre_asset_plugin_destroy(game->asset_plugin);
    cadre_registry_destroy(game->registry);
    cadre_plugin_set_free(&game->plugins);
    cadre_game_files_free(&game->files);
    json_decref(game->checker.warnings);
    json_decref(game->checker.settled);
    json_decref(game->given_sets);
    json_decref(game->sets);
    free(game);
}

// The world

static bool enter_level(void *user, cadre_error *error) {
    cadre_game *game = user;
    cadre_asset level = cadre_world_header_of(game->world)->level;
    uint32_t index = cadre_levels_find(&game->levels, level);
    if (index == CADRE_NO_INDEX) {
        const char *name = game->host->spell(game->host, (cadre_name){level.hash});
        return cadre_fail(error, "%s: levels: a plugin changes to %s, which is not listed",
                          cadre_game_file(game), name ? name : "a level");
    }
    return cadre_place_level_pieces(game->world, &game->asset_plugin->store, error) &&
           cadre_spawner_enter_level(&game->spawner, &game->definitions.levels[index], error);
}

static bool create_world(cadre_game *game, cadre_error *error) {
    game->world = cadre_world_open(game->registry, &game->start, error);
    if (!game->world || !cadre_define_types(game->host, game->world, &game->types, error)) {
        return blame_game(game, error);
    }
    game->definitions.world = game->world;
    game->spawner = (cadre_spawner){game->world, &game->definitions, &game->checker, NULL};
    cadre_world_set_level_loader(game->world, enter_level, game);
    return true;
}

static cadre_definition_sources definition_sources(cadre_game *game, const json_t *sets) {
    return (cadre_definition_sources){&game->checker, &game->levels, game->static_level, sets};
}

bool cadre_game_make_world(cadre_game *game, cadre_error *error) {
    cadre_game_drop_world(game);
    cadre_asset_plugin_forget_folders(game->asset_plugin);
    if (!open_plugins(game, error)) {
        return blame_game(game, error);
    }
    cadre_definitions *definitions = &game->definitions;
    *definitions = (cadre_definitions){game->host, &game->files, .types = &game->types};
    cadre_definition_sources sources = definition_sources(game, game->sets);
    bool made = cadre_definitions_read_levels(definitions, &sources, error) &&
                create_world(game, error) &&
                cadre_definitions_complete(definitions, &sources, error) &&
                cadre_spawner_add_prefabs(&game->spawner, error) &&
                cadre_settings_check(&game->checker, &game->plugins.loader, definitions, error);
    if (!made) {
        cadre_game_drop_world(game);
    }
    return made;
}

void cadre_game_drop_world(cadre_game *game) {
    if (game->world) {
        cadre_world_destroy(game->world);
    }
    game->world = NULL;
    cadre_definitions_free(&game->definitions);
    cadre_definition_list_free(game->host, &game->types);
    json_object_clear(game->checker.settled);
}

bool cadre_game_use_sets(cadre_game *game, json_t *sets, cadre_error *error) {
    if (json_equal(sets, game->sets)) {
        return true;
    }
    cadre_definitions fresh = {game->host, &game->files, game->world, .types = &game->types};
    cadre_definition_sources sources = definition_sources(game, sets);
    if (!cadre_definitions_read_levels(&fresh, &sources, error) ||
        !cadre_definitions_complete(&fresh, &sources, error)) {
        cadre_definitions_free(&fresh);
        return false;
    }
    cadre_definitions_free(&game->definitions);
    game->definitions = fresh;
    json_decref(game->sets);
    game->sets = json_incref(sets);
    return cadre_spawner_add_prefabs(&game->spawner, error);
}

bool cadre_game_populate(cadre_game *game, cadre_error *error) {
    const cadre_definition_list *entities = &game->definitions.levels[0];
    const char *level = game->assets.path(game->assets.self, game->start.level);
    // A level's own entities come first.
    bool has_entities = entities->count > 0 && entities->items[0]->first->level;
    if (level && !has_entities && !cadre_level_is_json(level)) {
        cadre_warn(game->host,
                   "%s: this level has no entities; if it should, give its objects the custom "
                   "property \"type\", and tick Include > Custom Properties in Blender's glTF "
                   "export",
                   level);
    }
    return enter_level(game, error);
}

bool cadre_game_place_pieces(cadre_game *game, cadre_error *error) {
    return cadre_place_level_pieces(game->world, &game->asset_plugin->store, error) &&
           cadre_world_commit(game->world, NULL, error);
}

json_t *cadre_game_level_pieces(const cadre_game *game) {
    const cadre_stored_asset *level = cadre_asset_store_find(
        &game->asset_plugin->store, cadre_world_header_of(game->world)->level);
    return level ? json_object_get(level->document, "pieces") : NULL;
}

bool cadre_game_spawn_entities(cadre_game *game, const uint32_t *copies, cadre_error *error) {
    return cadre_spawner_add_entities(&game->spawner, cadre_game_entities(game), copies, error);
}

// Assets

bool cadre_game_load_model(cadre_game *game, const char *path, cadre_asset *asset,
                           cadre_error *error) {
    cadre_path name = cadre_asset_name(&game->files.folders, game->files.count - 1, path);
    asset->hash = cadre_name_of(name.text).hash;
    return cadre_asset_store_add(&game->asset_plugin->store, name.text, NULL, true, error) != NULL;
}

const cadre_game_asset *cadre_game_load_named_asset(cadre_game *game, const char *name,
                                                    cadre_error *error) {
    static const cadre_game_asset without_a_file = {.name = "", .path = ""};
    if (cadre_asset_is_built_in(name)) {
        return &without_a_file;
    }
    const cadre_stored_asset *entry =
        cadre_asset_store_add_untrusted(&game->asset_plugin->store, name, false, error);
    return entry ? &entry->about : NULL;
}

bool cadre_game_load_named_level(cadre_game *game, const char *name, cadre_error *error) {
    if (!cadre_level_check_name(name, error)) {
        return false;
    }
    cadre_asset level = {cadre_name_of(name).hash};
    if (cadre_levels_find(&game->levels, level) != CADRE_NO_INDEX) {
        return true;
    }
    if (cadre_level_is_json(name)) { // It decides which plugins are loaded.
        return cadre_fail(error, "%s: the game does not list this level; give it with --level",
                          cadre_level_place_of(&game->files.folders, name).name);
    }
    cadre_asset_store *store = &game->asset_plugin->store;
    return cadre_asset_store_add_untrusted(store, name, true, error) &&
           cadre_level_split(store, level, NULL, error);
}

const cadre_game_asset *cadre_game_asset_at(const cadre_game *game, uint32_t index) {
    const cadre_stored_asset *entry = cadre_asset_store_at(&game->asset_plugin->store, index);
    return entry ? &entry->about : NULL;
}

// The parts

cadre_registry *cadre_game_registry(const cadre_game *game) {
    return game->registry;
}

cadre_world *cadre_game_world(const cadre_game *game) {
    return game->world;
}

const cadre_assets *cadre_game_assets(const cadre_game *game) {
    return &game->assets;
}

const char *cadre_game_file(const cadre_game *game) {
    return cadre_game_files_name(&game->files);
}

const char *cadre_game_file_at(const cadre_game *game, uint32_t index) {
    return index < game->files.count ? game->files.paths.items[index] : NULL;
}

uint32_t cadre_game_tick_rate(const cadre_game *game) {
    return game->start.rate;
}

uint64_t cadre_game_max_frame_step_ns(const cadre_game *game) {
    // The allowance keeps a step such as 0.1 from being rounded up by its last bit.
    return (uint64_t)ceil(game->files.numbers.max_frame_step * 1e9 - 1e-3);
}

const cadre_host *cadre_game_host(const cadre_game *game) {
    return game->host;
}

const cadre_game_files *cadre_game_files_of(const cadre_game *game) {
    return &game->files;
}

const json_t *cadre_game_sets(const cadre_game *game) {
    return game->sets;
}

cadre_asset_store *cadre_game_asset_store(cadre_game *game) {
    return &game->asset_plugin->store;
}

const void *cadre_game_initial_state(const cadre_game *game, uint32_t type) {
    return game->types.items[type]->prefab.state;
}

const cadre_definition_list *cadre_game_prefabs(const cadre_game *game) {
    return &game->definitions.prefabs;
}

const cadre_definition_list *cadre_game_entities(const cadre_game *game) {
    static const cadre_definition_list none;
    uint32_t index = cadre_levels_find(&game->levels, cadre_world_header_of(game->world)->level);
    return index == CADRE_NO_INDEX ? &none : &game->definitions.levels[index];
}

bool cadre_game_has_private_copies(const cadre_game *game) {
    return game->plugins.loader.private_copies;
}

uint64_t cadre_game_opened_at_ns(const cadre_game *game) {
    return game->opened_at_ns;
}

void cadre_game_exchange_file(cadre_game *game, uint32_t file, json_t **root) {
    json_t *old = game->files.roots[file];
    game->files.roots[file] = *root;
    *root = old;
}

const json_t *cadre_game_given_sets(const cadre_game *game) {
    return game->given_sets;
}

const char *cadre_game_provider(const cadre_game *game, const char *interface) {
    return cadre_plugin_set_provider(&game->plugins, interface);
}

const char *cadre_game_binding(const cadre_game *game, const char *action) {
    return cadre_settings_binding(&game->files, game->world, action);
}

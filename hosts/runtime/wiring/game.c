// Opens and closes a game: its files, then its plugins, then its world.
#include "files/missing_file.h"
#include "open_game.h"

#include <stdlib.h>

/// A navmesh steers the simulation, so saves, replays and servers must know its hash too.
static bool add_navmesh(cadre_game *game, const cadre_game_asset *level, cadre_error *error) {
    cadre_path name, path;
    bool baked = cadre_navmesh_path(level->name, name.text, sizeof name.text) &&
                 cadre_navmesh_path(level->path, path.text, sizeof path.text) &&
                 cadre_path_is_file(path.text);
    return !baked || cadre_asset_store_add(&game->catalogue, name.text, path.text, false, error);
}

static bool add_level(cadre_game *game, const char *name, const char *path, cadre_error *error) {
    if (*cadre_asset_node_suffix(name)) {
        return cadre_fail(error, "%s: a level is a whole file, not one node", name);
    }
    cadre_asset asset = {cadre_name_of(name).hash};
    for (uint32_t i = 0; i < game->level_count; i++) {
        if (game->levels[i].asset.hash == asset.hash) {
            return true;
        }
    }
    game->levels[game->level_count++].asset = asset;
    if (!*name) {
        return true;
    }
    const cadre_stored_asset *level =
        cadre_asset_store_add(&game->catalogue, name, path, true, error);
    return level && add_navmesh(game, &level->about, error);
}

static bool add_named_level(cadre_game *game, uint32_t file, const char *path, const char *place,
                            cadre_error *error) {
    cadre_path name = *path ? cadre_asset_name(&game->files.folders, file, path) : (cadre_path){""};
    return add_level(game, name.text, NULL, error) ||
           cadre_fail(error, "%s: %s: %s", game->files.paths.items[file], place, error->message);
}

static bool add_games_level(cadre_game *game, cadre_error *error) {
    uint32_t file = 0;
    const char *path = json_string_value(cadre_game_files_get(&game->files, "level", NULL, &file));
    return add_named_level(game, file, path ? path : "", "level", error);
}

static bool add_first_level(cadre_game *game, const char *override, cadre_error *error) {
    const cadre_path_list *folders = &game->files.folders;
    if (override && !cadre_path_is_file(override)) {
        cadre_path_explain_absence(".", override, error);
        return false;
    }
    if (override) {
        return add_level(game, cadre_asset_name_of_level(folders, override).text, override, error);
    }
    return add_games_level(game, error);
}

/// All are loaded now, so that a fault shows at once and a change of level waits for no file.
static bool add_levels(cadre_game *game, const char *override, cadre_error *error) {
    size_t listed = 0;
    for (uint32_t file = 0; file < game->files.count; file++) {
        listed += json_array_size(json_object_get(game->files.roots[file], "levels"));
    }
    game->levels = calloc(listed + 2, sizeof *game->levels);
    if (!game->levels) {
        return cadre_fail(error, "out of memory");
    }
    if (!add_first_level(game, override, error) || (listed && !add_games_level(game, error))) {
        return false;
    }
    game->start.level = game->levels[0].asset;
    for (uint32_t file = 0; file < game->files.count; file++) {
        size_t index;
        json_t *path;
        json_array_foreach (json_object_get(game->files.roots[file], "levels"), index, path) {
            cadre_path place = cadre_path_format("levels[%zu]", index);
            if (!add_named_level(game, file, json_string_value(path), place.text, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool open_plugins(cadre_game *game, cadre_error *error) {
    return cadre_game_open_plugins(game, error) ||
           cadre_fail(error, "%s: %s", cadre_game_file(game), error->message);
}

static bool open_between_hooks(cadre_game *game, const cadre_game_options *options,
                               cadre_error *error) {
    void *user = options->registry.user;
    bool opened =
        (!options->before_opening || options->before_opening(user, game->registry, error)) &&
        open_plugins(game, error);
    if (opened && options->after_opening) {
        options->after_opening(user);
    }
    return opened;
}

static bool prepare(cadre_game *game, const cadre_game_options *options, cadre_error *error) {
    game->registry = cadre_registry_create(&options->registry, error);
    if (!game->registry) {
        return false;
    }
    game->host = cadre_registry_host(game->registry);
    game->private_copies = options->registry.private_copies;
    clock_gettime(CLOCK_REALTIME_COARSE, &game->opened_at);
    game->static_level = options->static_level;
    game->warnings = json_object();
    if (!cadre_game_parse_sets(game, options->sets, error) ||
        !cadre_game_files_read(&game->files, options, game->host, error)) {
        return false;
    }
    game->start = (cadre_world_header){
        .seed = options->seed ? *options->seed : game->files.numbers.seed,
        .rate = game->files.numbers.tick_rate,
        .players = options->players,
    };
    return cadre_asset_store_init(&game->catalogue, game->registry, &game->files.folders, error) &&
           cadre_game_load_plugins(game, options, error) &&
           open_between_hooks(game, options, error) && add_levels(game, options->level, error);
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

void cadre_game_drop_world(cadre_game *game) {
    if (game->world) {
        cadre_world_destroy(game->world);
    }
    game->world = NULL;
    for (void **state = game->initial_states; state && *state; state++) {
        free(*state);
    }
    free(game->initial_states);
    game->initial_states = NULL;
    cadre_definition_list_free(&game->prefabs);
    for (uint32_t i = 0; i < game->level_count; i++) {
        cadre_definition_list_free(&game->levels[i].entities);
    }
    json_decref(game->references);
    game->references = NULL;
}

void cadre_game_close(cadre_game *game) {
    if (game) {
        cadre_game_drop_world(game);
        cadre_registry_destroy(game->registry);
        cadre_asset_store_free(&game->catalogue);
        cadre_game_files_free(&game->files);
        cadre_path_list_free(&game->plugin_folders);
        json_decref(game->providers);
        json_decref(game->sets);
        json_decref(game->warnings);
        free(game->levels);
        free(game);
    }
}

/// They are copied because a prefab may take a type's name, and so its place in the world.
static bool copy_initial_states(cadre_game *game, cadre_error *error) {
    uint32_t count = 0;
    while (cadre_world_type(game->world, count)) {
        count++;
    }
    game->initial_states = calloc(count + 1, sizeof(void *));
    if (!game->initial_states) {
        return cadre_fail(error, "out of memory");
    }
    for (uint32_t i = 0; i < count; i++) {
        const cadre_layout *layout = cadre_world_type(game->world, i)->state;
        game->initial_states[i] = malloc(layout->size + 1);
        if (!game->initial_states[i]) {
            return cadre_fail(error, "out of memory");
        }
        if (!cadre_layout_initialise(game->host, layout, game->initial_states[i], error)) {
            return false;
        }
    }
    return true;
}

/// A plugin may spawn any type by its name.
static bool load_initial_assets(cadre_game *game, cadre_error *error) {
    const cadre_type_info *type;
    for (uint32_t i = 0; (type = cadre_world_type(game->world, i)); i++) {
        if (!cadre_definition_list_find(&game->prefabs, type->state->name) &&
            !cadre_game_load_assets(game, type->state, game->initial_states[i], false, error)) {
            return false;
        }
    }
    return true;
}

static bool create_world(cadre_game *game, cadre_error *error) {
    game->references = json_array();
    game->world = cadre_world_create(game->registry, &game->start, error);
    if (game->world) {
        cadre_world_set_level_loader(game->world, cadre_game_enter_level, game);
    }
    return (game->world && copy_initial_states(game, error)) ||
           cadre_fail(error, "%s: %s", cadre_game_file(game), error->message);
}

bool cadre_game_make_world(cadre_game *game, cadre_error *error) {
    cadre_game_drop_world(game);
    bool made = open_plugins(game, error) && cadre_game_gather_levels(game, error) &&
                create_world(game, error) && cadre_game_gather(game, error) &&
                cadre_game_resolve(game, error) && cadre_game_register_prefabs(game, error) &&
                cadre_game_check_options(game, error) && load_initial_assets(game, error);
    if (!made) {
        cadre_game_drop_world(game);
    }
    return made;
}

bool cadre_game_load_model(cadre_game *game, const char *path, cadre_asset *asset,
                           cadre_error *error) {
    cadre_path name = cadre_asset_name(&game->files.folders, game->files.count - 1, path);
    asset->hash = cadre_name_of(name.text).hash;
    return cadre_asset_store_add(&game->catalogue, name.text, NULL, true, error) != NULL;
}

const cadre_game_asset *cadre_game_asset_at(const cadre_game *game, uint32_t index) {
    return index < game->catalogue.count ? &game->catalogue.entries[index]->about : NULL;
}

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
    return game->files.paths.items[game->files.count - 1];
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
    return &game->catalogue;
}

const void *cadre_game_initial_state(const cadre_game *game, uint32_t type) {
    return game->initial_states[type];
}

const cadre_definition_list *cadre_game_prefabs(const cadre_game *game) {
    return &game->prefabs;
}

const cadre_definition_list *cadre_game_entities(const cadre_game *game) {
    static const cadre_definition_list none;
    for (uint32_t i = 0; i < game->level_count; i++) {
        if (game->levels[i].asset.hash == cadre_world_header_of(game->world)->level.hash) {
            return &game->levels[i].entities;
        }
    }
    return &none;
}

bool cadre_game_has_private_copies(const cadre_game *game) {
    return game->private_copies;
}

uint64_t cadre_game_opened_at_ns(const cadre_game *game) {
    return (uint64_t)game->opened_at.tv_sec * 1000000000 + (uint64_t)game->opened_at.tv_nsec;
}

void cadre_game_exchange_file(cadre_game *game, uint32_t file, json_t **root) {
    json_t *old = game->files.roots[file];
    game->files.roots[file] = *root;
    *root = old;
}

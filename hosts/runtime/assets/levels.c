// Loads the levels that the game's files list, with their navmeshes.
#include "levels.h"

#include "files/missing_file.h"

#include <cadre/assets.h>

typedef struct level_loader {
    cadre_level_list *levels;
    cadre_asset_store *store;
    const cadre_game_files *files;
} level_loader;

uint32_t cadre_levels_find(const cadre_level_list *levels, cadre_asset level) {
    for (uint32_t i = 0; i < levels->count; i++) {
        if (levels->items[i].hash == level.hash) {
            return i;
        }
    }
    return CADRE_NO_INDEX;
}

bool cadre_level_check_name(const char *name, cadre_error *error) {
    return !*cadre_asset_node_suffix(name) ||
           cadre_fail(error, "%s: a level is a whole file, not one node", name);
}

/// A navmesh steers the simulation, so saves, replays and servers must know its hash too.
static bool add_navmesh(cadre_asset_store *store, const cadre_game_asset *level,
                        cadre_error *error) {
    cadre_path name, path;
    bool baked = cadre_navmesh_path(level->name, name.text, sizeof name.text) &&
                 cadre_navmesh_path(level->path, path.text, sizeof path.text) &&
                 cadre_path_is_file(path.text);
    return !baked || cadre_asset_store_add(store, name.text, path.text, false, error);
}

static bool add_level(const level_loader *self, const char *name, const char *path,
                      cadre_error *error) {
    if (!cadre_level_check_name(name, error)) {
        return false;
    }
    cadre_asset asset = {cadre_name_of(name).hash};
    if (cadre_levels_find(self->levels, asset) != CADRE_NO_INDEX) {
        return true;
    }
    if (!CADRE_APPEND(self->store->host, *self->levels, asset)) {
        return cadre_fail(error, "out of memory");
    }
    if (!*name) {
        return true;
    }
    const cadre_stored_asset *level = cadre_asset_store_add_level(self->store, name, path, error);
    return level && (level->is_json_level || add_navmesh(self->store, &level->about, error));
}

static bool add_from_file(const level_loader *self, uint32_t file, const char *path,
                          const char *place, cadre_error *error) {
    const cadre_game_files *files = self->files;
    cadre_path name = *path ? cadre_asset_name(&files->folders, file, path) : (cadre_path){""};
    return add_level(self, name.text, NULL, error) ||
           cadre_fail(error, "%s: %s: %s", files->paths.items[file], place, error->message);
}

static bool add_games_level(const level_loader *self, cadre_error *error) {
    uint32_t file = 0;
    const char *path = json_string_value(cadre_game_files_get(self->files, "level", NULL, &file));
    return add_from_file(self, file, path ? path : "", "level", error);
}

static bool add_first_level(const level_loader *self, const char *override, cadre_error *error) {
    if (!override) {
        return add_games_level(self, error);
    }
    if (!cadre_path_is_file(override)) {
        cadre_path_explain_absence(".", override, error);
        return false;
    }
    cadre_path name = cadre_asset_name_of_level(&self->files->folders, override);
    return add_level(self, name.text, override, error);
}

bool cadre_levels_load(cadre_level_list *levels, cadre_asset_store *store,
                       const cadre_game_files *files, const char *override, cadre_error *error) {
    level_loader self = {levels, store, files};
    if (!add_first_level(&self, override, error)) {
        return false;
    }
    for (uint32_t file = 0; file < files->count; file++) {
        const json_t *listed = json_object_get(files->roots[file], "levels");
        // A game that changes levels may go back to its own, whichever one it started on.
        if (json_array_size(listed) && !add_games_level(&self, error)) {
            return false;
        }
        size_t index;
        json_t *path;
        json_array_foreach (listed, index, path) {
            cadre_path place = cadre_path_format("levels[%zu]", index);
            if (!add_from_file(&self, file, json_string_value(path), place.text, error)) {
                return false;
            }
        }
    }
    return true;
}

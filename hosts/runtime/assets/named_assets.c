// Loads the assets that a save, a replay or a server names, none of which is trusted.
#include "wiring/open_game.h"

static const cadre_stored_asset *load(cadre_game *game, const char *name, bool is_model,
                                      cadre_error *error) {
    cadre_path file = cadre_path_format("%.*s", (int)(cadre_asset_node_suffix(name) - name), name);
    bool known =
        cadre_asset_store_find(&game->catalogue, (cadre_asset){cadre_name_of(file.text).hash});
    if (!known && cadre_path_may_leave(file.text)) {
        cadre_fail(error, "%s: it lies outside the game, whose own files do not name it", name);
        return NULL;
    }
    return cadre_asset_store_add(&game->catalogue, name, NULL, is_model, error);
}

const cadre_game_asset *cadre_game_load_named_asset(cadre_game *game, const char *name,
                                                    cadre_error *error) {
    const cadre_stored_asset *entry = load(game, name, false, error);
    return entry ? &entry->about : NULL;
}

bool cadre_game_load_named_level(cadre_game *game, const char *name, cadre_error *error) {
    if (*cadre_asset_node_suffix(name)) {
        return cadre_fail(error, "%s: a level is a whole file, not one node", name);
    }
    const cadre_stored_asset *entry = load(game, name, true, error);
    return entry && (entry->about.asset.hash == game->start.level.hash ||
                     cadre_game_split_level(game, entry->about.asset, error));
}

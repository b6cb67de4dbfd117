// A game's levels: the files that it may start on or change to.
#pragma once

#include "asset_store.h"
#include "files/game_files.h"

/// The first is the one that the game starts on, and is the null asset if there is none.
typedef CADRE_ARRAY(cadre_asset) cadre_level_list;

/// Loads them all, so that a fault shows at once and a change of level waits for no file.
/// `override` is the path from --level, or null. Free the items even after a failure.
bool cadre_levels_load(cadre_level_list *levels, cadre_asset_store *store,
                       const cadre_game_files *files, const char *override, cadre_error *error);

/// The level's index, or CADRE_NO_INDEX.
uint32_t cadre_levels_find(const cadre_level_list *levels, cadre_asset level);

/// Refuses a name with a node suffix.
bool cadre_level_check_name(const char *name, cadre_error *error);

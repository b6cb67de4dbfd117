// Puts the pieces of a JSON level into a world.
#pragma once

#include "assets/asset_store.h"

#include <game/world.h>

/// Places those of the level that the world is on, in place of any that came from its file before.
/// It commits nothing, and does nothing on any other kind of level.
bool cadre_place_level_pieces(cadre_world *world, cadre_asset_store *store, cadre_error *error);

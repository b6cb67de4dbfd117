// The levels that a game has left and may return to. A world has none of this unless one of its
// plugins needs CADRE_KEPT_LEVELS.
#pragma once

#include <game/world.h>

/// Call it once the world has all its other keyed tables.
bool kept_levels_add(cadre_world *world, cadre_error *error);

bool kept_levels_are_enabled(const cadre_world *world);

/// Copies these entities, the links among them, their rows and the level's. The caller then removes
/// them, and holds their ids. False if the world has failed.
bool kept_levels_store(cadre_world *world, uint64_t number, const cadre_entity *leaving,
                       uint32_t count);

/// False, writing nothing, if none is kept under that number.
bool kept_levels_find(const cadre_world *world, uint64_t number, cadre_asset *level);

/// Moves a level that is kept into the world.
bool kept_levels_bring_back(cadre_world *world, uint64_t number, cadre_error *error);

bool kept_levels_forget(cadre_world *world, uint64_t number);

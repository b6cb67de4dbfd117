// The actions that a Controller has no room for. They are rows of a keyed table, which a game has
// only if it declares more than CADRE_MAX_ACTIONS.
#pragma once

#include <game/world.h>

bool extra_actions_add(cadre_world *world, cadre_error *error);

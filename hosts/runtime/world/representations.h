#pragma once

#include <game/world.h>

/// Gives a new world the Representations and presenters of its registry's open plugins.
bool representations_add(cadre_world *world, cadre_error *error);

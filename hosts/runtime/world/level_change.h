// The change of level: cadre_change_level, cadre_keep, and the interface of kept levels.
#pragma once

#include <cadre/kept_levels.h>
#include <game/world.h>

extern const cadre_kept_levels kept_levels_interface;

bool level_change_add(cadre_world *world, cadre_error *error);

/// True from the end of the old level until the new one has been set up.
bool level_is_changing(const cadre_world *world);

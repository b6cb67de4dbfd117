// What a ray meets in the picture: entities where this frame shows them, and the level.
#pragma once

#include <cadre/scene.h>

typedef struct view_context view_context;

/// `targets` are of cadre_pick_target.
bool picking_cast(view_context *view, uint32_t game_view, cadre_ray ray, uint32_t targets,
                  cadre_hit *hit);

// The camera from which a game view's shadows are drawn.
#pragma once

#include <cadre/scene.h>

/// Looks along the sunlight at the first `distance` metres of the world in view. Its size does not
/// follow the viewer, and it moves by whole texels, so that shadows do not crawl.
cadre_camera shadow_camera_for(const cadre_game_view *game_view, cadre_vec3 to_sun, cadre_box world,
                               float distance, uint32_t texels);

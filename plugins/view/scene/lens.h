// The geometry of a camera: what it sees, where that lands on screen, and what shades it.
#pragma once

#include <cadre/scene.h>

cadre_camera lens_default(void);

/// Replaces whatever no picture could be taken with by the default.
cadre_camera lens_repaired(cadre_camera camera);

/// Looks down on a box from the front right, from just far enough to see it all.
cadre_camera lens_framing(cadre_box box, float aspect);

/// Writes six planes that face inwards.
void lens_planes(const cadre_camera *camera, float aspect, cadre_plane *planes);

float lens_aspect(const cadre_game_view *game_view);
bool lens_to_screen(const cadre_game_view *game_view, cadre_vec3 point, cadre_vec2 *pixel);
cadre_ray lens_to_ray(const cadre_game_view *game_view, cadre_vec2 pixel);

/// A camera that looks along the sunlight at the first `distance` metres of the world in view. Its
/// size does not follow the viewer, and it moves by whole texels, so that shadows do not crawl.
cadre_camera lens_shadow(const cadre_game_view *game_view, cadre_vec3 to_sun, cadre_box world,
                         float distance, uint32_t texels);

// What a camera sees, and where that lands on the screen.
#pragma once

#include <cadre/camera.h>
#include <cadre/scene.h>

#define FRUSTUM_PLANES 6

/// Writes the planes, which face inwards.
void frustum_of(const cadre_camera *camera, float aspect, cadre_plane planes[FRUSTUM_PLANES]);

/// The same for a shadow camera. It has no near plane: renderers flatten what is nearer the sun
/// onto that plane, so a caster at any height casts.
void caster_frustum_of(const cadre_camera *sun, cadre_plane planes[FRUSTUM_PLANES]);

float aspect_of(const cadre_game_view *game_view);

/// False for a point behind the camera.
bool project_to_pixel(const cadre_game_view *game_view, cadre_vec3 point, cadre_vec2 *pixel);

cadre_ray ray_through_pixel(const cadre_game_view *game_view, cadre_vec2 pixel);

/// A box that a camera can be fitted to.
static inline cadre_box or_unit_cube(cadre_box box) {
    bool empty = !(box.min.x <= box.max.x) || cadre_distance(box.min, box.max) == 0;
    return empty ? (cadre_box){{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}} : box;
}

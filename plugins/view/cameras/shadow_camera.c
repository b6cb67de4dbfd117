// Fits the sun's camera to what a game view sees.
#include "cameras/shadow_camera.h"

#include "cameras/projection.h"

/// How far towards the sun the shadow map tells depths apart, in metres.
#define DEPTH_RANGE 200.0f

/// Up to a power of the square root of two, so that a growing world rarely resizes its shadows.
static float rounded_up(float size) {
    return exp2f(ceilf(2 * log2f(size)) / 2);
}

static float snapped(float position, float texel) {
    return roundf(position / texel) * texel;
}

/// The middle of what should have shadows, and its radius.
static cadre_vec3 shaded_centre(const cadre_game_view *game_view, cadre_box world, float *radius) {
    const cadre_camera *camera = &game_view->camera;
    if (camera->fov == 0) {
        *radius =
            cadre_max(*radius, rounded_up(hypotf(aspect_of(game_view), 1) * camera->height / 2));
    }
    float whole = rounded_up(cadre_length(cadre_box_half(world)));
    if (whole <= *radius) {
        *radius = whole;
        return cadre_box_centre(world);
    }
    // A camera that looks in from outside the world should not spend its shadows on thin air.
    cadre_vec3 nearest = cadre_vec3_min(cadre_vec3_max(camera->position, world.min), world.max);
    float ahead = cadre_distance(nearest, camera->position) + 0.8f * *radius;
    return cadre_add(camera->position, cadre_rotate(camera->rotation, cadre_vec3_of(0, 0, -ahead)));
}

cadre_camera shadow_camera_for(const cadre_game_view *game_view, cadre_vec3 to_sun, cadre_box world,
                               float distance, uint32_t texels) {
    world = or_unit_cube(world);
    float radius = distance / 1.8f;
    cadre_quat rotation = cadre_quat_facing(to_sun);
    cadre_vec3 centre =
        cadre_rotate(cadre_quat_inverse(rotation), shaded_centre(game_view, world, &radius));
    float texel = 2 * radius / (float)texels;
    float back =
        cadre_max(radius, cadre_min(rounded_up(cadre_length(cadre_box_half(world))), DEPTH_RANGE));
    centre = cadre_vec3_of(snapped(centre.x, texel), snapped(centre.y, texel),
                           snapped(centre.z, texel) + back);
    return (cadre_camera){.position = cadre_rotate(rotation, centre),
                          .rotation = rotation,
                          .height = 2 * radius,
                          .far_plane = back + radius};
}

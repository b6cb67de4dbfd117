// See lens.h.
#include "lens.h"

#include <cadre/camera.h>

/// How far towards the sun something can be and still shade the view, in metres.
#define LONGEST_SHADOW 200.0f

/// How much of the picture a framed box may fill.
#define FRAMED_SHARE 0.9f

cadre_camera lens_default(void) {
    return (cadre_camera){
        .rotation = {0, 0, 0, 1}, .fov = 1, .near_plane = 0.1f, .far_plane = 2000};
}

cadre_camera lens_repaired(cadre_camera camera) {
    cadre_camera usual = lens_default();
    bool orthographic = camera.fov == 0 && camera.height > 0 && isfinite(camera.height);
    if (!orthographic && !(camera.fov > 0 && camera.fov < CADRE_PI)) {
        camera.fov = usual.fov;
    }
    if (!isfinite(camera.near_plane) || (!orthographic && camera.near_plane <= 0)) {
        camera.near_plane = usual.near_plane;
    }
    if (!isfinite(camera.far_plane) || camera.far_plane <= camera.near_plane) {
        camera.far_plane = camera.near_plane + usual.far_plane;
    }
    if (!isfinite(cadre_length(camera.position))) {
        camera.position = usual.position;
    }
    bool turned = isfinite(cadre_quat_dot(camera.rotation, camera.rotation));
    camera.rotation = turned ? cadre_quat_normalize(camera.rotation) : usual.rotation;
    return camera;
}

static cadre_box or_unit_cube(cadre_box box) {
    bool empty = !(box.min.x <= box.max.x) || cadre_distance(box.min, box.max) == 0;
    return empty ? (cadre_box){{-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}} : box;
}

cadre_camera lens_framing(cadre_box box, float aspect) {
    box = or_unit_cube(box);
    cadre_camera camera = lens_default();
    cadre_vec3 back = cadre_normalize(cadre_vec3_of(0.4f, 0.45f, 1));
    camera.rotation = cadre_quat_facing(back);
    cadre_vec3 half = cadre_box_half(box);
    float slope = FRAMED_SHARE * cadre_camera_half_height(&camera);
    float distance = 1.1f * cadre_length(half);
    for (int i = 0; i < 8; i++) {
        cadre_vec3 corner = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y,
                             i & 4 ? half.z : -half.z};
        corner = cadre_rotate(cadre_quat_inverse(camera.rotation), corner);
        distance = cadre_max(
            distance, corner.z + cadre_max(fabsf(corner.x) / aspect, fabsf(corner.y)) / slope);
    }
    camera.position = cadre_add_scaled(cadre_box_centre(box), back, distance);
    camera.near_plane = distance / 100;
    camera.far_plane = cadre_max(camera.far_plane, 4 * distance);
    return camera;
}

void lens_planes(const cadre_camera *camera, float aspect, cadre_plane *planes) {
    float up = cadre_camera_half_height(camera), right = up * aspect;
    float spreads = camera->fov > 0 ? 1 : 0, straight = 1 - spreads;
    const cadre_plane own[] = {
        {{1, 0, -right * spreads}, right * straight},
        {{-1, 0, -right * spreads}, right * straight},
        {{0, 1, -up * spreads}, up * straight},
        {{0, -1, -up * spreads}, up * straight},
        {{0, 0, -1}, -camera->near_plane},
        {{0, 0, 1}, camera->far_plane},
    };
    for (uint32_t i = 0; i < CADRE_COUNT(own); i++) {
        cadre_vec3 normal = cadre_rotate(camera->rotation, cadre_normalize(own[i].normal));
        planes[i] = (cadre_plane){normal, own[i].offset - cadre_dot(normal, camera->position)};
    }
}

float lens_aspect(const cadre_game_view *game_view) {
    return cadre_max(game_view->viewport.width, 1) / cadre_max(game_view->viewport.height, 1);
}

bool lens_to_screen(const cadre_game_view *game_view, cadre_vec3 point, cadre_vec2 *pixel) {
    const cadre_camera *camera = &game_view->camera;
    cadre_vec3 own =
        cadre_rotate(cadre_quat_inverse(camera->rotation), cadre_sub(point, camera->position));
    if (!(own.z < 0)) {
        return false;
    }
    float half = cadre_camera_half_height(camera) * (camera->fov > 0 ? -own.z : 1);
    float pixels = game_view->viewport.height / 2 / half;
    *pixel = (cadre_vec2){game_view->viewport.width / 2 + own.x * pixels,
                          game_view->viewport.height / 2 - own.y * pixels};
    return true;
}

cadre_ray lens_to_ray(const cadre_game_view *game_view, cadre_vec2 pixel) {
    const cadre_camera *camera = &game_view->camera;
    float metres = 2 * cadre_camera_half_height(camera) / cadre_max(game_view->viewport.height, 1);
    cadre_vec3 aside = {(pixel.x - game_view->viewport.width / 2) * metres,
                        (game_view->viewport.height / 2 - pixel.y) * metres, 0};
    aside = cadre_rotate(camera->rotation, aside);
    cadre_ray ray = {camera->position, cadre_rotate(camera->rotation, cadre_vec3_of(0, 0, -1)),
                     camera->far_plane};
    if (camera->fov > 0) {
        ray.direction = cadre_normalize(cadre_add(ray.direction, aside));
    } else {
        ray.origin = cadre_add(ray.origin, aside);
    }
    return ray;
}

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
            cadre_max(*radius, rounded_up(hypotf(lens_aspect(game_view), 1) * camera->height / 2));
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

cadre_camera lens_shadow(const cadre_game_view *game_view, cadre_vec3 to_sun, cadre_box world,
                         float distance, uint32_t texels) {
    world = or_unit_cube(world);
    float radius = distance / 1.8f;
    cadre_quat rotation = cadre_quat_facing(to_sun);
    cadre_vec3 centre =
        cadre_rotate(cadre_quat_inverse(rotation), shaded_centre(game_view, world, &radius));
    float texel = 2 * radius / (float)texels;
    float back = cadre_max(
        radius, cadre_min(rounded_up(cadre_length(cadre_box_half(world))), LONGEST_SHADOW));
    centre = cadre_vec3_of(snapped(centre.x, texel), snapped(centre.y, texel),
                           snapped(centre.z, texel) + back);
    return (cadre_camera){.position = cadre_rotate(rotation, centre),
                          .rotation = rotation,
                          .height = 2 * radius,
                          .far_plane = back + radius};
}

// Frames the world for a player who has no camera, and mends a camera that cannot work.
#include "cameras/default_camera.h"

#include "cameras/projection.h"

/// How much of the picture a framed box may fill.
#define FRAMED_SHARE 0.9f

/// Seconds in which the default camera covers most of the way to a world that has grown.
#define FRAMING_TIME 0.3f

cadre_camera camera_default(void) {
    return (cadre_camera){
        .rotation = {0, 0, 0, 1}, .fov = 1, .near_plane = 0.1f, .far_plane = 2000};
}

cadre_camera camera_repaired(cadre_camera camera) {
    cadre_camera usual = camera_default();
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

void framing_follow(framing *self, cadre_box world, float dt) {
    float eased = 1 - expf(-dt / FRAMING_TIME);
    if (self->is_set) {
        world.min = cadre_vec3_lerp(self->box.min, world.min, eased);
        world.max = cadre_vec3_lerp(self->box.max, world.max, eased);
    }
    self->box = world;
    self->is_set = world.min.x <= world.max.x;
}

cadre_camera framing_camera(const framing *self, float aspect) {
    cadre_box box = or_unit_cube(self->box);
    cadre_camera camera = camera_default();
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

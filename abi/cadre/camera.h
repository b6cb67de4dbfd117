// Aims a camera, and gives its place in the world. Its matrices are in <cadre/projection.h>.
#pragma once

#include <cadre/affine.h>

/// Turns it, without roll, to look at a point. Unlike a model, a camera faces along its -Z.
static inline void cadre_camera_look_at(cadre_camera *camera, cadre_vec3 target) {
    camera->rotation = cadre_quat_facing(cadre_sub(camera->position, target));
}

/// From the camera's space to the world's.
static inline cadre_affine cadre_camera_pose(const cadre_camera *camera) {
    cadre_transform pose = {camera->position, cadre_quat_normalize(camera->rotation), {1, 1, 1}};
    return cadre_affine_of(pose);
}

/// From the world's space to the camera's.
static inline cadre_affine cadre_camera_view(const cadre_camera *camera) {
    cadre_quat back = cadre_quat_inverse(cadre_quat_normalize(camera->rotation));
    cadre_transform view = {cadre_rotate(back, cadre_scale(camera->position, -1)), back, {1, 1, 1}};
    return cadre_affine_of(view);
}

/// Half the height of what it sees, in metres: at 1 m, or at any distance if it is orthographic.
static inline float cadre_camera_half_height(const cadre_camera *camera) {
    return camera->fov > 0 ? cadre_tan(camera->fov / 2) : camera->height / 2;
}

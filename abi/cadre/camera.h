// A camera's matrices, so that every renderer and the code that culls for it agree on one picture.
#pragma once

#include <cadre/affine.h>

/// Rows that multiply a column vector.
typedef struct cadre_matrix {
    float m[4][4];
} cadre_matrix;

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

/// From the camera's space to clip space, for a viewport whose width over height is `aspect`. After
/// the division by w, x runs from -1 at the left to 1, y from -1 at the bottom to 1, and depth from
/// 1 at the near plane to 0 at the far one, since floats are finest near 0.
static inline cadre_matrix cadre_camera_projection(const cadre_camera *camera, float aspect) {
    float y = 1 / cadre_camera_half_height(camera);
    float x = y / aspect;
    float span = camera->far_plane - camera->near_plane;
    if (camera->fov > 0) {
        float z = camera->near_plane / span;
        return CADRE_VALUE(cadre_matrix){
            {{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, z, z * camera->far_plane}, {0, 0, -1, 0}}};
    }
    return CADRE_VALUE(cadre_matrix){
        {{x, 0, 0, 0}, {0, y, 0, 0}, {0, 0, 1 / span, camera->far_plane / span}, {0, 0, 0, 1}}};
}

/// From the world's space to that clip space.
static inline cadre_matrix cadre_camera_matrix(const cadre_camera *camera, float aspect) {
    cadre_matrix projection = cadre_camera_projection(camera, aspect);
    cadre_affine view = cadre_camera_view(camera);
    cadre_matrix product;
    for (int row = 0; row < 4; row++) {
        const float *p = projection.m[row];
        for (int column = 0; column < 4; column++) {
            product.m[row][column] = p[0] * view.m[0][column] + p[1] * view.m[1][column] +
                                     p[2] * view.m[2][column] + (column == 3 ? p[3] : 0);
        }
    }
    return product;
}

static inline cadre_vec4 cadre_matrix_point(const cadre_matrix *matrix, cadre_vec3 point) {
    float result[4];
    for (int row = 0; row < 4; row++) {
        const float *r = matrix->m[row];
        result[row] = r[0] * point.x + r[1] * point.y + r[2] * point.z + r[3];
    }
    return CADRE_VALUE(cadre_vec4){result[0], result[1], result[2], result[3]};
}

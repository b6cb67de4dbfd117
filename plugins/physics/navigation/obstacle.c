// Fits an octagon around a shape's shadow. It is turned to lie along the shape's longest horizontal
// axis, so an upright box loses nothing but a little at its corners.
#include "obstacle.h"

nav_obstacle obstacle_of(const cadre_body *body, float walker_radius) {
    float rounding;
    cadre_vec3 core = cadre_shape_core(&body->shape, &rounding);
    cadre_affine frame = cadre_affine_of((cadre_transform){{0, 0, 0}, body->rotation, core});
    cadre_vec3 along = {1e-6f, 0, 0};
    for (int i = 0; i < 3; i++) {
        cadre_vec3 axis = {frame.m[0][i], 0, frame.m[2][i]};
        along = cadre_dot(axis, axis) > cadre_dot(along, along) ? axis : along;
    }
    along = cadre_normalize(along);
    cadre_vec3 across = {along.z, 0, -along.x};
    const cadre_vec3 directions[] = {along, across, cadre_normalize(cadre_add(along, across)),
                                     cadre_normalize(cadre_sub(along, across))};

    cadre_box box = cadre_body_bounds(body);
    cadre_vec3 margin = {walker_radius, 0, walker_radius};
    nav_obstacle obstacle = {.entity = body->entity.index,
                             .blocks = body->shape.blocks_paths,
                             .cost = body->shape.path_cost,
                             .box = {cadre_sub(box.min, margin), cadre_add(box.max, margin)}};
    cadre_plane *side = obstacle.sides;
    for (uint32_t i = 0; i < CADRE_COUNT(directions); i++) {
        float reach = rounding + walker_radius;
        for (int axis = 0; axis < 3; axis++) {
            reach += fabsf(cadre_dot(directions[i], cadre_affine_column(&frame, axis)));
        }
        float centre = cadre_dot(directions[i], body->shape.centre);
        *side++ = (cadre_plane){directions[i], reach - centre};
        *side++ = (cadre_plane){cadre_scale(directions[i], -1), reach + centre};
    }
    return obstacle;
}

// Shapes. A type that declares a cadre_shape field can be found by radius, box and ray.
#pragma once

#include <cadre/affine.h>

typedef enum cadre_form {
    CADRE_FORM_NONE,
    CADRE_FORM_BOX,
    CADRE_FORM_CAPSULE, ///< Along its Y axis: radius half.x, and half.y from centre to tip.
} cadre_form;

/// In the entity's own space, and scaled with it. A capsule stays round: its radius follows the
/// greater of the x and z scales.
typedef struct cadre_shape {
    uint8_t form;      ///< A cadre_form.
    bool solid;        ///< Stops sweeps and sight lines.
    bool blocks_paths; ///< No path leads through it.
    uint32_t layers;   ///< A search finds it if they share a bit, or if the search names none.
    cadre_vec3 centre;
    cadre_vec3 half;
    float path_cost; ///< Metres of detour that a path will take to avoid it.
} cadre_shape;

/// A shape in the world: its centre and size are in world space, and it is turned by `rotation`.
typedef struct cadre_body {
    cadre_entity entity;
    cadre_shape shape;
    cadre_quat rotation;
} cadre_body;

typedef struct cadre_ray {
    cadre_vec3 origin;
    cadre_vec3 direction; ///< Of length 1.
    float length;
} cadre_ray;

typedef struct cadre_hit {
    cadre_entity entity; ///< Null for the static world.
    float distance;
    cadre_vec3 point;
    cadre_vec3 normal;
} cadre_hit;

/// Half the size of what remains of a shape when its rounding is peeled off, and that rounding.
static inline cadre_vec3 cadre_shape_core(const cadre_shape *shape, float *radius) {
    bool round = shape->form == CADRE_FORM_CAPSULE;
    *radius = round ? shape->half.x : 0;
    return round ? cadre_vec3_of(0, cadre_max(shape->half.y - shape->half.x, 0), 0) : shape->half;
}

static inline cadre_box cadre_body_bounds(const cadre_body *body) {
    float radius;
    cadre_box core =
        cadre_box_around(cadre_vec3_of(0, 0, 0), cadre_shape_core(&body->shape, &radius));
    cadre_affine frame = cadre_affine_of(
        CADRE_VALUE(cadre_transform){body->shape.centre, body->rotation, {1, 1, 1}});
    cadre_box box = cadre_affine_box(&frame, core);
    cadre_vec3 rounding = cadre_vec3_of(radius, radius, radius);
    return CADRE_VALUE(cadre_box){cadre_sub(box.min, rounding), cadre_add(box.max, rounding)};
}

/// From a point to the surface; 0 inside.
static inline float cadre_body_distance(const cadre_body *body, cadre_vec3 point) {
    float radius;
    cadre_vec3 core = cadre_shape_core(&body->shape, &radius);
    cadre_vec3 local =
        cadre_rotate(cadre_quat_inverse(body->rotation), cadre_sub(point, body->shape.centre));
    cadre_vec3 beyond =
        cadre_vec3_max(cadre_sub(cadre_vec3_abs(local), core), cadre_vec3_of(0, 0, 0));
    return cadre_max(cadre_length(beyond) - radius, 0);
}

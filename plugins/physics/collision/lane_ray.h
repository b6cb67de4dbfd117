// A ray in the form that the tests of eight boxes and of eight triangles want.
//
// The triangle test is the watertight one of Woop, Benthin and Wald (2013). It shears space until
// the ray runs along an axis, and asks on which side of each edge the ray passes. Two triangles get
// exactly opposite values for the edge that they share, so no ray slips between them.
#pragma once

#include "hierarchy.h"

#include <cadre/spatial.h>

typedef struct lane_ray {
    /// For a ray these are the same. For a box they are its leading and its trailing corner.
    float lead[3], trail[3];
    float inverse[3];
    float length;
    uint32_t near_side[3], far_side[3]; ///< Indices into a node's sides.
    uint32_t axes[3];                   ///< The ray runs mostly along the last.
    float shear[3];
} lane_ray;

/// Distances along it are in multiples of `direction`.
static inline void lane_ray_set(lane_ray *ray, cadre_vec3 origin, cadre_vec3 direction,
                                float length) {
    const float o[3] = {origin.x, origin.y, origin.z};
    const float d[3] = {direction.x, direction.y, direction.z};
    bool sound = is_within_world(origin) && is_within_world(direction) && length >= 0;
    ray->length = sound ? cadre_min(length, FLT_MAX / 2) : -1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        ray->lead[axis] = ray->trail[axis] = o[axis];
        ray->inverse[axis] = 1 / d[axis];
        uint32_t backwards = ray->inverse[axis] < 0;
        ray->near_side[axis] = axis + 3 * backwards;
        ray->far_side[axis] = axis + 3 - 3 * backwards;
    }
    uint32_t along = fabsf(d[1]) > fabsf(d[0]);
    along += (2 - along) * (fabsf(d[2]) > fabsf(d[along]));
    ray->axes[0] = (along + 1) % 3;
    ray->axes[1] = (along + 2) % 3;
    ray->axes[2] = along;
    ray->shear[0] = d[ray->axes[0]] * ray->inverse[along];
    ray->shear[1] = d[ray->axes[1]] * ray->inverse[along];
    ray->shear[2] = ray->inverse[along];
}

static inline void lane_ray_thicken(lane_ray *ray, cadre_vec3 half) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        float ahead = ray->inverse[axis] < 0 ? -component(half, axis) : component(half, axis);
        ray->lead[axis] += ahead;
        ray->trail[axis] -= ahead;
    }
}

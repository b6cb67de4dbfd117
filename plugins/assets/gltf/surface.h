// Finds the triangle nearest to a point, to measure how far one level of detail is from another.
#pragma once

#include "simplifier.h"

#include <cadre/math.h>

#define TRIANGLE_CENTRE cadre_vec3_of(1.0f / 3, 1.0f / 3, 1.0f / 3)

/// A binary tree of boxes over runs of triangles, which should be sorted by place.
typedef struct surface {
    const cadre_vec3 *positions;
    triangle_list triangles;
    cadre_box *boxes; ///< Box 1 is the root, and box i has children 2i and 2i + 1.
    uint32_t first_leaf;
    uint32_t nearest; ///< The triangle that the last search found, which the next tries first.
} surface;

uint32_t surface_box_count(uint32_t triangle_count);

/// There must be at least one triangle.
surface surface_over(const cadre_vec3 *positions, triangle_list triangles, cadre_box *boxes);

typedef struct probe {
    cadre_vec3 point;
    float near_enough; ///< The search stops at any triangle within this.
    /// Optional. Lengthens the distance to the nearest place on a triangle, if that is a poor
    /// match.
    float (*judge)(const void *user, uint32_t triangle, cadre_vec3 weights, float distance);
    const void *user;
} probe;

/// Takes its work from `steps_left`, and is infinite once that is 0.
float distance_to_surface(surface *searched, const probe *sought, uint64_t *steps_left);

/// A triangle's normal, with its area as the length.
cadre_vec3 area_vector(const cadre_vec3 *positions, const uint32_t *corners);

cadre_vec3 point_on(const cadre_vec3 *positions, const uint32_t *corners, cadre_vec3 weights);

// Finds the triangle nearest to a point, to measure how far one level of detail is from another.
#pragma once

#include "simplifier.h"

/// A binary tree of boxes over runs of triangles, which should be sorted by place.
typedef struct surface {
    const cadre_vec3 *positions;
    triangle_list triangles;
    cadre_box *boxes; ///< Box 1 is the root, and box i has children 2i and 2i + 1.
    uint32_t first_leaf;
    uint32_t nearest; ///< The triangle that the last search found, which the next tries first.
    uint64_t steps;   ///< The work of all searches so far.
} surface;

uint32_t surface_box_count(uint32_t triangle_count);

/// There must be at least one triangle.
surface surface_over(const cadre_vec3 *positions, triangle_list triangles, cadre_box *boxes);

/// Stops early, at any triangle within `near_enough`.
float distance_to_surface(surface *searched, cadre_vec3 point, float near_enough);

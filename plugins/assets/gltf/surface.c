// Finds the triangle nearest to a point.
#include "surface.h"

#include <cadre/affine.h>

#define LEAF_TRIANGLES 4

uint32_t surface_box_count(uint32_t triangle_count) {
    uint32_t leaves = 1;
    while (leaves * LEAF_TRIANGLES < triangle_count) {
        leaves *= 2;
    }
    return 2 * leaves;
}

surface surface_over(const cadre_vec3 *positions, triangle_list triangles, cadre_box *boxes) {
    uint32_t first_leaf = surface_box_count(triangles.count) / 2;
    for (uint32_t i = 0; i < first_leaf; i++) {
        boxes[first_leaf + i] = cadre_box_empty();
    }
    for (uint32_t i = 0; i < triangles.count * 3; i++) {
        cadre_box *leaf = &boxes[first_leaf + i / (3 * LEAF_TRIANGLES)];
        *leaf = cadre_box_including(*leaf, positions[triangles.indices[i]]);
    }
    for (uint32_t i = first_leaf - 1; i > 0; i--) {
        boxes[i] = cadre_box_union(boxes[2 * i], boxes[2 * i + 1]);
    }
    return (surface){positions, triangles, boxes, first_leaf, 0, 0};
}

static float squared(cadre_vec3 v) {
    return cadre_dot(v, v);
}

/// Infinite for an empty box.
static float squared_distance_to_box(cadre_box box, cadre_vec3 point) {
    cadre_vec3 outside = cadre_vec3_max(cadre_sub(box.min, point), cadre_sub(point, box.max));
    return squared(cadre_vec3_max(outside, cadre_vec3_of(0, 0, 0)));
}

static float squared_distance_to_triangle(const surface *searched, uint32_t triangle,
                                          cadre_vec3 point) {
    const uint32_t *indices = searched->triangles.indices + triangle * 3;
    cadre_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = cadre_sub(searched->positions[indices[i]], point);
    }
    cadre_vec3 normal =
        cadre_cross(cadre_sub(corners[1], corners[0]), cadre_sub(corners[2], corners[0]));
    float to_edges = INFINITY;
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        cadre_vec3 edge = cadre_sub(corners[(i + 1) % 3], corners[i]);
        if (!(cadre_dot(cadre_cross(corners[i], edge), normal) > 0)) {
            float along = -cadre_dot(corners[i], edge) / cadre_max(squared(edge), FLT_MIN);
            cadre_vec3 nearest = cadre_add_scaled(corners[i], edge, cadre_clamp(along, 0, 1));
            to_edges = cadre_min(squared(nearest), to_edges);
            inside = false;
        }
    }
    if (!inside) {
        return to_edges;
    }
    float height = cadre_dot(corners[0], cadre_normalize(normal));
    return height * height;
}

/// Distances here are squared.
typedef struct search {
    cadre_vec3 point;
    float best, near_enough;
} search;

static void visit(surface *searched, uint32_t box, search *state) {
    searched->steps++;
    if (box >= searched->first_leaf) {
        uint32_t first = (box - searched->first_leaf) * LEAF_TRIANGLES;
        for (uint32_t i = first; i < first + LEAF_TRIANGLES && i < searched->triangles.count; i++) {
            float distance = squared_distance_to_triangle(searched, i, state->point);
            if (distance < state->best) {
                state->best = distance;
                searched->nearest = i;
            }
        }
        return;
    }
    float distances[2] = {squared_distance_to_box(searched->boxes[2 * box], state->point),
                          squared_distance_to_box(searched->boxes[2 * box + 1], state->point)};
    uint32_t nearer = distances[1] < distances[0];
    for (uint32_t turn = 0; turn < 2; turn++) {
        uint32_t child = nearer ^ turn;
        if (distances[child] < state->best && state->best > state->near_enough) {
            visit(searched, 2 * box + child, state);
        }
    }
}

float distance_to_surface(surface *searched, cadre_vec3 point, float near_enough) {
    search state = {point, squared_distance_to_triangle(searched, searched->nearest, point),
                    near_enough * near_enough};
    if (state.best > state.near_enough) {
        visit(searched, 1, &state);
    }
    return sqrtf(state.best);
}

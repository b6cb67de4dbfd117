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
    return (surface){positions, triangles, boxes, first_leaf, 0};
}

static float squared(cadre_vec3 v) {
    return cadre_dot(v, v);
}

/// Infinite for an empty box.
static float squared_distance_to_box(cadre_box box, cadre_vec3 point) {
    cadre_vec3 outside = cadre_vec3_max(cadre_sub(box.min, point), cadre_sub(point, box.max));
    return squared(cadre_vec3_max(outside, cadre_vec3_of(0, 0, 0)));
}

cadre_vec3 area_vector(const cadre_vec3 *positions, const uint32_t *corners) {
    cadre_vec3 a = positions[corners[0]], b = positions[corners[1]], c = positions[corners[2]];
    return cadre_scale(cadre_cross(cadre_sub(b, a), cadre_sub(c, a)), 0.5f);
}

cadre_vec3 point_on(const cadre_vec3 *positions, const uint32_t *corners, cadre_vec3 weights) {
    cadre_vec3 sum = cadre_scale(positions[corners[0]], weights.x);
    sum = cadre_add_scaled(sum, positions[corners[1]], weights.y);
    return cadre_add_scaled(sum, positions[corners[2]], weights.z);
}

/// Also writes how much of each corner makes up the nearest place.
static float squared_distance_to_triangle(const surface *searched, uint32_t triangle,
                                          cadre_vec3 point, float weights[3]) {
    const uint32_t *indices = searched->triangles.indices + triangle * 3;
    cadre_vec3 corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = cadre_sub(searched->positions[indices[i]], point);
    }
    cadre_vec3 normal = cadre_normalize(area_vector(searched->positions, indices));
    float to_edges = INFINITY, areas[3];
    for (int i = 0; i < 3; i++) {
        int next = (i + 1) % 3, opposite = (i + 2) % 3;
        cadre_vec3 edge = cadre_sub(corners[next], corners[i]);
        areas[opposite] = cadre_dot(cadre_cross(corners[i], edge), normal);
        if (areas[opposite] > 0) {
            continue;
        }
        float along = -cadre_dot(corners[i], edge) / cadre_max(squared(edge), FLT_MIN);
        along = cadre_clamp(along, 0, 1);
        float distance = squared(cadre_add_scaled(corners[i], edge, along));
        if (distance < to_edges) {
            to_edges = distance;
            weights[i] = 1 - along;
            weights[next] = along;
            weights[opposite] = 0;
        }
    }
    if (!(areas[0] > 0 && areas[1] > 0 && areas[2] > 0)) {
        return to_edges;
    }
    for (int i = 0; i < 3; i++) {
        weights[i] = areas[i] / (areas[0] + areas[1] + areas[2]);
    }
    float height = cadre_dot(corners[0], normal);
    return height * height;
}

/// Distances here are squared.
typedef struct search {
    const probe *sought;
    float best, near_enough;
    uint64_t steps;
} search;

static void try_triangle(surface *searched, uint32_t triangle, search *state) {
    const probe *sought = state->sought;
    float weights[3] = {1, 0, 0};
    float distance = squared_distance_to_triangle(searched, triangle, sought->point, weights);
    if (distance < state->best && sought->judge) {
        cadre_vec3 place = cadre_vec3_of(weights[0], weights[1], weights[2]);
        distance = sought->judge(sought->user, triangle, place, sqrtf(distance));
        distance *= distance;
    }
    if (distance < state->best) {
        state->best = distance;
        searched->nearest = triangle;
    }
}

static void visit(surface *searched, uint32_t box, search *state) {
    state->steps++;
    if (box >= searched->first_leaf) {
        uint32_t first = (box - searched->first_leaf) * LEAF_TRIANGLES;
        for (uint32_t i = first; i < first + LEAF_TRIANGLES && i < searched->triangles.count; i++) {
            try_triangle(searched, i, state);
        }
        return;
    }
    cadre_vec3 point = state->sought->point;
    float distances[2] = {squared_distance_to_box(searched->boxes[2 * box], point),
                          squared_distance_to_box(searched->boxes[2 * box + 1], point)};
    uint32_t nearer = distances[1] < distances[0];
    for (uint32_t turn = 0; turn < 2; turn++) {
        uint32_t child = nearer ^ turn;
        if (distances[child] < state->best && state->best > state->near_enough) {
            visit(searched, 2 * box + child, state);
        }
    }
}

float distance_to_surface(surface *searched, const probe *sought, uint64_t *steps_left) {
    if (*steps_left == 0) {
        return INFINITY;
    }
    search state = {sought, INFINITY, sought->near_enough * sought->near_enough, 0};
    try_triangle(searched, searched->nearest, &state);
    if (state.best > state.near_enough) {
        visit(searched, 1, &state);
    }
    *steps_left -= state.steps < *steps_left ? state.steps : *steps_left;
    return sqrtf(state.best);
}

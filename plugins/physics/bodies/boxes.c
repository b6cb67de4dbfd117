#include "boxes.h"

/// The second box as the first sees it.
typedef struct box_pair {
    float half_a[3], half_b[3];
    float offset[3];
    float turn[3][3]; ///< The first's axis i, times the second's axis k.
} box_pair;

typedef struct box_axis {
    float separation;
    uint32_t of_a, of_b;
} box_axis;

static box_pair pair_of(const convex *a, const convex *b) {
    box_pair pair = {{a->scale.x, a->scale.y, a->scale.z},
                     .half_b = {b->scale.x, b->scale.y, b->scale.z}};
    for (uint32_t i = 0; i < 3; i++) {
        pair.offset[i] = cadre_dot(a->axes.columns[i], cadre_sub(b->centre, a->centre));
        for (uint32_t k = 0; k < 3; k++) {
            pair.turn[i][k] = cadre_dot(a->axes.columns[i], b->axes.columns[k]);
        }
    }
    return pair;
}

static void best_faces(const box_pair *pair, box_axis *of_a, box_axis *of_b) {
    *of_a = *of_b = (box_axis){.separation = -INFINITY};
    for (uint32_t i = 0; i < 3; i++) {
        float along_a = fabsf(pair->offset[i]) - pair->half_a[i];
        float along_b = -pair->half_b[i];
        float offset = 0;
        for (uint32_t k = 0; k < 3; k++) {
            along_a -= pair->half_b[k] * fabsf(pair->turn[i][k]);
            along_b -= pair->half_a[k] * fabsf(pair->turn[k][i]);
            offset += pair->offset[k] * pair->turn[k][i];
        }
        along_b += fabsf(offset);
        *of_a = along_a > of_a->separation ? (box_axis){along_a, i, 0} : *of_a;
        *of_b = along_b > of_b->separation ? (box_axis){along_b, 0, i} : *of_b;
    }
}

static box_axis best_edges(const box_pair *pair) {
    static const uint32_t next[] = {1, 2, 0, 1};
    const float(*turn)[3] = pair->turn;
    box_axis best = {.separation = -INFINITY};
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t p = next[i];
        uint32_t q = next[i + 1];
        for (uint32_t k = 0; k < 3; k++) {
            float square = turn[p][k] * turn[p][k] + turn[q][k] * turn[q][k];
            float gap = fabsf(pair->offset[q] * turn[p][k] - pair->offset[p] * turn[q][k]) -
                        pair->half_a[p] * fabsf(turn[q][k]) - pair->half_a[q] * fabsf(turn[p][k]) -
                        pair->half_b[next[k]] * fabsf(turn[i][next[k + 1]]) -
                        pair->half_b[next[k + 1]] * fabsf(turn[i][next[k]]);
            float separation = square > 1e-4f ? gap / sqrtf(square) : -INFINITY;
            best = separation > best.separation ? (box_axis){separation, i, k} : best;
        }
    }
    return best;
}

static cadre_vec3 pointing_along(cadre_vec3 axis, cadre_vec3 direction) {
    return cadre_dot(axis, direction) < 0 ? negated(axis) : axis;
}

static cadre_vec3 half_side(const convex *box, uint32_t axis) {
    return cadre_scale(box->axes.columns[axis % 3], component(box->scale, axis % 3));
}

/// Of the four edges along an axis, the one that lies farthest in a direction.
static segment outer_edge(const convex *box, uint32_t axis, cadre_vec3 direction) {
    cadre_vec3 middle =
        cadre_add(cadre_add(box->centre, pointing_along(half_side(box, axis + 1), direction)),
                  pointing_along(half_side(box, axis + 2), direction));
    return (segment){cadre_sub(middle, half_side(box, axis)),
                     cadre_add(middle, half_side(box, axis))};
}

static void clip_to_face(const convex *own, uint32_t axis, cadre_vec3 normal, const convex *other,
                         float keep, manifold *found) {
    cadre_vec3 lean = cadre_vec3_abs(matrix_apply_transposed(&other->axes, normal));
    uint32_t facing = lean.y > lean.x ? 1 : 0;
    facing = lean.z > component(lean, facing) ? 2 : facing;
    cadre_vec3 middle = cadre_sub(other->centre, pointing_along(half_side(other, facing), normal));
    cadre_vec3 u = half_side(other, facing + 1);
    cadre_vec3 v = half_side(other, facing + 2);
    polygon points;
    polygon spare;
    points.count = 4;
    points.points[0] = cadre_add(middle, cadre_add(u, v));
    points.points[1] = cadre_add(middle, cadre_sub(v, u));
    points.points[2] = cadre_sub(middle, cadre_add(u, v));
    points.points[3] = cadre_add(middle, cadre_sub(u, v));
    for (uint32_t side = axis + 1; side < axis + 3; side++) {
        cadre_vec3 outward = own->axes.columns[side % 3];
        float centre = cadre_dot(outward, own->centre);
        // The slack keeps the corners of two equal faces from being cut into eight.
        float half = component(own->scale, side % 3) + 1e-4f;
        polygon_clip(&points, outward, centre + half, &spare);
        polygon_clip(&spare, negated(outward), half - centre, &points);
    }
    manifold_over_plane(&points, 0, normal,
                        cadre_dot(normal, own->centre) + component(own->scale, axis), keep, found);
}

static cadre_vec3 normal_across(const convex *a, const convex *b, box_axis edges) {
    cadre_vec3 normal = cadre_cross(a->axes.columns[edges.of_a], b->axes.columns[edges.of_b]);
    return pointing_along(cadre_normalize(normal), cadre_sub(b->centre, a->centre));
}

static bool cross_edges(const convex *a, const convex *b, box_axis edges, manifold *found) {
    cadre_vec3 normal = normal_across(a, b, edges);
    return manifold_at_crossing(outer_edge(a, edges.of_a, normal),
                                outer_edge(b, edges.of_b, negated(normal)), normal,
                                edges.separation, found);
}

float boxes_collide(const convex *a, const convex *b, margins within, manifold *found) {
    box_pair pair = pair_of(a, b);
    cadre_vec3 offset = cadre_sub(b->centre, a->centre);
    box_axis of_a;
    box_axis of_b;
    best_faces(&pair, &of_a, &of_b);
    bool by_a = of_a.separation >
                cadre_min(of_b.separation + PREFERENCE, cadre_max(of_b.separation, within.reach));
    float separation = by_a ? of_a.separation : of_b.separation;
    cadre_vec3 normal =
        pointing_along(by_a ? a->axes.columns[of_a.of_a] : b->axes.columns[of_b.of_b], offset);
    found->count = 0;
    found->normal = normal;
    if (separation > within.reach) {
        return separation;
    }
    box_axis edges = best_edges(&pair);
    if (edges.separation > within.reach) {
        found->normal = normal_across(a, b, edges);
        return edges.separation;
    }
    bool edges_lead = edges.separation > separation + PREFERENCE;
    if (edges_lead && cross_edges(a, b, edges, found)) {
        return edges.separation;
    }
    clip_to_face(by_a ? a : b, by_a ? of_a.of_a : of_b.of_b, by_a ? normal : negated(normal),
                 by_a ? b : a, within.keep, found);
    found->normal = normal;
    if (!found->count && !edges_lead && edges.separation > separation - PREFERENCE &&
        cross_edges(a, b, edges, found)) {
        return edges.separation;
    }
    return separation;
}

float box_collide_with_sphere(const convex *box, const convex *sphere, margins within,
                              manifold *found) {
    cadre_vec3 centre = matrix_apply_transposed(&box->axes, cadre_sub(sphere->centre, box->centre));
    cadre_vec3 outside =
        cadre_sub(centre, cadre_vec3_max(negated(box->scale), cadre_vec3_min(centre, box->scale)));
    float distance = cadre_length(outside);
    cadre_vec3 normal =
        matrix_apply(&box->axes, cadre_scale(outside, distance > 0 ? 1 / distance : 0));
    if (distance == 0) {
        cadre_vec3 depths = cadre_sub(cadre_vec3_abs(centre), box->scale);
        uint32_t axis = depths.x > depths.y ? 0 : 1;
        axis = depths.z > component(depths, axis) ? 2 : axis;
        distance = component(depths, axis);
        normal = cadre_scale(box->axes.columns[axis], component(centre, axis) < 0 ? -1 : 1);
    }
    segment surfaces = {cadre_add_scaled(sphere->centre, normal, -distance),
                        cadre_add_scaled(sphere->centre, normal, -sphere->radius)};
    manifold_between(surfaces, normal, distance - sphere->radius, found);
    found->count = distance - sphere->radius <= within.reach;
    return distance - sphere->radius;
}

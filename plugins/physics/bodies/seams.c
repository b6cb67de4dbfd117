// A normal is real only if nothing at that point reaches farther along it. That needs no list of
// neighbours, so it holds between pieces, and where a vertex meets the middle of an edge.
#include "seams.h"

static cadre_vec3 normal_of(const convex *triangle) {
    const cadre_vec3 *v = triangle->axes.columns;
    return cadre_normalize(cadre_cross(cadre_sub(v[1], v[0]), cadre_sub(v[2], v[0])));
}

static bool holds_point(const convex *triangle, cadre_vec3 normal, cadre_vec3 point,
                        float tolerance) {
    const cadre_vec3 *v = triangle->axes.columns;
    if (fabsf(cadre_dot(normal, cadre_sub(point, v[0]))) > tolerance) {
        return false;
    }
    for (uint32_t i = 0; i < 3; i++) {
        cadre_vec3 outward = cadre_cross(cadre_sub(v[(i + 1) % 3], v[i]), normal);
        if (cadre_dot(outward, cadre_sub(point, v[i])) > tolerance * cadre_length(outward)) {
            return false;
        }
    }
    return true;
}

static bool reaches_beyond(const convex *triangle, cadre_vec3 point, cadre_vec3 direction) {
    for (uint32_t i = 0; i < 3; i++) {
        cadre_vec3 offset = cadre_sub(triangle->axes.columns[i], point);
        if (cadre_dot(offset, direction) > 0.001f + 0.002f * cadre_length(offset)) {
            return true;
        }
    }
    return false;
}

static bool is_covered(cadre_vec3 point, cadre_vec3 outward, const convex *triangles,
                       uint32_t count, uint32_t own, float tolerance) {
    // Both sides of a shallow valley are real, so a face is covered only by what stands across it.
    bool on_face = cadre_dot(outward, normal_of(&triangles[own])) > 0.999999f;
    for (uint32_t i = 0; i < count; i++) {
        if (i == own || !reaches_beyond(&triangles[i], point, outward)) {
            continue;
        }
        cadre_vec3 normal = normal_of(&triangles[i]);
        if ((!on_face || fabsf(cadre_dot(normal, outward)) < 0.5f) &&
            holds_point(&triangles[i], normal, point, tolerance)) {
            return true;
        }
    }
    return false;
}

bool is_on_seam(const manifold *found, const convex *triangles, uint32_t count, uint32_t own,
                float tolerance) {
    // A triangle that is met edge on shelters its own points behind the nearest.
    bool edge_on = fabsf(cadre_dot(found->normal, normal_of(&triangles[own]))) < 0.1f;
    float nearest = INFINITY;
    for (uint32_t i = 0; i < found->count; i++) {
        nearest = cadre_min(nearest, found->points[i].separation);
    }
    for (const manifold_point *at = found->points; at < found->points + found->count; at++) {
        if (edge_on && at->separation > nearest + tolerance / 2) {
            continue;
        }
        cadre_vec3 on_triangle = cadre_add_scaled(at->position, found->normal, at->separation / 2);
        if (!is_covered(on_triangle, negated(found->normal), triangles, count, own, tolerance)) {
            return false;
        }
    }
    return true;
}

#include "clipping.h"

void polygon_clip(const polygon *whole, cadre_vec3 outward, float limit, polygon *kept) {
    uint32_t count = 0;
    cadre_vec3 last = whole->points[whole->count ? whole->count - 1 : 0];
    float last_beyond = cadre_dot(outward, last) - limit;
    for (uint32_t i = 0; i < whole->count && count + 2 <= CADRE_COUNT(kept->points); i++) {
        cadre_vec3 point = whole->points[i];
        float beyond = cadre_dot(outward, point) - limit;
        // A segment has one side, and not two.
        if ((beyond <= 0) != (last_beyond <= 0) && (whole->count > 2 || i == 1)) {
            kept->points[count++] =
                cadre_vec3_lerp(last, point, last_beyond / (last_beyond - beyond));
        }
        if (beyond <= 0) {
            kept->points[count++] = point;
        }
        last = point;
        last_beyond = beyond;
    }
    kept->count = count;
}

static float area_of(cadre_vec3 a, cadre_vec3 b, cadre_vec3 c, cadre_vec3 normal) {
    return cadre_dot(cadre_cross(cadre_sub(b, a), cadre_sub(c, a)), normal);
}

// A deep point, the one farthest from it, and the two that span most on either side of those.
static void choose_four(const manifold_point *points, uint32_t count, manifold *found) {
    cadre_vec3 across = perpendicular(found->normal);
    across = cadre_add_scaled(across, cadre_cross(found->normal, across), 0.37f);
    uint32_t chosen[4] = {0};
    float best[4] = {-INFINITY, 0, 0, 0};
    for (uint32_t step = 0; step < 4; step++) {
        cadre_vec3 first = points[chosen[0]].position;
        cadre_vec3 second = points[chosen[1]].position;
        chosen[step] = chosen[0];
        for (uint32_t i = 0; i < count; i++) {
            cadre_vec3 at = points[i].position;
            // Among equally deep points, the same one wins in every step.
            float score = 0.02f * cadre_dot(at, across) - points[i].separation;
            if (step == 1) {
                score = cadre_dot(cadre_sub(at, first), cadre_sub(at, first));
            } else if (step > 1) {
                score = area_of(first, second, at, found->normal) * (step == 2 ? 1.0f : -1.0f);
            }
            if (score > best[step]) {
                best[step] = score;
                chosen[step] = i;
            }
        }
        if (step == 0 || best[step] > 0) {
            found->points[found->count++] = points[chosen[step]];
        }
    }
}

void manifold_over_plane(const polygon *points, float radius, cadre_vec3 normal, float height,
                         float keep, manifold *found) {
    manifold_point near[CADRE_COUNT(points->points)];
    uint32_t count = 0;
    for (uint32_t i = 0; i < points->count; i++) {
        float separation = cadre_dot(normal, points->points[i]) - height - radius;
        if (separation <= keep) {
            near[count++] = (manifold_point){
                cadre_add_scaled(points->points[i], normal, -radius - separation / 2), separation};
        }
    }
    found->normal = normal;
    found->count = 0;
    if (count > 4) {
        choose_four(near, count, found);
        return;
    }
    for (; found->count < count; found->count++) {
        found->points[found->count] = near[found->count];
    }
}

static float share_along(cadre_vec3 span, float square, cadre_vec3 offset) {
    return square > 0 ? cadre_clamp(cadre_dot(span, offset) / square, 0, 1) : 0;
}

segment segments_nearest(segment a, segment b) {
    cadre_vec3 u = cadre_sub(a.to, a.from);
    cadre_vec3 v = cadre_sub(b.to, b.from);
    cadre_vec3 w = cadre_sub(b.from, a.from);
    float uu = cadre_dot(u, u);
    float vv = cadre_dot(v, v);
    cadre_vec3 across = cadre_cross(u, v);
    float skew = cadre_dot(across, across);
    float s = skew > 1e-10f * uu * vv
                  ? cadre_clamp(cadre_dot(cadre_cross(w, v), across) / skew, 0, 1)
                  : 0.5f;
    cadre_vec3 on_b =
        cadre_add_scaled(b.from, v, share_along(v, vv, cadre_sub(cadre_scale(u, s), w)));
    return (segment){cadre_add_scaled(a.from, u, share_along(u, uu, cadre_sub(on_b, a.from))),
                     on_b};
}

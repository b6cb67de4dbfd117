// Geometry as seen from above. Polygons are convex and anticlockwise, so their inside is on the
// left.
#pragma once

#include <cadre/affine.h>

/// A gap to walk through, with its ends as the walker sees them.
typedef struct nav_portal {
    cadre_vec3 right, left;
} nav_portal;

/// Twice the area of the triangle; positive if `point` is left of the line from a to b.
static inline float side_of(cadre_vec3 a, cadre_vec3 b, cadre_vec3 point) {
    return (b.z - a.z) * (point.x - a.x) - (b.x - a.x) * (point.z - a.z);
}

static inline float flat_distance_squared(cadre_vec3 a, cadre_vec3 b) {
    return (b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z);
}

/// Where a point lies along the line from a (0) to b (1).
static inline float share_along(cadre_vec3 a, cadre_vec3 b, cadre_vec3 point) {
    float along = (b.x - a.x) * (point.x - a.x) + (b.z - a.z) * (point.z - a.z);
    return along / (flat_distance_squared(a, b) + 1e-20f);
}

/// Exact at both ends, so that portals which share a corner agree on it.
static inline cadre_vec3 point_along(cadre_vec3 a, cadre_vec3 b, float share) {
    return share >= 1 ? b : share > 0 ? cadre_vec3_lerp(a, b, share) : a;
}

static inline cadre_vec3 nearest_on_segment(cadre_vec3 a, cadre_vec3 b, cadre_vec3 point) {
    return point_along(a, b, share_along(a, b, point));
}

/// The point itself if it is over the polygon, and otherwise the nearest on its outline.
static inline cadre_vec3 nearest_in_polygon(const cadre_vec3 *corners, uint32_t count,
                                            cadre_vec3 point) {
    cadre_vec3 nearest = point;
    float least = INFINITY;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        if (side_of(corners[before], corners[i], point) < 0) {
            cadre_vec3 on_edge = nearest_on_segment(corners[before], corners[i], point);
            float distance = flat_distance_squared(on_edge, point);
            nearest = distance < least ? on_edge : nearest;
            least = cadre_min(distance, least);
        }
    }
    return nearest;
}

/// Narrows a portal to what it shares with a segment on the same line; false if that is a mere
/// crack.
static inline bool narrow_portal(nav_portal *portal, cadre_vec3 a, cadre_vec3 b) {
    const float crack = 0.005f;
    float one = share_along(portal->right, portal->left, a);
    float other = share_along(portal->right, portal->left, b);
    *portal = (nav_portal){point_along(portal->right, portal->left, cadre_min(one, other)),
                           point_along(portal->right, portal->left, cadre_max(one, other))};
    return flat_distance_squared(portal->right, portal->left) > crack * crack;
}

static inline cadre_vec3 nearest_in_box(cadre_box box, cadre_vec3 point) {
    return cadre_vec3_min(cadre_vec3_max(point, box.min), box.max);
}

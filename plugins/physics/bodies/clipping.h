// What the routines for each pair of kinds share: polygons, and the choice of four points.
#pragma once

#include "convex.h"

/// A face wins over an edge, and the first convex's over the second's, unless it is this much
/// worse. Otherwise a resting pair would flicker between them.
#define PREFERENCE 0.002f

typedef struct polygon {
    uint32_t count;
    cadre_vec3 points[2 * MOST_VERTICES + 2];
} polygon;

typedef struct segment {
    cadre_vec3 from, to;
} segment;

/// Keeps the part of a polygon, a segment or a point in which dot(outward, x) <= limit.
void polygon_clip(const polygon *whole, cadre_vec3 outward, float limit, polygon *kept);

/// Makes a manifold of the points of a surface that lie over a face. Its normal is the face's.
/// The points stand for spheres of `radius`.
void manifold_over_plane(const polygon *points, float radius, cadre_vec3 normal, float height,
                         float keep, manifold *found);

/// The points of two segments that are nearest to each other, as a segment.
segment segments_nearest(segment a, segment b);

/// A manifold of one point, between a point on each surface.
static inline void manifold_between(segment surfaces, cadre_vec3 normal, float separation,
                                    manifold *found) {
    found->normal = normal;
    found->count = 1;
    found->points[0] =
        (manifold_point){cadre_vec3_lerp(surfaces.from, surfaces.to, 0.5f), separation};
}

/// A manifold of one point where two edges cross. False if they end before they get there, as when
/// they only happen to give the same normal as a face.
static inline bool manifold_at_crossing(segment a, segment b, cadre_vec3 normal, float separation,
                                        manifold *found) {
    segment nearest = segments_nearest(a, b);
    cadre_vec3 across = cadre_add_scaled(nearest.from, normal, separation);
    if (cadre_distance(across, nearest.to) > 2 * PREFERENCE + fabsf(separation) / 2) {
        return false;
    }
    manifold_between(nearest, normal, separation, found);
    return true;
}

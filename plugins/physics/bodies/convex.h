// The convex things that collide, and the points at which two of them touch.
#pragma once

#include "hull.h"

typedef enum convex_kind {
    CONVEX_ROUND, ///< A capsule along its Y axis, or a sphere.
    CONVEX_BOX,
    CONVEX_HULL,
    CONVEX_TRIANGLE,
} convex_kind;

typedef struct convex {
    convex_kind kind;
    const hull *hull; ///< A box has one too.
    cadre_vec3 centre;
    matrix axes; ///< A triangle's columns are its corners, anticlockwise from the other convex.
    cadre_vec3 scale; ///< Of the hull. A capsule's segment reaches `y` from the centre.
    float radius;
} convex;

typedef struct manifold_point {
    cadre_vec3 position; ///< Halfway between the two surfaces.
    float separation;    ///< Negative where they overlap.
} manifold_point;

typedef struct manifold {
    cadre_vec3 normal; ///< From the first convex to the second.
    uint32_t count;
    manifold_point points[4];
} manifold;

typedef struct margins {
    float reach; ///< Convexes that are farther apart get no points.
    float keep;  ///< Of those that do, no point has a greater separation.
} margins;

/// Returns their separation along the manifold's normal. That is never more than their distance,
/// and where they overlap it is the least move that parts them. Only the second may be a triangle.
float convex_collide(const convex *a, const convex *b, margins within, manifold *found);

/// The same, but only over the triangle's face, and with its normal.
void convex_collide_with_face(const convex *a, const convex *triangle, margins within,
                              manifold *found);

/// Moves `a` by a share of `motion` until it is within reach of `b`, and collides them there.
/// Returns that share, or INFINITY if they do not meet.
float convex_approach(convex a, cadre_vec3 motion, const convex *b, margins within,
                      manifold *found);

/// Half the size of the box around one that is no triangle.
cadre_vec3 convex_reach(const convex *self);

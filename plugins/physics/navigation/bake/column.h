// Where the agent's capsule can come to rest on one vertical line. Each triangle keeps the capsule
// out of one range of heights, and the top of each merged range is a resting place. This is the
// geometry that the character mover meets, so walls, slopes and headroom need no other rule.
//
// A height is that of the centre of the capsule's lower ball, unless it is called a contact's.
#pragma once

#include "agent.h"

#include <cadre/collision.h>
#include <cadre/host.h>

#define NO_SPAN UINT32_MAX

/// The agent as a capsule. One that is wider than it is tall becomes a ball, by multiplying every
/// height in the world by `stretch`.
typedef struct nav_capsule {
    double stretch;
    double radius, height, step;
    double gradient;    ///< Of the steepest ground.
    double face_cosine; ///< The least y of the normal of a face that is ground.
    double edge_cosine; ///< The same for an edge that the ball rolls over without a step.
} nav_capsule;

/// As seen from above.
typedef struct blocker_edge {
    double x, y, z; ///< Its start.
    double along_x, along_z, length;
    double gradient, sine;
    double lean;                    ///< How far inwards of a ball on the face its contact lies.
    bool is_cliff, starts_on_cliff; ///< Too steep a surface rises from there.
} blocker_edge;

/// A triangle, made ready for many columns.
typedef struct blocker {
    cadre_box box; ///< Before stretching.
    blocker_edge edges[3];
    double normal_x, normal_y, normal_z; ///< Points up, whichever way the triangle faces.
    double top;
    double lowest, highest; ///< Of any span that it can make.
    bool is_wall, faces_up;
} blocker;

typedef enum footing {
    FOOTING_GROUND,
    FOOTING_LEDGE, ///< The ball hangs on an edge, as it does when it climbs a step.
    FOOTING_CLIFF,
} footing;

/// Heights at which the capsule does not fit, and what it rests on at their top.
typedef struct span {
    double low, high;
    double contact_x, contact_y, contact_z;
    double floor;   ///< The highest surface that is straight below the ball; -INFINITY for none.
    uint32_t above; ///< The next span of the column.
    uint8_t footing;
    bool faces_up;
} span;

typedef CADRE_ARRAY(span) span_pool;

/// The capsule is at least as wide as `spacing`, so that no wall fits between two columns.
nav_capsule capsule_of(const nav_agent *agent, double spacing);

blocker blocker_of(const nav_capsule *capsule, const cadre_triangle *triangle);

/// Adds what a blocker takes from the column at (x, z), whose lowest span is `*first`. The pool
/// must have room for one more.
void column_add(span_pool *pool, uint32_t *first, const nav_capsule *capsule, const blocker *thing,
                double x, double z);

/// The greatest height that the capsule can rise to from a span.
static inline double span_ceiling(const span_pool *pool, const span *from) {
    return from->above == NO_SPAN ? (double)INFINITY : pool->items[from->above].low;
}

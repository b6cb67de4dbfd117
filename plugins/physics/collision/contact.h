// How near a capsule is to one convex obstacle. This is in double precision: a millimetre has to be
// told on a triangle a kilometre wide, or on a sliver.
#pragma once

#include <cadre/collision.h>
#include <cadre/search.h>

typedef struct point {
    double x, y, z;
} point;

typedef struct segment {
    point start, span;
} segment;

typedef struct contact {
    double gap;   ///< Between the surfaces; negative if they overlap.
    point normal; ///< The way out, for the capsule.
    point where;  ///< On the obstacle.
} contact;

/// A triangle, or else a body or one of its hulls.
typedef struct obstacle {
    const cadre_triangle *triangle;
    const cadre_body *body;
    uint32_t asker; ///< Its entity's index picks the way in which a capsule leaves a body's axis.
    const cadre_true_form *form; ///< Null for a body that is just its shape.
    uint32_t hull;
} obstacle;

/// How many convex obstacles a body with this form is.
static inline uint32_t convex_count(const cadre_true_form *form) {
    return form ? form->set->count : 1;
}

contact contact_with(const obstacle *thing, segment core, double radius);

/// How far a thing stands out of the plane of a contact.
double height_above(const obstacle *thing, const contact *surface);

/// A cheap way to rule a triangle out: whether the core stays this far to one side of its plane.
bool stays_off_plane(const cadre_triangle *triangle, segment core, point motion, double distance);

/// Of length 1, out of its front.
point triangle_normal(const cadre_triangle *triangle);

static inline point point_of(cadre_vec3 v) {
    return (point){(double)v.x, (double)v.y, (double)v.z};
}

static inline cadre_vec3 rounded(point p) {
    return (cadre_vec3){(float)p.x, (float)p.y, (float)p.z};
}

static inline point minus(point a, point b) {
    return (point){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline point times(point p, double factor) {
    return (point){p.x * factor, p.y * factor, p.z * factor};
}

static inline point plus_times(point a, point b, double factor) {
    return (point){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static inline double dot(point a, point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline segment segment_between(cadre_vec3 from, cadre_vec3 to) {
    return (segment){point_of(from), minus(point_of(to), point_of(from))};
}

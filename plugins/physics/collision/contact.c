// The nearest points between a capsule's core and a triangle, another capsule, a box or a hull.
#include "contact.h"

/// Nearer than this, squared, the line between two points has no direction to speak of.
#define TOUCHING 1e-16

typedef struct point_pair {
    point on_core, on_obstacle;
    double squared_distance;
} point_pair;

static point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double clamp(double value, double low, double high) {
    return value > low ? (value < high ? value : high) : low;
}

static point along(segment s, double fraction) {
    return plus_times(s.start, s.span, fraction);
}

static point_pair pair_of(point on_core, point on_obstacle) {
    point apart = minus(on_core, on_obstacle);
    return (point_pair){on_core, on_obstacle, dot(apart, apart)};
}

static contact contact_across(point_pair pair, double radius) {
    double distance = sqrt(pair.squared_distance);
    point normal = times(minus(pair.on_core, pair.on_obstacle), 1 / distance);
    return (contact){distance - radius, normal, pair.on_obstacle};
}

/// A fraction of a segment; 0 if it has no length.
static double fraction_of(double part, double whole) {
    return whole > 0 ? clamp(part / whole, 0, 1) : 0;
}

static point_pair nearest_between(segment core, segment other) {
    point offset = minus(other.start, core.start);
    double core_squared = dot(core.span, core.span);
    double other_squared = dot(other.span, other.span);
    double shared = dot(core.span, other.span);
    double on_core = dot(offset, core.span);
    double on_other = dot(offset, other.span);
    // The best place for endless lines, and then each segment's best answer to the other's.
    double s = fraction_of(on_core * other_squared - on_other * shared,
                           core_squared * other_squared - shared * shared);
    double t = fraction_of(s * shared - on_other, other_squared);
    s = fraction_of(t * shared + on_core, core_squared);
    return pair_of(along(core, s), along(other, t));
}

// Triangles

static point unscaled_normal(const cadre_triangle *triangle) {
    return cross(segment_between(triangle->a, triangle->b).span,
                 segment_between(triangle->a, triangle->c).span);
}

bool stays_off_plane(const cadre_triangle *triangle, segment core, point motion, double distance) {
    point normal = unscaled_normal(triangle);
    double along_core = dot(core.span, normal) / 2;
    double along_motion = dot(motion, normal) / 2;
    double middle =
        dot(minus(core.start, point_of(triangle->a)), normal) + along_core + along_motion;
    double least = fabs(middle) - fabs(along_core) - fabs(along_motion);
    return least > 0 && least * least > distance * distance * dot(normal, normal);
}

point triangle_normal(const cadre_triangle *triangle) {
    point normal = unscaled_normal(triangle);
    double length = sqrt(dot(normal, normal));
    return length > 0 ? times(normal, 1 / length) : (point){0, 1, 0};
}

static bool lies_over(const segment edges[3], point normal, point p) {
    for (int i = 0; i < 3; i++) {
        if (dot(cross(edges[i].span, minus(p, edges[i].start)), normal) < 0) {
            return false;
        }
    }
    return true;
}

static contact contact_with_triangle(const cadre_triangle *t, segment core, double radius) {
    const segment edges[3] = {segment_between(t->a, t->b), segment_between(t->b, t->c),
                              segment_between(t->c, t->a)};
    point front = triangle_normal(t);
    double start_height = dot(minus(core.start, edges[0].start), front);
    double end_height = start_height + dot(core.span, front);
    // The way out is on the side where most of the core is.
    double side = start_height + end_height < 0 ? -1 : 1;
    bool start_is_lower = start_height * side <= end_height * side;
    double lowest = (start_is_lower ? start_height : end_height) * side;
    point nearest = lowest < 0 ? along(core, start_height / (start_height - end_height))
                               : along(core, start_is_lower ? 0 : 1);
    contact face = {lowest - radius, times(front, side), nearest};
    face.where = plus_times(nearest, face.normal, lowest < 0 ? 0 : -lowest);
    if (lies_over(edges, front, nearest)) {
        return face;
    }
    // Any point of the core over the face has a nearer neighbour, until that is over an edge.
    point_pair best = nearest_between(core, edges[0]);
    for (int i = 1; i < 3; i++) {
        point_pair pair = nearest_between(core, edges[i]);
        best = pair.squared_distance < best.squared_distance ? pair : best;
    }
    face.where = best.on_obstacle;
    return best.squared_distance > TOUCHING ? contact_across(best, radius) : face;
}

// Bodies

static contact contact_with_capsule(const obstacle *thing, segment core, double radius) {
    float rounding;
    const cadre_body *body = thing->body;
    point half = point_of(cadre_rotate(body->rotation, cadre_shape_core(&body->shape, &rounding)));
    segment axis = {minus(point_of(body->shape.centre), half), times(half, 2)};
    point_pair pair = nearest_between(core, axis);
    double reach = radius + (double)rounding;
    contact found = contact_across(pair, reach);
    if (pair.squared_distance <= TOUCHING) {
        // The golden angle spreads any run of indices evenly round the circle.
        cadre_vec2 heading = cadre_sin_cos((float)(thing->asker % 4096) * 2.39996f);
        found.normal = point_of(cadre_vec3_of(heading.x, 0, heading.y));
    }
    found.where = plus_times(found.where, found.normal, (double)rounding);
    return found;
}

/// A box about the origin, and a core in the same frame.
typedef struct box_frame {
    double half[3], start[3], span[3];
} box_frame;

/// Half the rate at which the squared distance to the box grows along the core.
static double slope_at(const box_frame *f, double fraction) {
    double slope = 0;
    for (int i = 0; i < 3; i++) {
        double at = f->start[i] + f->span[i] * fraction;
        slope += (at - clamp(at, -f->half[i], f->half[i])) * f->span[i];
    }
    return slope;
}

/// The slope never falls, and bends only where the core crosses the plane of a face. So its root
/// lies on the straight piece between the two bends around it.
static double fraction_nearest_box(const box_frame *f) {
    double low = 0;
    double high = 1;
    for (int face = 0; face < 6; face++) {
        int i = face / 2;
        double bend = ((face % 2 ? f->half[i] : -f->half[i]) - f->start[i]) / f->span[i];
        if (bend > low && bend < high) {
            *(slope_at(f, bend) < 0 ? &low : &high) = bend;
        }
    }
    double falling = -slope_at(f, low);
    double rising = slope_at(f, high);
    if (falling <= 0 || rising <= 0) {
        return falling <= 0 ? low : high;
    }
    return low + (high - low) * falling / (falling + rising);
}

/// For a core that is inside the box: the face through which it leaves soonest.
static contact shallowest_exit(const box_frame *f, const point axes[3], point where,
                               double radius) {
    contact best = {.gap = -(double)INFINITY};
    for (int i = 0; i < 3; i++) {
        double middle = f->start[i] + f->span[i] / 2;
        double gap = fabs(middle) - fabs(f->span[i]) / 2 - f->half[i] - radius;
        if (gap > best.gap) {
            best = (contact){gap, times(axes[i], middle < 0 ? -1 : 1), where};
        }
    }
    return best;
}

static contact contact_with_box(const cadre_body *body, segment core, double radius) {
    point half = point_of(cadre_vec3_abs(body->shape.half));
    point where = point_of(body->shape.centre);
    box_frame f = {.half = {half.x, half.y, half.z}};
    point axes[3];
    for (int i = 0; i < 3; i++) {
        axes[i] = point_of(cadre_rotate(body->rotation, cadre_vec3_of(i == 0, i == 1, i == 2)));
        f.start[i] = dot(minus(core.start, where), axes[i]);
        f.span[i] = dot(core.span, axes[i]);
    }
    double fraction = fraction_nearest_box(&f);
    point apart = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        double at = f.start[i] + f.span[i] * fraction;
        apart = plus_times(apart, axes[i], at - clamp(at, -f.half[i], f.half[i]));
    }
    point_pair pair = pair_of(along(core, fraction), minus(along(core, fraction), apart));
    return pair.squared_distance > TOUCHING ? contact_across(pair, radius)
                                            : shallowest_exit(&f, axes, pair.on_obstacle, radius);
}

// Hulls. They are measured from their body's centre and along its axes, where floats are fine.

typedef struct body_frame {
    point centre, axes[3];
} body_frame;

static body_frame frame_of(const cadre_body *body) {
    body_frame frame = {.centre = point_of(body->shape.centre)};
    for (int i = 0; i < 3; i++) {
        frame.axes[i] =
            point_of(cadre_rotate(body->rotation, cadre_vec3_of(i == 0, i == 1, i == 2)));
    }
    return frame;
}

static point turned_into(const body_frame *frame, point p) {
    return (point){dot(p, frame->axes[0]), dot(p, frame->axes[1]), dot(p, frame->axes[2])};
}

static point turned_out_of(const body_frame *frame, point p) {
    return plus_times(plus_times(times(frame->axes[0], p.x), frame->axes[1], p.y), frame->axes[2],
                      p.z);
}

static cadre_vec3 corner_of(const cadre_true_form *form, const cadre_hull_face *face, uint32_t i) {
    return cadre_mul(cadre_sub(face->corners[i], cadre_box_centre(form->set->bounds)), form->scale);
}

/// How far each end of a core is in front of a face.
typedef struct face_heights {
    point normal;
    double start, end;
} face_heights;

static face_heights heights_over(const cadre_true_form *form, const cadre_hull_face *face,
                                 segment core) {
    point normal = point_of(face->normal);
    point scale = point_of(form->scale);
    normal = (point){normal.x / scale.x, normal.y / scale.y, normal.z / scale.z};
    normal = times(normal, 1 / sqrt(dot(normal, normal)));
    double start = dot(minus(core.start, point_of(corner_of(form, face, 0))), normal);
    return (face_heights){normal, start, start + dot(core.span, normal)};
}

/// True if the core passes through the hull. `exit` is the face through which it leaves soonest.
static bool pierces(const cadre_true_form *form, const cadre_hull *hull, segment core,
                    double radius, contact *exit) {
    double enters = 0;
    double leaves = 1;
    *exit = (contact){.gap = -(double)INFINITY};
    for (uint32_t i = 0; i < hull->face_count; i++) {
        face_heights over = heights_over(form, &hull->faces[i], core);
        double lowest = fmin(over.start, over.end);
        if (lowest > 0) {
            leaves = -1;
        } else if (over.start > 0) {
            enters = fmax(enters, over.start / (over.start - over.end));
        } else if (over.end > 0) {
            leaves = fmin(leaves, over.start / (over.start - over.end));
        }
        if (lowest - radius > exit->gap) {
            point deepest = along(core, over.start <= over.end ? 0 : 1);
            *exit =
                (contact){lowest - radius, over.normal, plus_times(deepest, over.normal, -lowest)};
        }
    }
    return enters <= leaves;
}

/// The nearest point is on a face that has some of the core in front of it.
static contact nearest_face(const cadre_true_form *form, const cadre_hull *hull, segment core,
                            double radius) {
    contact best = {.gap = (double)INFINITY};
    for (const cadre_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        face_heights over = heights_over(form, face, core);
        for (uint32_t i = 2; fmax(over.start, over.end) > 0 && i < face->corner_count; i++) {
            cadre_triangle part = {corner_of(form, face, 0), corner_of(form, face, i - 1),
                                   corner_of(form, face, i)};
            contact touch = contact_with_triangle(&part, core, radius);
            best = touch.gap < best.gap ? touch : best;
        }
    }
    return best;
}

static contact contact_with_hull(const obstacle *thing, segment core, double radius) {
    const cadre_hull *hull = &thing->form->set->hulls[thing->hull];
    body_frame frame = frame_of(thing->body);
    segment local = {turned_into(&frame, minus(core.start, frame.centre)),
                     turned_into(&frame, core.span)};
    contact found;
    if (!pierces(thing->form, hull, local, radius, &found)) {
        found = nearest_face(thing->form, hull, local, radius);
    }
    return (contact){found.gap, turned_out_of(&frame, found.normal),
                     plus_times(frame.centre, turned_out_of(&frame, found.where), 1)};
}

static double top_of_hull(const obstacle *thing, point up) {
    const cadre_hull *hull = &thing->form->set->hulls[thing->hull];
    body_frame frame = frame_of(thing->body);
    point local = turned_into(&frame, up);
    double top = -(double)INFINITY;
    for (const cadre_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++) {
        for (uint32_t i = 0; i < face->corner_count; i++) {
            top = fmax(top, dot(point_of(corner_of(thing->form, face, i)), local));
        }
    }
    return dot(frame.centre, up) + top;
}

// Any obstacle

contact contact_with(const obstacle *thing, segment core, double radius) {
    if (thing->triangle) {
        return contact_with_triangle(thing->triangle, core, radius);
    }
    if (thing->form) {
        return contact_with_hull(thing, core, radius);
    }
    return thing->body->shape.form == CADRE_FORM_CAPSULE
               ? contact_with_capsule(thing, core, radius)
               : contact_with_box(thing->body, core, radius);
}

double height_above(const obstacle *thing, const contact *surface) {
    point up = surface->normal;
    double base = dot(surface->where, up);
    const cadre_triangle *t = thing->triangle;
    if (t) {
        return fmax(dot(point_of(t->a), up),
                    fmax(dot(point_of(t->b), up), dot(point_of(t->c), up))) -
               base;
    }
    if (thing->form) {
        return top_of_hull(thing, up) - base;
    }
    float rounding;
    cadre_vec3 core = cadre_shape_core(&thing->body->shape, &rounding);
    cadre_vec3 local = cadre_rotate(cadre_quat_inverse(thing->body->rotation), rounded(up));
    float reach = cadre_dot(cadre_vec3_abs(local), core) + rounding;
    return dot(point_of(thing->body->shape.centre), up) + (double)reach - base;
}

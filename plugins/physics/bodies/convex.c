// Picks the routine for a pair of kinds, and finds when a moving pair meets.
#include "boxes.h"
#include "polytope.h"

enum {
    MOST_ADVANCES = 16
};

static segment core_of(const convex *round) {
    cadre_vec3 half = cadre_scale(round->axes.columns[1], round->scale.y);
    return (segment){cadre_sub(round->centre, half), cadre_add(round->centre, half)};
}

// Two capsules that lie side by side would rock on one point, so they get the ends of their
// overlap.
static void add_side_by_side(const convex *a, const convex *b, float keep, manifold *found) {
    cadre_vec3 along = a->axes.columns[1];
    if (a->scale.y == 0 || b->scale.y == 0 ||
        fabsf(cadre_dot(along, b->axes.columns[1])) < 0.995f ||
        fabsf(cadre_dot(along, found->normal)) > 0.01f) {
        return;
    }
    polygon ends;
    polygon spare;
    ends.count = 2;
    ends.points[0] = core_of(b).from;
    ends.points[1] = core_of(b).to;
    polygon_clip(&ends, along, cadre_dot(along, a->centre) + a->scale.y, &spare);
    polygon_clip(&spare, negated(along), a->scale.y - cadre_dot(along, a->centre), &ends);
    manifold both;
    manifold_over_plane(&ends, b->radius, found->normal,
                        cadre_dot(found->normal, a->centre) + a->radius, keep, &both);
    if (both.count == 2) {
        *found = both;
    }
}

static float rounds_collide(const convex *a, const convex *b, margins within, manifold *found) {
    segment nearest = {a->centre, b->centre};
    if (a->scale.y > 0 || b->scale.y > 0) {
        nearest = segments_nearest(core_of(a), core_of(b));
    }
    float distance = cadre_distance(nearest.from, nearest.to);
    cadre_vec3 normal = distance > 1e-6f
                            ? cadre_scale(cadre_sub(nearest.to, nearest.from), 1 / distance)
                            : perpendicular(a->axes.columns[1]);
    float separation = distance - a->radius - b->radius;
    segment surfaces = {cadre_add_scaled(nearest.from, normal, a->radius),
                        cadre_add_scaled(nearest.to, normal, -b->radius)};
    manifold_between(surfaces, normal, separation, found);
    found->count = separation <= within.reach;
    if (found->count) {
        add_side_by_side(a, b, within.keep, found);
    }
    return separation;
}

static float collide_with_round(const convex *a, const convex *round, margins within,
                                manifold *found) {
    if (a->kind == CONVEX_ROUND) {
        return rounds_collide(a, round, within, found);
    }
    if (a->kind == CONVEX_BOX && round->scale.y == 0) {
        return box_collide_with_sphere(a, round, within, found);
    }
    polytope placed;
    polytope_place(a, &placed);
    return polytope_collide_with_round(&placed, core_of(round), round->radius, within, found);
}

float convex_collide(const convex *a, const convex *b, margins within, manifold *found) {
    if (a->kind == CONVEX_BOX && b->kind == CONVEX_BOX) {
        return boxes_collide(a, b, within, found);
    }
    if (b->kind == CONVEX_ROUND) {
        return collide_with_round(a, b, within, found);
    }
    if (a->kind == CONVEX_ROUND) {
        float separation = collide_with_round(b, a, within, found);
        found->normal = negated(found->normal);
        return separation;
    }
    polytope placed[2];
    polytope_place(a, &placed[0]);
    polytope_place(b, &placed[1]);
    return polytopes_collide(&placed[0], &placed[1], within, found);
}

void convex_collide_with_face(const convex *a, const convex *triangle, margins within,
                              manifold *found) {
    polytope face;
    polytope_place(triangle, &face);
    if (a->kind == CONVEX_ROUND) {
        polytope_collide_over_face(&face, 0, core_of(a), a->radius, within.keep, found);
    } else {
        polytope placed;
        polygon points;
        polytope_place(a, &placed);
        polytope_face_corners(&placed, polytope_face_towards(&placed, face.normals[1]), &points);
        polytope_clip_to_face(&face, 0, &points);
        manifold_over_plane(&points, 0, face.normals[0], face.heights[0], within.keep, found);
    }
    found->normal = face.normals[1];
}

// No point of either can cross a plane between them sooner than the plane's gap closes.
float convex_approach(convex a, cadre_vec3 motion, const convex *b, margins within,
                      manifold *found) {
    cadre_vec3 start = a.centre;
    float share = 0;
    for (uint32_t i = 0; i < MOST_ADVANCES; i++) {
        float separation = convex_collide(&a, b, within, found);
        float closing = cadre_dot(motion, found->normal);
        if (found->count) {
            return share;
        }
        if (closing <= 0) {
            return INFINITY;
        }
        // Near a corner the gap may be small before any point lies over a face.
        share += cadre_max(separation - within.reach / 2, within.reach / 2) / closing;
        if (!(share <= 1)) {
            return INFINITY;
        }
        a.centre = cadre_add_scaled(start, motion, share);
    }
    return INFINITY;
}

cadre_vec3 convex_reach(const convex *self) {
    cadre_vec3 half =
        self->hull ? cadre_mul(self->hull->reach, cadre_vec3_abs(self->scale)) : self->scale;
    const cadre_vec3 *axes = self->axes.columns;
    matrix spans = {{cadre_vec3_abs(axes[0]), cadre_vec3_abs(axes[1]), cadre_vec3_abs(axes[2])}};
    return cadre_add(matrix_apply(&spans, half),
                     cadre_vec3_of(self->radius, self->radius, self->radius));
}

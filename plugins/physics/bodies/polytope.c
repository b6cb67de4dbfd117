// Two polytopes are tested for a separating axis among their faces and the pairs of their edges.
#include "polytope.h"

#include <string.h>

static void place_triangle(const convex *source, polytope *placed) {
    static const hull_face faces[] = {{0, 3}};
    static const uint8_t corners[] = {0, 1, 2};
    // Each side is an edge twice: between it and the front, and between it and the back.
    static const hull_edge edges[] = {{{0, 1}, {0, 2}}, {{1, 2}, {0, 3}}, {{2, 0}, {0, 4}},
                                      {{0, 1}, {2, 1}}, {{1, 2}, {3, 1}}, {{2, 0}, {4, 1}}};
    placed->vertex_count = 3;
    placed->edge_count = 6;
    placed->face_count = 1;
    placed->plane_count = 5;
    placed->faces = faces;
    placed->corners = corners;
    placed->edges = edges;
    const cadre_vec3 *v = memcpy(placed->vertices, source->axes.columns, 3 * sizeof *v);
    placed->normals[0] = cadre_normalize(cadre_cross(cadre_sub(v[1], v[0]), cadre_sub(v[2], v[0])));
    placed->heights[0] = cadre_dot(placed->normals[0], v[0]);
    placed->normals[1] = negated(placed->normals[0]);
    placed->heights[1] = -placed->heights[0];
    for (uint32_t i = 0; i < 3; i++) {
        cadre_vec3 side = cadre_sub(v[(i + 1) % 3], v[i]);
        placed->normals[2 + i] = cadre_normalize(cadre_cross(side, placed->normals[0]));
        placed->heights[2 + i] = cadre_dot(placed->normals[2 + i], v[i]);
    }
}

void polytope_place(const convex *source, polytope *placed) {
    if (source->kind == CONVEX_TRIANGLE) {
        place_triangle(source, placed);
        return;
    }
    const hull *form = source->hull;
    cadre_vec3 scale = source->scale;
    placed->vertex_count = form->vertex_count;
    placed->edge_count = form->edge_count;
    placed->face_count = placed->plane_count = form->face_count;
    placed->faces = form->faces;
    placed->corners = form->corners;
    placed->edges = form->edges;
    for (uint32_t i = 0; i < form->vertex_count; i++) {
        placed->vertices[i] = cadre_add(
            source->centre, matrix_apply(&source->axes, cadre_mul(form->vertices[i], scale)));
    }
    cadre_vec3 shrink = {1 / scale.x, 1 / scale.y, 1 / scale.z};
    for (uint32_t i = 0; i < form->face_count; i++) {
        cadre_vec3 normal = form->normals[i];
        if (source->kind == CONVEX_HULL) {
            normal = cadre_normalize(cadre_mul(normal, shrink));
        }
        placed->normals[i] = matrix_apply(&source->axes, normal);
        placed->heights[i] =
            cadre_dot(placed->normals[i], placed->vertices[form->corners[form->faces[i].first]]);
    }
}

uint32_t polytope_face_towards(const polytope *self, cadre_vec3 direction) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < self->face_count; i++) {
        if (cadre_dot(self->normals[i], direction) > cadre_dot(self->normals[best], direction)) {
            best = i;
        }
    }
    return best;
}

void polytope_face_corners(const polytope *self, uint32_t face, polygon *corners) {
    corners->count = self->faces[face].count;
    for (uint32_t i = 0; i < corners->count; i++) {
        corners->points[i] = self->vertices[self->corners[self->faces[face].first + i]];
    }
}

void polytope_clip_to_face(const polytope *self, uint32_t face, polygon *points) {
    polygon rim;
    polygon spare;
    polygon *from = points;
    polygon *to = &spare;
    polytope_face_corners(self, face, &rim);
    // A mirrored hull's corners go the other way round.
    cadre_vec3 area = {0};
    for (uint32_t i = 2; i < rim.count; i++) {
        area = cadre_add(area, cadre_cross(cadre_sub(rim.points[i - 1], rim.points[0]),
                                           cadre_sub(rim.points[i], rim.points[0])));
    }
    cadre_vec3 up =
        cadre_scale(self->normals[face], cadre_dot(area, self->normals[face]) < 0 ? -1 : 1);
    for (uint32_t i = 0; i < rim.count && from->count; i++) {
        cadre_vec3 side = cadre_sub(rim.points[(i + 1) % rim.count], rim.points[i]);
        cadre_vec3 outward = cadre_cross(side, up);
        polygon_clip(from, outward, cadre_dot(outward, rim.points[i]), to);
        polygon *done = to;
        to = from;
        from = done;
    }
    points->count = from->count;
    memmove(points->points, from->points, from->count * sizeof *from->points);
}

typedef struct axis {
    float separation;
    cadre_vec3 normal; ///< Out of the first polytope.
    uint32_t feature, other_feature;
} axis;

static axis best_face(const polytope *own, const polytope *other) {
    axis best = {.separation = -INFINITY};
    for (uint32_t face = 0; face < own->face_count; face++) {
        float lowest = INFINITY;
        for (uint32_t i = 0; i < other->vertex_count; i++) {
            lowest = cadre_min(lowest, cadre_dot(own->normals[face], other->vertices[i]));
        }
        if (lowest - own->heights[face] > best.separation) {
            best = (axis){lowest - own->heights[face], own->normals[face], .feature = face};
        }
    }
    return best;
}

static segment edge_of(const polytope *self, uint32_t edge) {
    return (segment){self->vertices[self->edges[edge].ends[0]],
                     self->vertices[self->edges[edge].ends[1]]};
}

// Two edges can separate only if the arcs between their faces' normals cross, one's being reversed.
static axis best_edges(const polytope *a, const polytope *b) {
    axis best = {.separation = -INFINITY};
    for (uint32_t i = 0; i < a->edge_count; i++) {
        segment own = edge_of(a, i);
        cadre_vec3 along = cadre_sub(own.to, own.from);
        cadre_vec3 outward =
            cadre_add(a->normals[a->edges[i].faces[0]], a->normals[a->edges[i].faces[1]]);
        float sides[MOST_FACES];
        for (uint32_t k = 0; k < b->plane_count; k++) {
            sides[k] = cadre_dot(along, b->normals[k]);
        }
        for (uint32_t k = 0; k < b->edge_count; k++) {
            const uint8_t *faces = b->edges[k].faces;
            float first = sides[faces[0]];
            float second = sides[faces[1]];
            if (first * second > 0 || fabsf(first - second) < 1e-4f * cadre_length(along)) {
                continue;
            }
            segment other = edge_of(b, k);
            cadre_vec3 across = cadre_sub(other.to, other.from);
            cadre_vec3 normal = negated(cadre_vec3_lerp(b->normals[faces[0]], b->normals[faces[1]],
                                                        first / (first - second)));
            if (cadre_dot(across, a->normals[a->edges[i].faces[0]]) *
                        cadre_dot(across, a->normals[a->edges[i].faces[1]]) >=
                    0 ||
                cadre_dot(normal, outward) <= 0) {
                continue;
            }
            normal = cadre_normalize(normal);
            float separation = cadre_dot(normal, cadre_sub(other.from, own.from));
            if (separation > best.separation) {
                best = (axis){separation, normal, i, k};
            }
        }
    }
    return best;
}

static void clip_against(const polytope *own, uint32_t face, const polytope *other, float keep,
                         manifold *found) {
    polygon points;
    polytope_face_corners(other, polytope_face_towards(other, negated(own->normals[face])),
                          &points);
    polytope_clip_to_face(own, face, &points);
    manifold_over_plane(&points, 0, own->normals[face], own->heights[face], keep, found);
}

static bool cross_edges(const polytope *a, const polytope *b, axis edges, manifold *found) {
    return manifold_at_crossing(edge_of(a, edges.feature), edge_of(b, edges.other_feature),
                                edges.normal, edges.separation, found);
}

float polytopes_collide(const polytope *a, const polytope *b, margins within, manifold *found) {
    axis of_b = best_face(b, a);
    found->count = 0;
    found->normal = negated(of_b.normal);
    if (of_b.separation > within.reach) {
        return of_b.separation;
    }
    axis of_a = best_face(a, b);
    axis edges = of_a.separation > within.reach ? of_a : best_edges(a, b);
    if (edges.separation > within.reach) {
        found->normal = edges.normal;
        return edges.separation;
    }
    // The second is the static one, if either is, and its normal is the steadier.
    bool by_a = of_a.separation > of_b.separation + PREFERENCE;
    float separation = by_a ? of_a.separation : of_b.separation;
    bool edges_lead = edges.separation > separation + PREFERENCE;
    if (edges_lead && cross_edges(a, b, edges, found)) {
        return edges.separation;
    }
    clip_against(by_a ? a : b, by_a ? of_a.feature : of_b.feature, by_a ? b : a, within.keep,
                 found);
    found->normal = by_a ? of_a.normal : negated(of_b.normal);
    if (!found->count && !edges_lead && edges.separation > separation - PREFERENCE &&
        cross_edges(a, b, edges, found)) {
        return edges.separation;
    }
    return separation;
}

// Spheres and capsules

static bool is_pierced(const polytope *self, segment core) {
    float enter = 0;
    float leave = 1;
    for (uint32_t i = 0; i < self->plane_count; i++) {
        float from = cadre_dot(self->normals[i], core.from) - self->heights[i];
        float to = cadre_dot(self->normals[i], core.to) - self->heights[i];
        if (from > 0 && to > 0) {
            return false;
        }
        if (from > 0) {
            enter = cadre_max(enter, from / (from - to));
        } else if (to > 0) {
            leave = cadre_min(leave, from / (from - to));
        }
    }
    return enter <= leave + 1e-6f;
}

static void keep_nearer(segment *nearest, float *square, segment candidate) {
    cadre_vec3 span = cadre_sub(candidate.to, candidate.from);
    if (cadre_dot(span, span) < *square) {
        *square = cadre_dot(span, span);
        *nearest = candidate;
    }
}

/// From the polytope to a segment outside it.
static segment nearest_to(const polytope *self, segment core) {
    segment nearest = {0};
    float square = INFINITY;
    const cadre_vec3 ends[] = {core.from, core.to};
    for (uint32_t end = 0; end < 2; end++) {
        uint32_t face = 0;
        float height = -INFINITY;
        for (uint32_t i = 0; i < self->face_count; i++) {
            float over = cadre_dot(self->normals[i], ends[end]) - self->heights[i];
            face = over > height ? i : face;
            height = cadre_max(height, over);
        }
        polygon point;
        point.count = 0;
        point.points[point.count++] = ends[end];
        polytope_clip_to_face(self, face, &point);
        if (point.count) {
            keep_nearer(
                &nearest, &square,
                (segment){cadre_add_scaled(ends[end], self->normals[face], -height), ends[end]});
        }
    }
    for (uint32_t i = 0; i < self->edge_count; i++) {
        keep_nearer(&nearest, &square, segments_nearest(edge_of(self, i), core));
    }
    return nearest;
}

void polytope_collide_over_face(const polytope *a, uint32_t face, segment core, float radius,
                                float keep, manifold *found) {
    polygon ends;
    ends.points[0] = core.from;
    ends.points[1] = core.to;
    ends.count = cadre_distance(core.from, core.to) > 0 ? 2 : 1;
    polytope_clip_to_face(a, face, &ends);
    manifold_over_plane(&ends, radius, a->normals[face], a->heights[face], keep, found);
}

float polytope_collide_with_round(const polytope *a, segment core, float radius, margins within,
                                  manifold *found) {
    polytope ends;
    ends.vertex_count = 2;
    ends.vertices[0] = core.from;
    ends.vertices[1] = core.to;
    axis face = best_face(a, &ends);
    found->count = 0;
    found->normal = face.normal;
    if (face.separation - radius > within.reach) {
        return face.separation - radius;
    }
    segment nearest = is_pierced(a, core) ? (segment){0} : nearest_to(a, core);
    float distance = cadre_distance(nearest.from, nearest.to);
    if (distance < 1e-5f) {
        polytope_collide_over_face(a, face.feature, core, radius, within.keep, found);
        return face.separation - radius;
    }
    cadre_vec3 normal = cadre_scale(cadre_sub(nearest.to, nearest.from), 1 / distance);
    uint32_t beside = polytope_face_towards(a, normal);
    found->normal = normal;
    if (distance - radius > within.reach) {
        return distance - radius;
    }
    if (cadre_dot(normal, a->normals[beside]) > 0.9995f) {
        polytope_collide_over_face(a, beside, core, radius, within.keep, found);
    }
    if (!found->count) {
        nearest.to = cadre_add_scaled(nearest.to, normal, -radius);
        manifold_between(nearest, normal, distance - radius, found);
    }
    return distance - radius;
}

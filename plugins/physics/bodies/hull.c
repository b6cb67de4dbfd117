// Grows a hull of triangles by always adding the point that lies farthest outside it, and then
// joins the triangles that share a plane.
#include "hull.h"

#include <string.h>

typedef struct facet {
    uint8_t corners[3];
    cadre_vec3 normal;
} facet;

typedef struct growing_hull {
    cadre_vec3 vertices[MOST_VERTICES];
    facet facets[MOST_FACES];
    uint32_t vertex_count, facet_count;
    float tolerance;
} growing_hull;

void outline_add(outline *self, cadre_vec3 point) {
    // The steps are uneven, so that the directions crowd around the axes and no face meets one
    // flat.
    static const float steps[] = {-1.01f, -0.43f, -0.16f, 0.003f, 0.15f, 0.41f, 0.99f};
    for (uint32_t i = 0; i < OUTLINE_DIRECTIONS; i++) {
        float height =
            cadre_dot(point, cadre_vec3_of(steps[i % 7], steps[i / 7 % 7], steps[i / 49]));
        if (!self->begun || height > self->heights[i]) {
            self->heights[i] = height;
            self->points[i] = point;
        }
    }
    self->begun = true;
}

static facet facet_of(const growing_hull *self, uint32_t a, uint32_t b, uint32_t c) {
    const cadre_vec3 *v = self->vertices;
    return (facet){{(uint8_t)a, (uint8_t)b, (uint8_t)c},
                   cadre_normalize(cadre_cross(cadre_sub(v[b], v[a]), cadre_sub(v[c], v[a])))};
}

static float height_over(const growing_hull *self, const facet *below, cadre_vec3 point) {
    return cadre_dot(below->normal, cadre_sub(point, self->vertices[below->corners[0]]));
}

/// From the point, line or plane that the vertices so far span.
static float distance_from_span(const growing_hull *self, cadre_vec3 point) {
    cadre_vec3 offset = cadre_sub(point, self->vertices[0]);
    if (self->vertex_count <= 1) {
        return cadre_length(offset);
    }
    if (self->vertex_count == 2) {
        cadre_vec3 line = cadre_normalize(cadre_sub(self->vertices[1], self->vertices[0]));
        return cadre_length(cadre_cross(offset, line));
    }
    return fabsf(cadre_dot(offset, facet_of(self, 0, 1, 2).normal));
}

static bool begin_with_tetrahedron(growing_hull *self, const cadre_vec3 *points) {
    for (; self->vertex_count < 4; self->vertex_count++) {
        float farthest = 0;
        cadre_vec3 chosen = {0};
        for (uint32_t i = 0; i < OUTLINE_DIRECTIONS; i++) {
            float distance = distance_from_span(self, points[i]);
            if (distance > farthest) {
                farthest = distance;
                chosen = points[i];
            }
        }
        if (!(farthest > self->tolerance)) {
            return false;
        }
        self->vertices[self->vertex_count] = chosen;
    }
    facet base = facet_of(self, 0, 1, 2);
    uint32_t b = height_over(self, &base, self->vertices[3]) > 0 ? 2 : 1;
    uint32_t c = 3 - b;
    const facet facets[] = {facet_of(self, 0, b, c), facet_of(self, 0, 3, b),
                            facet_of(self, b, 3, c), facet_of(self, c, 3, 0)};
    memcpy(self->facets, facets, sizeof facets);
    self->facet_count = 4;
    return true;
}

/// The facet that has the edge from one vertex to another.
static uint32_t facet_along(const growing_hull *self, uint32_t from, uint32_t to) {
    for (uint32_t i = 0; i < self->facet_count; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            if (self->facets[i].corners[k] == from && self->facets[i].corners[(k + 1) % 3] == to) {
                return i;
            }
        }
    }
    return 0;
}

/// Replaces the facets that a point sees with a cone. False, changing nothing, if rounding has left
/// them with more than one rim.
static bool add_vertex(growing_hull *self, cadre_vec3 point) {
    facet next[2 * MOST_FACES];
    uint32_t count = 0;
    bool on_rim[MOST_VERTICES] = {0};
    float barely = self->tolerance / 100;
    self->vertices[self->vertex_count] = point;
    for (const facet *each = self->facets; each < self->facets + self->facet_count; each++) {
        if (height_over(self, each, point) <= barely) {
            next[count++] = *each;
            continue;
        }
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t from = each->corners[k];
            uint32_t to = each->corners[(k + 1) % 3];
            if (height_over(self, &self->facets[facet_along(self, to, from)], point) > barely) {
                continue;
            }
            if (on_rim[from]) {
                return false;
            }
            on_rim[from] = true;
            next[count++] = facet_of(self, from, to, self->vertex_count);
        }
    }
    if (count > self->facet_count + 2) {
        return false;
    }
    memcpy(self->facets, next, count * sizeof *next);
    self->facet_count = count;
    self->vertex_count++;
    return true;
}

static void grow(growing_hull *self, const cadre_vec3 *points) {
    bool spent[OUTLINE_DIRECTIONS] = {0};
    while (self->vertex_count < MOST_VERTICES) {
        float farthest = self->tolerance;
        uint32_t chosen = OUTLINE_DIRECTIONS;
        for (uint32_t i = 0; i < OUTLINE_DIRECTIONS; i++) {
            float height = 0;
            for (uint32_t k = 0; !spent[i] && k < self->facet_count; k++) {
                height = cadre_max(height, height_over(self, &self->facets[k], points[i]));
            }
            spent[i] = height <= self->tolerance;
            if (height > farthest) {
                farthest = height;
                chosen = i;
            }
        }
        if (chosen == OUTLINE_DIRECTIONS) {
            return;
        }
        spent[chosen] = true;
        add_vertex(self, points[chosen]);
    }
}

// From triangles to polygons

/// Gives a face to a facet, and to every facet in its plane that can be reached from it.
static void flood(const growing_hull *self, uint32_t start, uint8_t face, uint8_t *face_of) {
    uint32_t waiting[MOST_FACES] = {start};
    face_of[start] = face;
    for (uint32_t count = 1; count;) {
        const uint8_t *corners = self->facets[waiting[--count]].corners;
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t beside = facet_along(self, corners[(k + 1) % 3], corners[k]);
            if (face_of[beside] == UINT8_MAX &&
                cadre_dot(self->facets[beside].normal, self->facets[start].normal) > 0.99999f) {
                face_of[beside] = face;
                waiting[count++] = beside;
            }
        }
    }
}

static void trace_face(hull *made, const growing_hull *self, const uint8_t *face_of, uint8_t face) {
    uint8_t after[MOST_VERTICES] = {0};
    uint8_t start = 0;
    uint32_t length = 0;
    for (uint32_t i = 0; i < self->facet_count; i++) {
        for (uint32_t k = 0; face_of[i] == face && k < 3; k++) {
            uint8_t from = self->facets[i].corners[k];
            uint8_t to = self->facets[i].corners[(k + 1) % 3];
            uint8_t beside = face_of[facet_along(self, to, from)];
            if (beside > face) {
                made->edges[made->edge_count++] = (hull_edge){{from, to}, {face, beside}};
            }
            if (beside != face) {
                after[from] = to;
                start = from;
                length++;
            }
        }
    }
    hull_face *traced = &made->faces[face];
    *traced = (hull_face){.first = face ? (uint16_t)(traced[-1].first + traced[-1].count) : 0};
    for (uint8_t at = start; traced->count < length && (!traced->count || at != start);
         at = after[at]) {
        made->corners[traced->first + traced->count++] = at;
    }
}

static void join_facets(hull *made, const growing_hull *self) {
    uint8_t face_of[MOST_FACES];
    memset(face_of, UINT8_MAX, sizeof face_of);
    for (uint32_t i = 0; i < self->facet_count; i++) {
        if (face_of[i] == UINT8_MAX) {
            made->normals[made->face_count] = self->facets[i].normal;
            flood(self, i, (uint8_t)made->face_count++, face_of);
        }
    }
    for (uint32_t face = 0; face < made->face_count; face++) {
        trace_face(made, self, face_of, (uint8_t)face);
    }
}

// Each facet makes a tetrahedron with the origin, which lies near the middle.
static void weigh(hull *made, const growing_hull *self) {
    for (const facet *each = self->facets; each < self->facets + self->facet_count; each++) {
        cadre_vec3 points[4] = {self->vertices[each->corners[0]], self->vertices[each->corners[1]],
                                self->vertices[each->corners[2]]};
        points[3] = cadre_add(cadre_add(points[0], points[1]), points[2]);
        float volume = cadre_dot(points[0], cadre_cross(points[1], points[2])) / 6;
        made->volume += volume;
        made->centre = cadre_add_scaled(made->centre, points[3], volume / 4);
        for (uint32_t k = 0; k < 4; k++) {
            matrix square = matrix_outer(points[k]);
            made->spread = matrix_add_scaled(made->spread, &square, volume / 20);
        }
    }
    made->centre = cadre_scale(made->centre, 1 / made->volume);
    matrix shift = matrix_outer(made->centre);
    made->spread = matrix_add_scaled(matrix_add_scaled((matrix){0}, &shift, -1), &made->spread,
                                     1 / made->volume);
}

bool hull_build(hull *made, const outline *around) {
    cadre_box bounds = cadre_box_empty();
    for (uint32_t i = 0; i < OUTLINE_DIRECTIONS; i++) {
        bounds = cadre_box_including(bounds, around->points[i]);
    }
    cadre_vec3 points[OUTLINE_DIRECTIONS];
    for (uint32_t i = 0; i < OUTLINE_DIRECTIONS; i++) {
        points[i] = cadre_sub(around->points[i], cadre_box_centre(bounds));
    }
    growing_hull growing = {.tolerance = 1e-3f * cadre_length(cadre_box_half(bounds))};
    if (!begin_with_tetrahedron(&growing, points)) {
        return false;
    }
    grow(&growing, points);
    *made = (hull){.vertex_count = growing.vertex_count, .inner_radius = INFINITY};
    join_facets(made, &growing);
    weigh(made, &growing);
    for (uint32_t i = 0; i < made->vertex_count; i++) {
        made->vertices[i] = cadre_sub(growing.vertices[i], made->centre);
        made->reach = cadre_vec3_max(made->reach, cadre_vec3_abs(made->vertices[i]));
    }
    for (uint32_t i = 0; i < made->face_count; i++) {
        cadre_vec3 corner = made->vertices[made->corners[made->faces[i].first]];
        made->inner_radius = cadre_min(made->inner_radius, cadre_dot(made->normals[i], corner));
    }
    made->centre = cadre_add(made->centre, cadre_box_centre(bounds));
    return made->inner_radius > 0 && isfinite(made->volume);
}

void hull_build_box(hull *made) {
    outline corners = {0};
    for (uint32_t i = 0; i < 8; i++) {
        outline_add(&corners, cadre_vec3_of(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
    }
    hull_build(made, &corners);
    made->centre = cadre_vec3_of(0, 0, 0);
    made->spread = matrix_diagonal(cadre_vec3_of(1.0f / 3, 1.0f / 3, 1.0f / 3));
    made->volume = 8;
    for (uint32_t i = 0; i < 8; i++) {
        cadre_vec3 *v = &made->vertices[i];
        *v = cadre_vec3_of(roundf(v->x), roundf(v->y), roundf(v->z));
    }
}

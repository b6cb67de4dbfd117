// Measures a level of detail against the full mesh. The simplifier's own estimate is an average
// over the shape, which misses a limb that has vanished, and knows nothing of paint or shading.
//
// Places on each of the two are looked for on the other. One has strayed by the distance to the
// nearest place that looks like it.
#include "paint.h"

/// In squared errors. A closed surface shows a quarter of its area, so where the error is one pixel
/// a speck covers one pixel.
#define SPECK_AREA 4

/// People miss a feature such as an eye long before they see a change in the outline, and see a
/// patch of other shading last. So the area of each counts as this many times what it is.
#define PAINT_WEIGHT 9.0f
#define SHADING_WEIGHT 0.25f

/// As distances between unit normals. Within eight degrees they shade alike, and thirty degrees
/// farther they are as wrong as can be.
#define ALIKE_NORMALS 0.14f
#define UNLIKE_NORMALS 0.5f

/// How far a place is from its like, and how much surface it stands for.
typedef struct stray {
    float distance, area;
} stray;

/// A place to look for on the other surface.
typedef struct sought {
    const simplification *s;
    const surface *searched;
    painted_spot paint;
    cadre_vec3 normal;
    float near_enough;
    float give_up; ///< What has no like this near counts as this far.
} sought;

/// Three places that together stand for a triangle.
static const cadre_vec3 thirds[3] = {
    {4.0f / 6, 1.0f / 6, 1.0f / 6}, {1.0f / 6, 4.0f / 6, 1.0f / 6}, {1.0f / 6, 1.0f / 6, 4.0f / 6}};

bool prepare_measuring(simplification *s) {
    // There is one for each point and each full triangle, and two for each corner of a level.
    uint64_t triangles = s->mesh->index_count / 3;
    uint64_t most = s->mesh->vertex_count + triangles + 6 * (triangles / 4 * 3);
    s->strays = allocate(s->place, FOR_STEP, most, sizeof *s->strays);
    s->boxes = allocate(s->place, FOR_STEP, surface_box_count(triangles), sizeof *s->boxes);
    return !s->place->reader->failed;
}

static painted_spot spot_on(const simplification *s, const surface *owner, uint32_t triangle,
                            cadre_vec3 weights) {
    painted_spot spot = {.weights = weights};
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t index = 3 * triangle + i;
        spot.vertices[i] =
            owner == &s->full ? owner->triangles.indices[index] : s->corners[index].paint;
    }
    return spot;
}

static float judge_paint(const void *user, uint32_t triangle, cadre_vec3 weights, float distance) {
    const sought *self = user;
    painted_spot found = spot_on(self->s, self->searched, triangle, weights);
    float along = distance_to_paint(self->s, &self->paint, &found,
                                    self->searched->triangles.indices + 3 * triangle,
                                    cadre_max(distance, self->near_enough));
    return cadre_max(distance, cadre_min(along, self->give_up));
}

static float judge_normal(const void *user, uint32_t triangle, cadre_vec3 weights, float distance) {
    const sought *self = user;
    const uint32_t *vertices = self->searched->triangles.indices + 3 * triangle;
    cadre_vec3 normal = cadre_normalize(point_on(self->s->mesh->normals, vertices, weights));
    float excess = (cadre_distance(normal, self->normal) - ALIKE_NORMALS) / UNLIKE_NORMALS;
    return cadre_max(distance, self->give_up * cadre_min(excess, 1));
}

static float area_of(const surface *owner, uint32_t triangle) {
    return cadre_length(area_vector(owner->positions, owner->triangles.indices + 3 * triangle));
}

static cadre_vec3 position_on(const surface *owner, uint32_t triangle, cadre_vec3 weights) {
    return point_on(owner->positions, owner->triangles.indices + 3 * triangle, weights);
}

/// The first strays are those of the full mesh's points.
static void seek_points(simplification *s, surface *level, float error) {
    s->stray_count = s->point_count;
    for (uint32_t i = 0; i < s->point_count; i++) {
        s->strays[i] = (stray){.distance = -1};
    }
    for (uint32_t i = 0; i < s->reduced.count * 3; i++) {
        s->strays[s->reduced.indices[i]].distance = 0;
    }
    for (uint32_t i = 0; i < s->full.triangles.count * 3; i++) {
        uint32_t point = s->point_of[s->full.triangles.indices[i]];
        stray *found = &s->strays[point];
        found->area += area_of(&s->full, i / 3) / 3;
        if (found->distance < 0) {
            probe place = {.point = s->points[point], .near_enough = error};
            found->distance = distance_to_surface(level, &place, &s->steps_left);
        }
    }
}

static void seek_paint(simplification *s, surface *searched, sought *wanted, cadre_vec3 point,
                       float area) {
    wanted->searched = searched;
    probe place = {point, wanted->near_enough, judge_paint, wanted};
    float distance = distance_to_surface(searched, &place, &s->steps_left);
    s->strays[s->stray_count++] = (stray){distance, area * PAINT_WEIGHT};
}

/// Finds both the paint that a level has lost and the paint that it has in the wrong place.
static void compare_paint(simplification *s, surface *level, float error, float triangle_size) {
    sought wanted = {s, .near_enough = error, .give_up = cadre_max(3 * triangle_size, 2 * error)};
    float area = 0;
    for (uint32_t i = 0; i < s->full.triangles.count; i++) {
        // One triangle stands for a run of neighbours that together are less than a speck.
        area += area_of(&s->full, i);
        if (area * PAINT_WEIGHT >= SPECK_AREA * error * error) {
            wanted.paint = spot_on(s, &s->full, i, TRIANGLE_CENTRE);
            seek_paint(s, level, &wanted, position_on(&s->full, i, TRIANGLE_CENTRE), area);
            area = 0;
        }
    }
    for (uint32_t i = 0; i < level->triangles.count * 3; i++) {
        wanted.paint = spot_on(s, level, i / 3, thirds[i % 3]);
        seek_paint(s, &s->full, &wanted, position_on(level, i / 3, thirds[i % 3]),
                   area_of(level, i / 3) / 3);
    }
}

/// A normal that fits its own triangle is right for the simpler shape. Any other needs a like.
static void compare_normals(simplification *s, const surface *level, float error) {
    for (uint32_t i = 0; i < level->triangles.count * 3; i++) {
        const corner *corners = s->corners + i / 3 * 3;
        const uint32_t normals[] = {corners[0].normal, corners[1].normal, corners[2].normal};
        cadre_vec3 across = area_vector(level->positions, level->triangles.indices + i / 3 * 3);
        cadre_vec3 point = position_on(level, i / 3, thirds[i % 3]);
        sought wanted = {.s = s, .searched = &s->full};
        wanted.normal = cadre_normalize(point_on(s->mesh->normals, normals, thirds[i % 3]));
        wanted.give_up = cadre_distance(point, position_on(level, i / 3, TRIANGLE_CENTRE));
        if (cadre_distance(wanted.normal, cadre_normalize(across)) > ALIKE_NORMALS) {
            probe place = {point, error, judge_normal, &wanted};
            float distance = distance_to_surface(&s->full, &place, &s->steps_left);
            s->strays[s->stray_count++] =
                (stray){distance, SHADING_WEIGHT * cadre_length(across) / 3};
        }
    }
}

/// Raises the error until all that strays farther is a speck. Otherwise the loss of a rifle's
/// barrel, long but never a pixel wide, would rule out every level of a soldier.
static float leave_out_specks(const simplification *s, float error) {
    float enough = error;
    for (uint32_t i = 0; i < s->stray_count; i++) {
        enough = cadre_max(s->strays[i].distance, enough);
    }
    for (int halving = 0; halving < 12 && is_moderate(enough); halving++) {
        float tried = (error + enough) / 2, area = 0;
        for (uint32_t i = 0; i < s->stray_count; i++) {
            area += s->strays[i].distance > tried ? s->strays[i].area : 0;
        }
        if (area <= SPECK_AREA * tried * tried) {
            enough = tried;
        } else {
            error = tried;
        }
    }
    return enough;
}

float measure_level(simplification *s, float error) {
    surface level = surface_over(s->mesh->positions, s->latest, s->boxes);
    float area = 0;
    for (uint32_t i = 0; i < level.triangles.count; i++) {
        probe centre = {.point = position_on(&level, i, TRIANGLE_CENTRE), .near_enough = error};
        error = cadre_max(distance_to_surface(&s->full, &centre, &s->steps_left), error);
        area += area_of(&level, i);
    }
    // Paint and bending shift when triangles grow, even where the shape stays exactly the same.
    float triangle_size = sqrtf(area / (float)level.triangles.count);
    if (s->is_painted || s->mesh->influences) {
        error = cadre_max(triangle_size / 8, error);
    }
    seek_points(s, &level, error);
    if (s->is_painted) {
        compare_paint(s, &level, error, triangle_size);
    }
    if (s->mesh->normals) {
        compare_normals(s, &level, error);
    }
    return s->steps_left ? leave_out_specks(s, error) : INFINITY;
}

// Gives the corners of a simplified triangle the looks of the surface that it stands for.
//
// A corner takes whichever of its point's vertices fits best. That is not always enough: a triangle
// whose corners lie in different charts would show all of the texture between them, and a flat one
// that ends at a curve would be shaded as if it were bent. Such a corner borrows from a neighbour.
#include "simplification.h"

#include <cadre/affine.h>

/// This bounds the work at a point where a great many triangles meet.
#define MAX_CANDIDATES 32

/// As distances between unit normals, which are about radians.
#define SAME_NORMAL 0.02f
#define BENT_NORMAL 0.3f

static float paint_difference(const simplification *s, uint32_t one, uint32_t other) {
    float sum = 0;
    if (s->mesh->colours) {
        cadre_vec4 a = s->mesh->colours[one], b = s->mesh->colours[other];
        sum += fabsf(a.x - b.x) + fabsf(a.y - b.y) + fabsf(a.z - b.z) + fabsf(a.w - b.w);
    }
    for (int set = 0; set < 2; set++) {
        if (s->uvs[set]) {
            cadre_vec2 a = s->uvs[set][one], b = s->uvs[set][other];
            sum += fabsf(a.x - b.x) + fabsf(a.y - b.y);
        }
    }
    return sum;
}

/// The point's vertex that is most like a face with this normal and the paint of `example`.
static uint32_t choose_vertex(const simplification *s, uint32_t point, cadre_vec3 normal,
                              uint32_t example) {
    uint32_t vertex = s->first_vertex[point], best = vertex;
    float least = INFINITY;
    for (int tries = 0; vertex != CADRE_NO_INDEX && tries < MAX_CANDIDATES; tries++) {
        float cost = 16 * paint_difference(s, vertex, example);
        cost += s->chart_of[vertex] == s->chart_of[example] ? 0 : 100;
        cost -= s->mesh->normals ? cadre_dot(s->mesh->normals[vertex], normal) : 0;
        if (cost < least) {
            least = cost;
            best = vertex;
        }
        vertex = s->next_vertex[vertex];
    }
    return best;
}

static uint32_t nearest_of(const simplification *s, const uint32_t *vertices, cadre_vec3 point) {
    uint32_t nearest = vertices[0];
    for (int i = 1; i < 3; i++) {
        if (cadre_distance(s->mesh->positions[vertices[i]], point) <
            cadre_distance(s->mesh->positions[nearest], point)) {
            nearest = vertices[i];
        }
    }
    return nearest;
}

static void keep_to_one_chart(const simplification *s, corner *corners, const uint32_t *example) {
    uint32_t chart = s->chart_of[corners[0].paint];
    if (s->chart_of[corners[1].paint] == chart && s->chart_of[corners[2].paint] == chart) {
        return;
    }
    for (corner *c = corners; c < corners + 3; c++) {
        uint32_t lender = nearest_of(s, example, s->mesh->positions[c->position]);
        if (s->chart_of[c->paint] != s->chart_of[lender] &&
            paint_difference(s, c->paint, lender) > 0) {
            c->paint = lender;
        }
    }
}

/// How fast the normal turns across a triangle, for each unit of length.
static float curvature_of(const cadre_mesh_desc *mesh, const uint32_t *vertices) {
    float most = 0;
    for (int i = 0; i < 3; i++) {
        uint32_t from = vertices[i], to = vertices[(i + 1) % 3];
        float length = cadre_distance(mesh->positions[from], mesh->positions[to]);
        float turn = cadre_distance(mesh->normals[from], mesh->normals[to]);
        most = cadre_max(turn / cadre_max(length, FLT_MIN), most);
    }
    return most;
}

/// All three corners take the one normal that fits the face best.
static void make_flat(const cadre_vec3 *normals, corner *corners, uint32_t best, cadre_vec3 face) {
    for (corner *c = corners; c < corners + 3; c++) {
        if (cadre_dot(normals[c->normal], face) > cadre_dot(normals[best], face)) {
            best = c->normal;
        }
    }
    for (corner *c = corners; c < corners + 3; c++) {
        if (cadre_distance(normals[c->normal], normals[best]) > SAME_NORMAL) {
            c->normal = best;
        }
    }
}

/// A corner's normal may turn away only as far as the surface under the triangle would lead it.
static void unbend(const simplification *s, corner *corners, const uint32_t *example,
                   cadre_vec3 face) {
    const cadre_vec3 *normals = s->mesh->normals, *positions = s->mesh->positions;
    float curvature = curvature_of(s->mesh, example);
    if (curvature == 0) {
        make_flat(normals, corners, example[0], face);
        return;
    }
    for (corner *c = corners; c < corners + 3; c++) {
        uint32_t lender = nearest_of(s, example, positions[c->position]);
        float turn = 3 * curvature * cadre_distance(positions[lender], positions[c->position]);
        if (cadre_distance(normals[c->normal], normals[lender]) > turn + BENT_NORMAL) {
            c->normal = lender;
        }
    }
}

typedef struct facing {
    const surface *full;
    cadre_vec3 normal;
    float size;
} facing;

/// The back of a thin wall may be nearer than its front.
static float shun_backs(const void *user, uint32_t triangle, cadre_vec3 weights, float distance) {
    (void)weights;
    const facing *wanted = user;
    cadre_vec3 across =
        area_vector(wanted->full->positions, wanted->full->triangles.indices + 3 * triangle);
    return cadre_dot(across, wanted->normal) > 0 ? distance : distance + wanted->size;
}

static void choose_triangle(simplification *s, const uint32_t *points, corner *corners) {
    cadre_vec3 across = area_vector(s->points, points);
    facing wanted = {&s->full, cadre_normalize(across), sqrtf(cadre_length(across))};
    probe centre = {point_on(s->points, points, TRIANGLE_CENTRE), 0, shun_backs, &wanted};
    distance_to_surface(&s->full, &centre, &s->steps_left);
    const uint32_t *example = s->full.triangles.indices + 3 * s->full.nearest;
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = choose_vertex(s, points[i], wanted.normal, example[0]);
        corners[i] = (corner){vertex, vertex, vertex};
    }
    keep_to_one_chart(s, corners, example);
    if (s->mesh->normals) {
        unbend(s, corners, example, wanted.normal);
    }
}

void choose_corners(simplification *s) {
    s->latest.count = s->reduced.count;
    for (uint32_t i = 0; i < s->reduced.count * 3; i += 3) {
        choose_triangle(s, s->reduced.indices + i, s->corners + i);
    }
    for (uint32_t i = 0; i < s->reduced.count * 3; i++) {
        s->latest.indices[i] = s->corners[i].position;
    }
}

typedef struct additions {
    const item *place;
    uint32_t old_count, count;
    const corner *corners;
} additions;

/// Replaces an attribute's array with a longer one. `source` is the offset of a corner's member.
static const void *extend(const additions *added, const void *old, uint32_t size, size_t source) {
    if (!old) {
        return NULL;
    }
    uint8_t *longer =
        allocate(added->place, FOR_MODEL, (uint64_t)added->old_count + added->count, size);
    if (!longer) {
        return old;
    }
    memcpy(longer, old, (size_t)added->old_count * size);
    for (size_t i = 0; i < added->count; i++) {
        uint32_t vertex;
        memcpy(&vertex, (const uint8_t *)&added->corners[i] + source, sizeof vertex);
        memcpy(longer + (added->old_count + i) * size, longer + (size_t)vertex * size, size);
    }
    discard(added->place->reader, old, (uint64_t)added->old_count * size);
    return longer;
}

static void add_vertices(cadre_mesh_desc *mesh, const additions *added) {
#define EXTEND(array, member)                                                                      \
    (array) = extend(added, array, sizeof *(array), offsetof(corner, member))
    EXTEND(mesh->positions, position);
    EXTEND(mesh->normals, normal);
    EXTEND(mesh->tangents, normal);
    EXTEND(mesh->uvs[0], paint);
    EXTEND(mesh->uvs[1], paint);
    EXTEND(mesh->colours, paint);
    EXTEND(mesh->influences, position);
    mesh->vertex_count += added->count;
}

static bool borrows(corner c) {
    return c.normal != c.position || c.paint != c.position;
}

bool make_vertices(const simplification *s, cadre_mesh_desc *mesh, const corner *corners,
                   uint32_t count, uint32_t *indices) {
    corner *borrowers = allocate(s->place, FOR_STEP, count, sizeof *borrowers);
    uint32_t *numbers = allocate(s->place, FOR_STEP, count, sizeof *numbers);
    if (!borrowers || !numbers) {
        return false;
    }
    uint32_t borrower_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        borrowers[borrower_count] = corners[i];
        borrower_count += borrows(corners[i]);
    }
    if (!enough_memory(s, number_keys(numbers, borrowers, borrower_count, sizeof *borrowers))) {
        return false;
    }
    additions added = {s->place, mesh->vertex_count, 0, borrowers};
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = corners[i].position;
        if (borrows(corners[i])) {
            uint32_t number = *numbers++;
            added.count += number == added.count;
            borrowers[number] = corners[i];
            indices[i] = added.old_count + number;
        }
    }
    if (added.count) {
        add_vertices(mesh, &added);
    }
    return !s->place->reader->failed;
}

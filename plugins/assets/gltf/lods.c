// Levels of detail: further index ranges over the same vertices, each about half the one before.
//
// A flat-shaded mesh splits every vertex, and a simplifier that respects those seams can do nothing
// with it. So vertices are first welded into points, the points are simplified, and each corner of
// the result then takes whichever of its point's vertices looks most like the surface there.
//
// A level's error is measured against the full mesh. The simplifier's own estimate is an average,
// which misses a limb that has vanished.
#include "meshes.h"
#include "steps.h"
#include "surface.h"

#define MAX_LEVELS 16
#define FEWEST_TRIANGLES 20
#define MAX_SIMPLIFIED_TRIANGLES (1u << 22)

/// Texture seams hold until keeping them would cost this fraction of the mesh's size.
#define SEAM_TOLERANCE 0.02f

/// In squared errors. A closed surface shows a quarter of its area, so where the error is one pixel
/// a speck covers one pixel.
#define SPECK_AREA 4

/// These bound the work on a mesh that is a heap of overlapping triangles.
#define MAX_CANDIDATES 32
#define MAX_STEPS_PER_TRIANGLE 2000ull

typedef struct point_key {
    cadre_vec3 position;
    cadre_vec2 uv;
    uint32_t joint;
} point_key;

/// How far a point of the full mesh is from a level, and how much surface it stands for.
typedef struct stray {
    float distance, area;
} stray;

typedef struct simplification {
    const item *place;
    const cadre_mesh_desc *mesh;
    const cadre_vec2 *uvs; ///< Null unless a texture depends on them.
    bool keeps_seams;

    uint32_t point_count;
    cadre_vec3 *points;
    uint32_t *point_of;     ///< For each vertex.
    uint32_t *first_vertex; ///< For each point, the start of a list that goes on in `next_vertex`.
    uint32_t *next_vertex;
    stray *strays; ///< For each point.

    surface full;
    cadre_box *boxes;              ///< For the surface of a level.
    triangle_list latest;          ///< The last level, as vertices.
    triangle_list welded, reduced; ///< As points.
    uint64_t steps_left;
} simplification;

static bool enough_memory(const simplification *s, bool succeeded) {
    return succeeded || refuse(s->place, NULL, "out of memory for levels of detail");
}

static bool weld(simplification *s) {
    const cadre_mesh_desc *mesh = s->mesh;
    point_key *keys = allocate(s->place, FOR_STEP, mesh->vertex_count, sizeof *keys);
    if (!keys) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        // Adding zero turns -0 into 0, since keys are compared as bytes.
        keys[i].position = cadre_add(mesh->positions[i], cadre_vec3_of(0, 0, 0));
        keys[i].uv = s->keeps_seams ? s->uvs[i] : (cadre_vec2){0, 0};
        keys[i].joint = mesh->influences ? mesh->influences[i].joints[0] : 0;
    }
    if (!enough_memory(s, number_keys(s->point_of, keys, mesh->vertex_count, sizeof *keys))) {
        return false;
    }
    s->point_count = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        uint32_t point = s->point_of[i];
        bool is_new = point == s->point_count;
        s->point_count += is_new;
        s->next_vertex[i] = is_new ? CADRE_NO_INDEX : s->first_vertex[point];
        s->first_vertex[point] = i;
        s->points[point] = keys[i].position;
    }
    return true;
}

static bool is_worthwhile(const simplification *s) {
    return s->reduced.count > 0 && s->reduced.count <= s->latest.count / 4 * 3;
}

static bool collapse(simplification *s, uint32_t goal) {
    s->welded.count = s->latest.count;
    for (uint32_t i = 0; i < s->latest.count * 3; i++) {
        s->welded.indices[i] = s->point_of[s->latest.indices[i]];
    }
    return enough_memory(s, collapse_edges(&s->reduced, s->welded, s->points, s->point_count, goal,
                                           s->keeps_seams ? SEAM_TOLERANCE : 1));
}

/// Tries ever rougher means, until one removes enough.
static bool reduce(simplification *s) {
    uint32_t goal = s->latest.count / 2;
    if (!collapse(s, goal)) {
        return false;
    }
    if (!is_worthwhile(s) && s->keeps_seams) {
        s->keeps_seams = false;
        if (!weld(s) || !collapse(s, goal)) {
            return false;
        }
    }
    if (!is_worthwhile(s) &&
        !enough_memory(s, merge_cells(&s->reduced, s->welded, s->points, s->point_count, goal))) {
        return false;
    }
    return is_worthwhile(s);
}

/// How unlike a vertex is to a face with this normal and the paint of the vertex `example`.
static float mismatch(const simplification *s, uint32_t vertex, cadre_vec3 normal,
                      uint32_t example) {
    const cadre_mesh_desc *mesh = s->mesh;
    float cost = mesh->normals ? 1 - cadre_dot(mesh->normals[vertex], normal) : 0;
    if (mesh->colours) {
        cadre_vec4 a = mesh->colours[vertex], b = mesh->colours[example];
        cost += 16 * (fabsf(a.x - b.x) + fabsf(a.y - b.y) + fabsf(a.z - b.z));
    }
    if (s->uvs) {
        cadre_vec2 a = s->uvs[vertex], b = s->uvs[example];
        cost += 16 * (fabsf(a.x - b.x) + fabsf(a.y - b.y));
    }
    return cost;
}

static uint32_t choose_vertex(const simplification *s, uint32_t point, cadre_vec3 normal,
                              uint32_t example) {
    uint32_t vertex = s->first_vertex[point], best = vertex;
    float least = INFINITY;
    for (int tries = 0; vertex != CADRE_NO_INDEX && tries < MAX_CANDIDATES; tries++) {
        float cost = mismatch(s, vertex, normal, example);
        if (cost < least) {
            least = cost;
            best = vertex;
        }
        vertex = s->next_vertex[vertex];
    }
    return best;
}

/// Like distance_to_surface, but infinite once the work allowed for this mesh is spent.
static float distance_to(simplification *s, surface *searched, cadre_vec3 point, float enough) {
    if (s->steps_left == 0) {
        return INFINITY;
    }
    searched->steps = 0;
    float distance = distance_to_surface(searched, point, enough);
    s->steps_left -= searched->steps < s->steps_left ? searched->steps : s->steps_left;
    return distance;
}

static cadre_vec3 area_vector(const cadre_vec3 *positions, const uint32_t *corners) {
    cadre_vec3 a = positions[corners[0]], b = positions[corners[1]], c = positions[corners[2]];
    return cadre_scale(cadre_cross(cadre_sub(b, a), cadre_sub(c, a)), 0.5f);
}

/// Turns the reduced points into the vertices of `latest`. Returns the level's error so far.
static float choose_vertices(simplification *s, float error) {
    bool painted = s->mesh->colours || s->uvs;
    float area = 0;
    s->latest.count = s->reduced.count;
    for (uint32_t i = 0; i < s->reduced.count * 3; i += 3) {
        const uint32_t *points = s->reduced.indices + i;
        cadre_vec3 a = s->points[points[0]], b = s->points[points[1]], c = s->points[points[2]];
        cadre_vec3 across = area_vector(s->points, points);
        cadre_vec3 centre = cadre_scale(cadre_add(cadre_add(a, b), c), 1.0f / 3);
        area += cadre_length(across);
        error = cadre_max(distance_to(s, &s->full, centre, painted ? 0 : error), error);
        uint32_t example = s->full.triangles.indices[s->full.nearest * 3];
        for (uint32_t corner = 0; corner < 3; corner++) {
            s->latest.indices[i + corner] =
                choose_vertex(s, points[corner], cadre_normalize(across), example);
        }
    }
    // Paint and bending shift when triangles grow, even where the shape stays exactly the same.
    bool shifts = painted || s->mesh->influences;
    return cadre_max(error, shifts ? sqrtf(area / (float)s->reduced.count) / 8 : 0);
}

/// Returns the distance of the full mesh's farthest point from the reduced one, or `error` if that
/// is more. Only distances above `error` are exact in `strays`.
static float find_strays(simplification *s, float error) {
    surface level = surface_over(s->points, s->reduced, s->boxes);
    for (uint32_t i = 0; i < s->point_count; i++) {
        s->strays[i] = (stray){.distance = -1};
    }
    for (uint32_t i = 0; i < s->reduced.count * 3; i++) {
        s->strays[s->reduced.indices[i]].distance = 0;
    }
    float farthest = error;
    for (uint32_t i = 0; i < s->full.triangles.count * 3; i += 3) {
        const uint32_t *corners = s->full.triangles.indices + i;
        float area = cadre_length(area_vector(s->mesh->positions, corners));
        for (int corner = 0; corner < 3; corner++) {
            uint32_t point = s->point_of[corners[corner]];
            stray *found = &s->strays[point];
            found->area += area / 3;
            if (found->distance < 0) {
                found->distance = distance_to(s, &level, s->points[point], error);
                farthest = cadre_max(found->distance, farthest);
            }
        }
    }
    return farthest;
}

/// Raises the error until all that lies farther from the reduced mesh is a speck. Otherwise the
/// loss of a rifle's barrel, long but never a pixel wide, would rule out every level of a soldier.
static float measure_loss(simplification *s, float error) {
    float enough = find_strays(s, error);
    for (int halving = 0; halving < 12 && is_moderate(enough); halving++) {
        float tried = (error + enough) / 2, area = 0;
        for (uint32_t i = 0; i < s->point_count; i++) {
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

static bool prepare(simplification *s) {
    const cadre_mesh_desc *mesh = s->mesh;
    uint32_t count = mesh->index_count / 3;
    triangle_list sorted = {NULL, count};
    triangle_list *lists[] = {&sorted, &s->welded, &s->reduced};
    for (uint32_t i = 0; i < CADRE_COUNT(lists); i++) {
        lists[i]->indices = allocate(s->place, FOR_STEP, mesh->index_count, sizeof(uint32_t));
    }
    s->points = allocate(s->place, FOR_STEP, mesh->vertex_count, sizeof *s->points);
    s->point_of = allocate(s->place, FOR_STEP, mesh->vertex_count, sizeof(uint32_t));
    s->first_vertex = allocate(s->place, FOR_STEP, mesh->vertex_count, sizeof(uint32_t));
    s->next_vertex = allocate(s->place, FOR_STEP, mesh->vertex_count, sizeof(uint32_t));
    s->strays = allocate(s->place, FOR_STEP, mesh->vertex_count, sizeof *s->strays);
    s->boxes = allocate(s->place, FOR_STEP, surface_box_count(count), sizeof(cadre_box));
    cadre_box *full_boxes =
        allocate(s->place, FOR_STEP, surface_box_count(count), sizeof(cadre_box));
    if (s->place->reader->failed) {
        return false;
    }
    memcpy(sorted.indices, mesh->indices, mesh->index_count * sizeof(uint32_t));
    if (!enough_memory(s, sort_by_place(sorted, mesh->positions, mesh->vertex_count))) {
        return false;
    }
    s->full = surface_over(mesh->positions, sorted, full_boxes);
    s->latest = sorted;
    s->steps_left = count * MAX_STEPS_PER_TRIANGLE;
    return weld(s);
}

static bool keep_levels(const item *place, cadre_mesh_desc *mesh, const cadre_mesh_lod *levels,
                        const uint32_t *const *level_indices, uint32_t count) {
    uint32_t total = levels[count - 1].first_index + levels[count - 1].index_count;
    uint32_t *indices = allocate(place, FOR_MODEL, total, sizeof *indices);
    cadre_mesh_lod *lods = allocate(place, FOR_MODEL, count, sizeof *lods);
    if (place->reader->failed) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        lods[i] = levels[i];
        memcpy(indices + lods[i].first_index, level_indices[i],
               lods[i].index_count * sizeof *indices);
    }
    mesh->indices = indices;
    mesh->index_count = total;
    mesh->lods = lods;
    mesh->lod_count = count;
    return true;
}

static bool simplify(const item *place, cadre_mesh_desc *mesh, bool textured) {
    reader *r = place->reader;
    uint32_t triangle_count = mesh->index_count / 3;
    // The shapes that morph targets make cannot be judged from the unmorphed mesh.
    if (mesh->topology != CADRE_TRIANGLES || mesh->morph_count ||
        triangle_count < 2 * FEWEST_TRIANGLES ||
        r->simplified_triangles + triangle_count > MAX_SIMPLIFIED_TRIANGLES) {
        return true;
    }
    r->simplified_triangles += triangle_count;
    simplification s = {.place = place, .mesh = mesh, .uvs = textured ? mesh->uvs[0] : NULL};
    s.keeps_seams = s.uvs != NULL;
    if (!prepare(&s)) {
        return false;
    }
    cadre_mesh_lod levels[MAX_LEVELS] = {{0, mesh->index_count, 0}};
    const uint32_t *level_indices[MAX_LEVELS] = {mesh->indices};
    uint32_t count = 1;
    while (count < MAX_LEVELS && s.latest.count >= 2 * FEWEST_TRIANGLES && reduce(&s)) {
        s.latest.indices = allocate(place, FOR_STEP, s.reduced.count, sizeof(uint32_t[3]));
        if (!s.latest.indices) {
            return false;
        }
        cadre_mesh_lod last = levels[count - 1];
        float error = measure_loss(&s, choose_vertices(&s, last.error));
        if (!is_moderate(error)) {
            break;
        }
        level_indices[count] = s.latest.indices;
        levels[count++] =
            (cadre_mesh_lod){last.first_index + last.index_count, s.latest.count * 3, error};
    }
    return count == 1 ? !r->failed : keep_levels(place, mesh, levels, level_indices, count);
}

bool add_lods(reader *r) {
    uint32_t next_mesh = 0;
    for (uint32_t i = 0; r->is_for_drawing && i < r->model->part_count && !r->failed; i++) {
        const cadre_part *part = &r->model->parts[i];
        if (part->mesh != next_mesh) {
            continue;
        }
        bool textured = false;
        for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
            textured |= r->materials[part->material]->maps[slot].texture.id != 0;
        }
        simplify(&r->root, (cadre_mesh_desc *)r->model->meshes[next_mesh++], textured);
        end_step(r);
    }
    return !r->failed;
}

// Levels of detail: further ranges of a mesh's indices, each about half the one before.
//
// A flat-shaded mesh splits every vertex, and a simplifier that respects those seams can do nothing
// with it. So vertices are first welded into points, and the points are simplified. Each corner of
// the result is then given its looks, and the level is measured against the full mesh.
#include "simplification.h"
#include "steps.h"

#define MAX_LEVELS 16
#define FEWEST_TRIANGLES 20
#define MAX_SIMPLIFIED_TRIANGLES (1u << 22)

/// Texture seams hold until keeping them would cost this fraction of the mesh's size.
#define SEAM_TOLERANCE 0.02f

/// This bounds the work on a mesh that is a heap of overlapping triangles.
#define MAX_STEPS_PER_TRIANGLE 2000ull

typedef struct point_key {
    cadre_vec3 position;
    cadre_vec2 uvs[2];
    cadre_vec4 colour;
    uint32_t joint;
} point_key;

static bool weld(simplification *s) {
    const cadre_mesh_desc *mesh = s->mesh;
    point_key *keys = allocate(s->place, FOR_STEP, mesh->vertex_count, sizeof *keys);
    if (!keys) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        // Adding zero turns -0 into 0, since keys are compared as bytes.
        keys[i].position = cadre_add(mesh->positions[i], cadre_vec3_of(0, 0, 0));
        for (int set = 0; s->keeps_seams && set < 2; set++) {
            keys[i].uvs[set] = s->uvs[set] ? s->uvs[set][i] : (cadre_vec2){0, 0};
        }
        if (s->keeps_seams && mesh->colours) {
            keys[i].colour = mesh->colours[i];
        }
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

static uint32_t find_root(uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex) {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
    }
    return vertex;
}

/// Joins the vertices of each point and of each triangle, while seams still divide the points.
static void find_charts(simplification *s) {
    uint32_t *parents = s->chart_of;
    for (uint32_t i = 0; i < s->mesh->vertex_count; i++) {
        parents[i] = s->first_vertex[s->point_of[i]];
    }
    for (uint32_t i = 0; i < s->mesh->index_count; i++) {
        uint32_t root = find_root(parents, s->mesh->indices[i - i % 3]);
        parents[find_root(parents, s->mesh->indices[i])] = root;
    }
    for (uint32_t i = 0; i < s->mesh->vertex_count; i++) {
        parents[i] = find_root(parents, i);
    }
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
    s->chart_of = allocate(s->place, FOR_STEP, mesh->vertex_count, sizeof(uint32_t));
    cadre_box *full_boxes =
        allocate(s->place, FOR_STEP, surface_box_count(count), sizeof(cadre_box));
    if (!prepare_measuring(s)) {
        return false;
    }
    memcpy(sorted.indices, mesh->indices, mesh->index_count * sizeof(uint32_t));
    if (!enough_memory(s, sort_by_place(sorted, mesh->positions, mesh->vertex_count))) {
        return false;
    }
    s->full = surface_over(mesh->positions, sorted, full_boxes);
    s->latest = sorted;
    s->steps_left = count * MAX_STEPS_PER_TRIANGLE;
    if (!weld(s)) {
        return false;
    }
    if (s->is_painted) {
        find_charts(s);
    }
    return true;
}

typedef struct level_list {
    cadre_mesh_lod levels[MAX_LEVELS];
    const corner *corners[MAX_LEVELS]; ///< Of all but the full level.
    uint32_t count;
} level_list;

static bool keep_levels(const simplification *s, cadre_mesh_desc *mesh, const level_list *list) {
    cadre_mesh_lod last = list->levels[list->count - 1];
    uint32_t full = mesh->index_count, total = last.first_index + last.index_count;
    uint32_t *indices = allocate(s->place, FOR_MODEL, total, sizeof *indices);
    cadre_mesh_lod *lods = allocate(s->place, FOR_MODEL, list->count, sizeof *lods);
    corner *corners = allocate(s->place, FOR_STEP, total - full, sizeof *corners);
    if (s->place->reader->failed) {
        return false;
    }
    memcpy(lods, list->levels, list->count * sizeof *lods);
    memcpy(indices, mesh->indices, full * sizeof *indices);
    for (uint32_t i = 1; i < list->count; i++) {
        memcpy(corners + (lods[i].first_index - full), list->corners[i],
               lods[i].index_count * sizeof *corners);
    }
    discard(s->place->reader, mesh->indices, full * sizeof *indices);
    mesh->indices = indices;
    mesh->index_count = total;
    mesh->lods = lods;
    mesh->lod_count = list->count;
    return make_vertices(s, mesh, corners, total - full, indices + full);
}

/// False once there can be no more levels.
static bool add_level(simplification *s, level_list *list) {
    if (list->count == MAX_LEVELS || s->latest.count < 2 * FEWEST_TRIANGLES || !reduce(s)) {
        return false;
    }
    s->latest.indices = allocate(s->place, FOR_STEP, s->reduced.count, sizeof(uint32_t[3]));
    s->corners = allocate(s->place, FOR_STEP, s->reduced.count, sizeof(corner[3]));
    if (s->place->reader->failed) {
        return false;
    }
    choose_corners(s);
    cadre_mesh_lod last = list->levels[list->count - 1];
    float error = measure_level(s, last.error);
    if (!is_moderate(error)) {
        return false;
    }
    list->corners[list->count] = s->corners;
    list->levels[list->count++] =
        (cadre_mesh_lod){last.first_index + last.index_count, s->latest.count * 3, error};
    return true;
}

static void simplify(reader *r, cadre_mesh_desc *mesh, const cadre_material_desc *material) {
    uint32_t triangle_count = mesh->index_count / 3;
    // The shapes that morph targets make cannot be judged from the unmorphed mesh.
    if (mesh->topology != CADRE_TRIANGLES || mesh->morph_count ||
        triangle_count < 2 * FEWEST_TRIANGLES ||
        r->simplified_triangles + triangle_count > MAX_SIMPLIFIED_TRIANGLES) {
        return;
    }
    r->simplified_triangles += triangle_count;
    simplification s = {.place = &r->root, .mesh = mesh, .material = material};
    for (const cadre_map *map = material->maps; map < material->maps + CADRE_MAP_COUNT; map++) {
        if (map->texture.id) {
            s.uvs[map->uv_set] = mesh->uvs[map->uv_set];
        }
    }
    s.is_painted = s.uvs[0] || s.uvs[1] || mesh->colours;
    s.keeps_seams = s.is_painted;
    level_list list = {.levels = {{0, mesh->index_count, 0}}, .count = 1};
    bool goes_on = prepare(&s);
    while (goes_on) {
        goes_on = add_level(&s, &list);
    }
    if (list.count > 1 && !r->failed) {
        keep_levels(&s, mesh, &list);
    }
}

bool add_lods(reader *r) {
    uint32_t next_mesh = 0;
    for (uint32_t i = 0; r->is_for_drawing && i < r->model->part_count && !r->failed; i++) {
        // Meshes are numbered in the order in which parts first use them.
        const cadre_part *part = &r->model->parts[i];
        if (part->mesh == next_mesh) {
            simplify(r, (cadre_mesh_desc *)r->model->meshes[next_mesh++],
                     r->materials[part->material]);
            end_step(r);
        }
    }
    return !r->failed;
}

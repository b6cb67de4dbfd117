// What the default scene draws: each primitive of each node's mesh is a part.
#include "bounds.h"
#include "materials.h"
#include "meshes.h"
#include "steps.h"

/// The model's meshes that one glTF mesh became.
typedef struct mesh_range {
    bool read;
    uint32_t first, count;
} mesh_range;

typedef struct scene {
    reader *reader;
    mesh_range *ranges;
    cadre_mesh_desc **meshes;
    uint32_t *mesh_materials;
    cadre_part *parts;
    uint64_t drawn_vertices, drawn_triangles;
} scene;

/// Absent if the node draws nothing.
static item mesh_of(reader *r, uint32_t node) {
    item source = entry(r, "nodes", node);
    return entry(r, "meshes",
                 r->in_scene[node] ? get_index(&source, "mesh", "meshes") : CADRE_NO_INDEX);
}

static void read_primitives(scene *s, const item *source, uint32_t morph_count) {
    cadre_model *model = s->reader->model;
    mesh_range range = {true, model->mesh_count, 0};
    for (uint32_t i = 0; i < length_of(source, "primitives"); i++) {
        item place = element(source, "primitives", i);
        item attributes = member(&place, "attributes");
        if (!has(&attributes, "POSITION")) {
            warn(&place, NULL, "has no POSITION, and is left out");
            continue;
        }
        cadre_mesh_desc *mesh = read_mesh(&place, morph_count);
        if (mesh && mesh->index_count > 0) {
            s->meshes[model->mesh_count] = mesh;
            s->mesh_materials[model->mesh_count++] = material_of(&place);
            range.count++;
        }
    }
    s->ranges[source->index] = range;
}

static void add_parts(scene *s, uint32_t node, mesh_range range) {
    reader *r = s->reader;
    item source = entry(r, "nodes", node);
    uint32_t skin_index = get_index(&source, "skin", "skins");
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        const cadre_mesh_desc *mesh = s->meshes[i];
        skin bones = {r->nodes[node].bone, 0};
        if (skin_index != CADRE_NO_INDEX && mesh->influences) {
            bones = r->skins[skin_index];
        }
        s->parts[r->model->part_count++] = (cadre_part){.node = node,
                                                        .mesh = i,
                                                        .material = s->mesh_materials[i],
                                                        .first_bone = bones.first_bone,
                                                        .joint_count = bones.joint_count};
        s->drawn_vertices += (uint64_t)mesh->vertex_count * (1 + mesh->morph_count);
        s->drawn_triangles += mesh->index_count / 3;
    }
    within_limit(&source, "mesh", s->drawn_vertices, MAX_DRAWN, "drawn vertices");
    within_limit(&source, "mesh", s->drawn_triangles, MAX_DRAWN, "drawn triangles");
}

/// What the primitive's vertices will take, at the least.
static uint32_t bytes_per_vertex(const item *source, const item *attributes) {
    static const struct {
        const char *name;
        uint32_t size;
    } kept[] = {{"NORMAL", sizeof(cadre_vec3)},
                {"TEXCOORD_0", sizeof(cadre_vec2)},
                {"TEXCOORD_1", sizeof(cadre_vec2)},
                {"COLOR_0", sizeof(cadre_vec4)},
                {"JOINTS_0", sizeof(cadre_influence)}};
    item target = element(source, "targets", 0);
    uint32_t morphed = has(attributes, "NORMAL") && has(&target, "NORMAL") ? 2 : 1;
    uint32_t size = (1 + morphed * length_of(source, "targets")) * sizeof(cadre_vec3);
    for (uint32_t i = 0; i < CADRE_COUNT(kept); i++) {
        size += has(attributes, kept[i].name) ? kept[i].size : 0;
    }
    return size;
}

/// Adds up the counts that the drawn meshes declare, to name a limit before the memory is spent.
static void check_declared_sizes(reader *r) {
    bool *counted = allocate(&r->root, FOR_STEP, entry_count(r, "meshes"), sizeof *counted);
    uint64_t vertices = 0, size = 0;
    for (uint32_t node = 0; node < r->model->node_count && !r->failed; node++) {
        item mesh = mesh_of(r, node);
        if (!mesh.json || counted[mesh.index]) {
            continue;
        }
        counted[mesh.index] = true;
        for (uint32_t i = 0; i < length_of(&mesh, "primitives"); i++) {
            item source = element(&mesh, "primitives", i);
            item attributes = member(&source, "attributes");
            item positions = entry(r, "accessors", get_index(&attributes, "POSITION", "accessors"));
            uint64_t count = get_whole(&positions, "count", 0);
            vertices += count;
            size += count * bytes_per_vertex(&source, &attributes);
            within_limit(&positions, "count", vertices, MAX_VERTICES, "vertices");
            can_afford(&source, size);
        }
    }
}

bool read_parts(reader *r) {
    cadre_model *model = r->model;
    uint64_t most = 0;
    for (uint32_t node = 0; node < model->node_count; node++) {
        item mesh = mesh_of(r, node);
        most += length_of(&mesh, "primitives");
    }
    within_limit(&r->root, "nodes", most, MAX_PARTS, "drawn primitives");
    check_declared_sizes(r);
    scene s = {.reader = r};
    s.ranges = allocate(&r->root, FOR_READING, entry_count(r, "meshes"), sizeof *s.ranges);
    s.mesh_materials = allocate(&r->root, FOR_READING, most, sizeof *s.mesh_materials);
    s.meshes = allocate(&r->root, FOR_MODEL, most, sizeof *s.meshes);
    s.parts = allocate(&r->root, FOR_MODEL, most, sizeof *s.parts);
    model->meshes = (const cadre_mesh_desc *const *)s.meshes;
    model->parts = s.parts;
    for (uint32_t node = 0; node < model->node_count && !r->failed; node++) {
        item mesh = mesh_of(r, node);
        if (mesh.json) {
            if (!s.ranges[mesh.index].read) {
                read_primitives(&s, &mesh, r->nodes[node].weight_count);
            }
            add_parts(&s, node, s.ranges[mesh.index]);
        }
    }
    return !r->failed && measure_parts(r, s.parts);
}

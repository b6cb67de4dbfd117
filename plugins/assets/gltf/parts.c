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

static void simplify_meshes(const scene *s) {
#ifdef WITH_LODS
    reader *r = s->reader;
    for (uint32_t i = 0; i < r->model->mesh_count && !r->failed; i++) {
        bool textured = false;
        for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
            textured |= r->materials[s->mesh_materials[i]]->maps[slot].texture.id != 0;
        }
        add_lods(&r->root, s->meshes[i], textured);
        end_step(r);
    }
#else
    (void)s;
#endif
}

bool read_parts(reader *r) {
    cadre_model *model = r->model;
    uint64_t most = 0;
    for (uint32_t node = 0; node < model->node_count; node++) {
        item mesh = mesh_of(r, node);
        most += length_of(&mesh, "primitives");
    }
    within_limit(&r->root, "nodes", most, MAX_PARTS, "drawn primitives");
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
    if (!r->failed && measure_parts(r, s.parts)) {
        simplify_meshes(&s);
    }
    return !r->failed;
}

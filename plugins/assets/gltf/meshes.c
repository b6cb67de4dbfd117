// The vertices of a primitive, and their morph targets.
#include "meshes.h"

#include <inttypes.h>

static bool read_positions(const primitive *p) {
    reader *r = p->source.reader;
    accessor source;
    if (!open_attribute(p, "POSITION", 3, &source)) {
        return false;
    }
    r->vertex_count += source.count;
    within_limit(&source.place, "count", r->vertex_count, MAX_VERTICES, "vertices");
    cadre_vec3 *positions = allocate(&source.place, FOR_MODEL, source.count, sizeof *positions);
    p->mesh->positions = positions;
    p->mesh->vertex_count = source.count;
    return read_floats(&source, positions);
}

/// Null if the attribute is absent, or after an error.
static void *read_shading(const primitive *p, const char *name, uint32_t width) {
    accessor source;
    if (!has(&p->attributes, name) || !open_attribute(p, name, width, &source)) {
        return NULL;
    }
    float *numbers = allocate(&source.place, FOR_MODEL, source.count, width * sizeof *numbers);
    return read_shading_floats(&source, numbers) ? numbers : NULL;
}

static cadre_vec3 unit_or(cadre_vec3 direction, cadre_vec3 fallback) {
    return cadre_dot(direction, direction) > 1e-30f ? cadre_normalize(direction) : fallback;
}

/// Quantisation leaves directions a little off length 1, and exporters leave some zero.
static void read_directions(const primitive *p) {
    cadre_vec3 *normals = read_shading(p, "NORMAL", 3);
    cadre_vec4 *tangents = normals ? read_shading(p, "TANGENT", 4) : NULL;
    for (uint32_t i = 0; normals && i < p->mesh->vertex_count; i++) {
        normals[i] = unit_or(normals[i], cadre_vec3_of(0, 1, 0));
    }
    for (uint32_t i = 0; tangents && i < p->mesh->vertex_count; i++) {
        cadre_vec4 given = tangents[i];
        cadre_vec3 unit = unit_or(cadre_vec3_of(given.x, given.y, given.z), cadre_vec3_of(1, 0, 0));
        tangents[i] = (cadre_vec4){unit.x, unit.y, unit.z, given.w < 0 ? -1 : 1};
    }
    p->mesh->normals = normals;
    p->mesh->tangents = tangents;
}

static void read_colours(const primitive *p) {
    accessor source;
    if (!has(&p->attributes, "COLOR_0") || !open_attribute(p, "COLOR_0", 0, &source)) {
        return;
    }
    float *numbers = allocate(&source.place, FOR_MODEL, source.count, sizeof(cadre_vec4));
    if (read_shading_floats(&source, numbers) && source.width == 3) {
        // Spread out in place, from the end.
        for (uint64_t i = source.count; i-- > 0;) {
            memmove(numbers + i * 4, numbers + i * 3, sizeof(float[3]));
            numbers[i * 4 + 3] = 1;
        }
    }
    p->mesh->colours = (const cadre_vec4 *)numbers;
}

static bool any_target_has(const primitive *p, const char *name) {
    for (uint32_t i = 0; i < p->mesh->morph_count; i++) {
        item target = element(&p->source, "targets", i);
        if (has(&target, name)) {
            return true;
        }
    }
    return false;
}

static const cadre_vec3 *read_offsets(const primitive *p, const char *name,
                                      bool (*read)(const accessor *, void *)) {
    uint64_t vertex_count = p->mesh->vertex_count;
    cadre_vec3 *offsets =
        allocate(&p->source, FOR_MODEL, vertex_count * p->mesh->morph_count, sizeof *offsets);
    for (uint32_t i = 0; offsets && i < p->mesh->morph_count; i++) {
        item target = element(&p->source, "targets", i);
        accessor source;
        if (has(&target, name) && open_accessor(&target, name, 3, &source) &&
            expect_count(&source, vertex_count, "POSITION")) {
            read(&source, offsets + i * vertex_count);
        }
    }
    return offsets;
}

static void read_morphs(const primitive *p, uint32_t morph_count) {
    cadre_mesh_desc *mesh = p->mesh;
    if (length_of(&p->source, "targets") == 0) {
        return;
    }
    if (length_of(&p->source, "targets") != morph_count) {
        record_error(&p->source, "targets", "must number %" PRIu32 ", as in the rest of the mesh",
                     morph_count);
        return;
    }
    mesh->morph_count = morph_count;
    mesh->morph_positions = read_offsets(p, "POSITION", read_floats);
    if (mesh->normals && any_target_has(p, "NORMAL")) {
        mesh->morph_normals = read_offsets(p, "NORMAL", read_shading_floats);
    }
}

static void read_vertices(const primitive *p, uint32_t morph_count) {
    if (read_positions(p) && (p->draco || read_topology(p))) {
        read_directions(p);
        p->mesh->uvs[0] = read_shading(p, "TEXCOORD_0", 2);
        p->mesh->uvs[1] = read_shading(p, "TEXCOORD_1", 2);
        read_colours(p);
        read_influences(p);
        read_morphs(p, morph_count);
    }
}

cadre_mesh_desc *read_mesh(const item *source, uint32_t morph_count) {
    primitive p = {.source = *source,
                   .attributes = member(source, "attributes"),
                   .mesh = allocate(source, FOR_MODEL, 1, sizeof *p.mesh)};
    if (!p.mesh) {
        return NULL;
    }
    p.mesh->size = sizeof *p.mesh;
#ifdef WITH_DRACO
    item extensions = member(source, "extensions");
    item compressed = member(&extensions, "KHR_draco_mesh_compression");
    if (!compressed.json || open_draco(&p, &compressed)) {
        read_vertices(&p, morph_count);
    }
    close_draco(&p);
#else
    read_vertices(&p, morph_count);
#endif
    end_step(source->reader);
    return source->reader->failed ? NULL : p.mesh;
}

#include "geometry.h"

#include <cadre/affine.h>

#include <xxhash.h>

static const cadre_affine identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
static const uint32_t node_order[] = {0};
static const cadre_node node = {"", .parent = CADRE_NO_INDEX,
                                .local = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}},
                                .from_bone = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
static const cadre_material_desc matte = {
    .size = sizeof matte, .name = "piece", .base_colour = {1, 1, 1, 1}, .roughness = 0.9f};
static const cadre_material_desc *const materials[] = {&matte};

static void wrap_in_model(geometry *self, uint64_t content_hash) {
    cadre_box bounds = cadre_box_empty();
    for (uint32_t i = 0; i < self->mesh.vertex_count; i++) {
        cadre_vec3 point = self->mesh.positions[i];
        bounds = cadre_box_union(bounds, (cadre_box){point, point});
    }
    self->mesh.size = sizeof self->mesh;
    self->meshes[0] = &self->mesh;
    self->bone = (cadre_bone){.inverse_bind = identity, .bounds = bounds};
    self->part = (cadre_part){.bounds = bounds};
    self->model = (cadre_model){.size = sizeof self->model,
                                .node_count = 1,
                                .bone_count = 1,
                                .part_count = 1,
                                .mesh_count = 1,
                                .material_count = 1,
                                .nodes = &node,
                                .node_order = node_order,
                                .bones = &self->bone,
                                .rest_palette = &identity,
                                .parts = &self->part,
                                .meshes = self->meshes,
                                .materials = materials,
                                .bounds = bounds,
                                .content_hash = content_hash};
    self->shown.model = &self->model;
}

void geometry_make_cube(geometry *cube) {
    static const cadre_vec3 corners[] = {
        {-0.5f, -0.5f, -0.5f}, {0.5f, -0.5f, -0.5f}, {0.5f, -0.5f, 0.5f}, {-0.5f, -0.5f, 0.5f},
        {-0.5f, 0.5f, -0.5f},  {0.5f, 0.5f, -0.5f},  {0.5f, 0.5f, 0.5f},  {-0.5f, 0.5f, 0.5f}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6, 0, 4, 5, 0, 5, 1,
                                       1, 5, 6, 1, 6, 2, 2, 6, 7, 2, 7, 3, 3, 7, 4, 3, 4, 0};
    cube->mesh = (cadre_mesh_desc){.vertex_count = CADRE_COUNT(corners),
                                   .index_count = CADRE_COUNT(indices),
                                   .indices = indices,
                                   .positions = corners};
    wrap_in_model(cube, XXH3_64bits(indices, sizeof indices));
}

static void describe_mesh(geometry *self) {
    const mesh_row *source = &self->source;
    size_t count = source->vertex_count;
    const float *normals = self->floats + 3 * count;
    const float *uvs = normals + 3 * count * source->normals;
    const float *colours = uvs + 2 * count * source->uvs;
    self->mesh = (cadre_mesh_desc){.vertex_count = source->vertex_count,
                                   .index_count = source->index_count,
                                   .indices = self->indices,
                                   .positions = (const cadre_vec3 *)self->floats,
                                   .normals = source->normals ? (const cadre_vec3 *)normals : NULL,
                                   .uvs = {source->uvs ? (const cadre_vec2 *)uvs : NULL},
                                   .colours = source->colours ? (const cadre_vec4 *)colours : NULL};
}

static cadre_vec3 normal_at(const cadre_height_field *field, uint32_t x, uint32_t z) {
    uint32_t left = x - (x > 0);
    uint32_t right = x + (x + 1 < field->columns);
    uint32_t back = z - (z > 0);
    uint32_t front = z + (z + 1 < field->rows);
    const float *heights = field->heights;
    float rise_x = heights[z * field->columns + right] - heights[z * field->columns + left];
    float rise_z = heights[front * field->columns + x] - heights[back * field->columns + x];
    return cadre_normalize(cadre_vec3_of(-rise_x / (float)(right - left), field->spacing,
                                         -rise_z / (float)(front - back)));
}

/// The positions, normals and UVs go after the floats that were read.
static void describe_field(geometry *self) {
    const mesh_row *source = &self->source;
    uint32_t count = source->vertex_count;
    const cadre_vec4 *colours = source->colours ? (const cadre_vec4 *)(self->floats + count) : NULL;
    cadre_height_field *field = &self->shown.field;
    *field = (cadre_height_field){sizeof *field,   source->columns, source->rows,
                                  source->spacing, self->floats,    colours};
    cadre_vec3 *positions = (cadre_vec3 *)(self->floats + mesh_float_count(source));
    cadre_vec3 *normals = positions + count;
    cadre_vec2 *uvs = (cadre_vec2 *)(normals + count);
    uint32_t index_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x = i % field->columns;
        uint32_t z = i / field->columns;
        uvs[i] = (cadre_vec2){(float)x, (float)z};
        positions[i] =
            cadre_vec3_of(uvs[i].x * field->spacing, field->heights[i], uvs[i].y * field->spacing);
        normals[i] = normal_at(field, x, z);
        if (x + 1 < field->columns && z + 1 < field->rows) {
            uint32_t front = i + field->columns;
            const uint32_t cell[] = {i, front, i + 1, i + 1, front, front + 1};
            memcpy(self->indices + index_count, cell, sizeof cell);
            index_count += CADRE_COUNT(cell);
        }
    }
    self->mesh = (cadre_mesh_desc){.vertex_count = count,
                                   .index_count = index_count,
                                   .indices = self->indices,
                                   .positions = positions,
                                   .normals = normals,
                                   .uvs = {uvs},
                                   .colours = colours};
}

static uint64_t hash_content(const geometry *self) {
    const mesh_row *source = &self->source;
    uint32_t form[] = {source->vertex_count, source->columns, 0,
                       source->normals,      source->uvs,     source->colours};
    memcpy(&form[2], &source->spacing, sizeof source->spacing);
    uint64_t hash = XXH3_64bits(form, sizeof form);
    hash = XXH3_64bits_withSeed(self->floats, mesh_float_count(source) * sizeof(float), hash);
    return XXH3_64bits_withSeed(self->indices, source->index_count * sizeof(uint32_t), hash);
}

geometry *geometry_build(const cadre_host *host, mesh_store store, const mesh_row *source) {
    geometry *self = cadre_allocate(host, 1, sizeof *self);
    if (!self) {
        return NULL;
    }
    self->shown.size = sizeof self->shown;
    self->source = *source;
    if ((!source->columns && !source->index_count) || !mesh_store_is_whole(store, source)) {
        return self;
    }
    size_t grid_points = source->columns ? source->vertex_count : 0;
    self->floats = cadre_allocate(host, mesh_float_count(source) + 8 * grid_points, sizeof(float));
    self->indices = cadre_allocate(host, source->index_count + 6 * grid_points, sizeof(uint32_t));
    if (!self->floats || !self->indices) {
        geometry_free(host, self);
        return NULL;
    }
    if (mesh_store_read(store, source, self->floats, self->indices)) {
        (source->columns ? describe_field : describe_mesh)(self);
        wrap_in_model(self, hash_content(self));
    }
    return self;
}

void geometry_free(const cadre_host *host, geometry *built) {
    cadre_free(host, built->floats);
    cadre_free(host, built->indices);
    cadre_free(host, built);
}

// Where the programs of <cadre/shaders/> find their inputs: how a mesh lies in one buffer, and
// which bytes feed which attribute.
#pragma once

#include <cadre/shading.h>

typedef enum cadre_program {
    CADRE_PROGRAM_MESH,
    CADRE_PROGRAM_CASTER,
    CADRE_PROGRAM_SKY,
    CADRE_PROGRAM_LINE,
    CADRE_PROGRAM_QUAD,
    CADRE_PROGRAM_COUNT,
} cadre_program;

/// A mesh has an array for each stream before the last.
typedef enum cadre_stream {
    CADRE_STREAM_POSITIONS,
    CADRE_STREAM_NORMALS,
    CADRE_STREAM_TANGENTS,
    CADRE_STREAM_UV_0,
    CADRE_STREAM_UV_1,
    CADRE_STREAM_COLOURS,
    CADRE_STREAM_INFLUENCES,
    CADRE_STREAM_INSTANCES, ///< A frame's instances, lines or quads, just as the ABI has them.
} cadre_stream;

typedef struct cadre_stream_format {
    uint32_t feature; ///< That makes a shader read it; 0 for always.
    uint32_t stride;
} cadre_stream_format;

static inline cadre_stream_format cadre_format_of_stream(uint32_t mesh_stream) {
    static const cadre_stream_format formats[CADRE_STREAM_INSTANCES] = {
        {0, sizeof(cadre_vec3)},
        {CADRE_SHADE_NORMALS, sizeof(cadre_vec3)},
        {CADRE_SHADE_TANGENTS, sizeof(cadre_vec4)},
        {CADRE_SHADE_UV_0, sizeof(cadre_vec2)},
        {CADRE_SHADE_UV_1, sizeof(cadre_vec2)},
        {CADRE_SHADE_COLOURS, sizeof(cadre_vec4)},
        {CADRE_SHADE_SKINNED, sizeof(cadre_influence)},
    };
    return formats[mesh_stream];
}

typedef enum cadre_attribute_type {
    CADRE_FLOAT_X2,
    CADRE_FLOAT_X3,
    CADRE_FLOAT_X4,
    CADRE_UINT16_X4,
    CADRE_UNORM16_X4,
    CADRE_UINT32_X2,
} cadre_attribute_type;

typedef struct cadre_attribute {
    uint32_t stream; ///< A cadre_stream.
    uint32_t type;   ///< A cadre_attribute_type.
    uint32_t offset;
} cadre_attribute;

enum {
    CADRE_MAX_ATTRIBUTES = 13
};

typedef struct cadre_program_inputs {
    const cadre_attribute *attributes; ///< By location.
    uint32_t count;
    uint32_t instance_stride;
} cadre_program_inputs;

static inline cadre_program_inputs cadre_inputs_of(uint32_t program) {
    static const cadre_attribute mesh[CADRE_MAX_ATTRIBUTES] = {
        {CADRE_STREAM_POSITIONS, CADRE_FLOAT_X3, 0},
        {CADRE_STREAM_NORMALS, CADRE_FLOAT_X3, 0},
        {CADRE_STREAM_TANGENTS, CADRE_FLOAT_X4, 0},
        {CADRE_STREAM_UV_0, CADRE_FLOAT_X2, 0},
        {CADRE_STREAM_UV_1, CADRE_FLOAT_X2, 0},
        {CADRE_STREAM_COLOURS, CADRE_FLOAT_X4, 0},
        {CADRE_STREAM_INFLUENCES, CADRE_UINT16_X4, offsetof(cadre_influence, joints)},
        {CADRE_STREAM_INFLUENCES, CADRE_FLOAT_X4, offsetof(cadre_influence, weights)},
        {CADRE_STREAM_INSTANCES, CADRE_FLOAT_X4, offsetof(cadre_instance, world.m[0])},
        {CADRE_STREAM_INSTANCES, CADRE_FLOAT_X4, offsetof(cadre_instance, world.m[1])},
        {CADRE_STREAM_INSTANCES, CADRE_FLOAT_X4, offsetof(cadre_instance, world.m[2])},
        {CADRE_STREAM_INSTANCES, CADRE_UNORM16_X4, offsetof(cadre_instance, tint)},
        {CADRE_STREAM_INSTANCES, CADRE_UINT32_X2, offsetof(cadre_instance, first_bone)},
    };
    static const cadre_attribute line[] = {
        {CADRE_STREAM_INSTANCES, CADRE_FLOAT_X3, offsetof(cadre_line, from)},
        {CADRE_STREAM_INSTANCES, CADRE_FLOAT_X3, offsetof(cadre_line, to)},
        {CADRE_STREAM_INSTANCES, CADRE_FLOAT_X4, offsetof(cadre_line, colour)},
    };
    static const cadre_attribute quad[] = {
        {CADRE_STREAM_INSTANCES, CADRE_FLOAT_X4, offsetof(cadre_quad, area)},
        {CADRE_STREAM_INSTANCES, CADRE_FLOAT_X4, offsetof(cadre_quad, uv)},
        {CADRE_STREAM_INSTANCES, CADRE_FLOAT_X4, offsetof(cadre_quad, colour)},
    };
    static const cadre_program_inputs inputs[CADRE_PROGRAM_COUNT] = {
        {mesh, CADRE_COUNT(mesh), sizeof(cadre_instance)},
        {mesh, CADRE_COUNT(mesh), sizeof(cadre_instance)},
        {NULL, 0, 0},
        {line, CADRE_COUNT(line), sizeof(cadre_line)},
        {quad, CADRE_COUNT(quad), sizeof(cadre_quad)},
    };
    return inputs[program];
}

/// Offsets in a mesh's buffer. Its morph targets lie at 0, and end where its indices begin.
typedef struct cadre_mesh_layout {
    uint64_t indices;
    uint64_t streams[CADRE_STREAM_INSTANCES]; ///< 0 for one that it lacks.
    uint64_t size;
} cadre_mesh_layout;

static inline uint64_t cadre_aligned(uint64_t size, uint64_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static inline const void *cadre_stream_of(const cadre_mesh_desc *mesh, uint32_t stream) {
    const void *arrays[CADRE_STREAM_INSTANCES] = {mesh->positions, mesh->normals, mesh->tangents,
                                                  mesh->uvs[0],    mesh->uvs[1],  mesh->colours,
                                                  mesh->influences};
    return arrays[stream];
}

static inline cadre_mesh_layout cadre_layout_of_mesh(const cadre_mesh_desc *mesh) {
    cadre_mesh_layout layout = {0, {0}, 0};
    layout.indices = (uint64_t)mesh->morph_count * mesh->vertex_count * 2 * sizeof(cadre_vec4);
    layout.size = layout.indices + (uint64_t)mesh->index_count * sizeof(uint32_t);
    for (uint32_t i = 0; i < CADRE_STREAM_INSTANCES; i++) {
        if (cadre_stream_of(mesh, i)) {
            layout.streams[i] = cadre_aligned(layout.size, sizeof(cadre_vec4));
            layout.size =
                layout.streams[i] + (uint64_t)mesh->vertex_count * cadre_format_of_stream(i).stride;
        }
    }
    return layout;
}

/// Fills `layout->size` bytes.
static inline void cadre_pack_mesh(const cadre_mesh_desc *mesh, const cadre_mesh_layout *layout,
                                   uint8_t *bytes) {
    cadre_vec4 *morphs = (cadre_vec4 *)bytes;
    cadre_vec3 none = {0, 0, 0};
    for (uint64_t i = 0; i < (uint64_t)mesh->morph_count * mesh->vertex_count; i++) {
        morphs[2 * i] = cadre_with_w(mesh->morph_positions ? mesh->morph_positions[i] : none, 0);
        morphs[2 * i + 1] = cadre_with_w(mesh->morph_normals ? mesh->morph_normals[i] : none, 0);
    }
    memcpy(bytes + layout->indices, mesh->indices, mesh->index_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < CADRE_STREAM_INFLUENCES; i++) {
        const void *array = cadre_stream_of(mesh, i);
        if (array) {
            memcpy(bytes + layout->streams[i], array,
                   (size_t)mesh->vertex_count * cadre_format_of_stream(i).stride);
        }
    }
    cadre_influence *sorted = (cadre_influence *)(bytes + layout->streams[CADRE_STREAM_INFLUENCES]);
    for (uint32_t i = 0; mesh->influences && i < mesh->vertex_count; i++) {
        sorted[i] = cadre_influence_sorted(mesh->influences[i]);
    }
}

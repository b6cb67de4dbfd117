// The tables of vertex streams and attributes, and the packing of a mesh.
#include <cadre/vertex_layout.h>

#include <string.h>

cadre_stream_format cadre_format_of_stream(uint32_t mesh_stream) {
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

cadre_program_inputs cadre_inputs_of(uint32_t program) {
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

uint64_t cadre_aligned(uint64_t size, uint64_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

static const void *array_of(const cadre_mesh_desc *mesh, uint32_t stream) {
    const void *arrays[CADRE_STREAM_INSTANCES] = {mesh->positions, mesh->normals, mesh->tangents,
                                                  mesh->uvs[0],    mesh->uvs[1],  mesh->colours,
                                                  mesh->influences};
    return arrays[stream];
}

cadre_mesh_layout cadre_layout_of_mesh(const cadre_mesh_desc *mesh) {
    cadre_mesh_layout layout = {0, {0}, 0};
    layout.indices = (uint64_t)mesh->morph_count * mesh->vertex_count * 2 * sizeof(cadre_vec4);
    layout.size = layout.indices + (uint64_t)mesh->index_count * sizeof(uint32_t);
    for (uint32_t i = 0; i < CADRE_STREAM_INSTANCES; i++) {
        if (array_of(mesh, i)) {
            layout.streams[i] = cadre_aligned(layout.size, sizeof(cadre_vec4));
            layout.size =
                layout.streams[i] + (uint64_t)mesh->vertex_count * cadre_format_of_stream(i).stride;
        }
    }
    return layout;
}

void cadre_pack_mesh(const cadre_mesh_desc *mesh, const cadre_mesh_layout *layout, uint8_t *bytes) {
    cadre_vec4 *morphs = (cadre_vec4 *)bytes;
    cadre_vec3 none = {0, 0, 0};
    for (uint64_t i = 0; i < (uint64_t)mesh->morph_count * mesh->vertex_count; i++) {
        morphs[2 * i] = cadre_with_w(mesh->morph_positions ? mesh->morph_positions[i] : none, 0);
        morphs[2 * i + 1] = cadre_with_w(mesh->morph_normals ? mesh->morph_normals[i] : none, 0);
    }
    memcpy(bytes + layout->indices, mesh->indices, mesh->index_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < CADRE_STREAM_INFLUENCES; i++) {
        const void *array = array_of(mesh, i);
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

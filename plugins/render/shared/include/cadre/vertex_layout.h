// Where the programs of <cadre/shaders/> find their inputs: how a mesh lies in one buffer, and
// which bytes feed which attribute.
#pragma once

#include <cadre/shading.h>

#ifdef __cplusplus
extern "C" {
#endif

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

cadre_stream_format cadre_format_of_stream(uint32_t mesh_stream);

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

cadre_program_inputs cadre_inputs_of(uint32_t program);

/// Offsets in a mesh's buffer. Its morph targets lie at 0, and end where its indices begin.
typedef struct cadre_mesh_layout {
    uint64_t indices;
    uint64_t streams[CADRE_STREAM_INSTANCES]; ///< 0 for one that it lacks.
    uint64_t size;
} cadre_mesh_layout;

/// Rounds up to a multiple.
uint64_t cadre_aligned(uint64_t size, uint64_t alignment);

cadre_mesh_layout cadre_layout_of_mesh(const cadre_mesh_desc *mesh);

/// Fills `layout->size` bytes. Each vertex's heaviest joint comes first.
void cadre_pack_mesh(const cadre_mesh_desc *mesh, const cadre_mesh_layout *layout, uint8_t *bytes);

#ifdef __cplusplus
}
#endif

// Meshes, textures and materials as plain data: what a model holds and what a renderer is given.
#pragma once

#include <cadre/base.h>

typedef enum cadre_topology {
    CADRE_TRIANGLES, ///< Anticlockwise from the front.
    CADRE_LINES,
    CADRE_POINTS,
} cadre_topology;

/// A range of indices that draws the whole mesh at one level of detail.
typedef struct cadre_mesh_lod {
    uint32_t first_index;
    uint32_t index_count;
    /// How far it strays from the full mesh, in the mesh's own units. Slivers whose area is under
    /// 4 * error * error in all, about a pixel where the error is a pixel, may stray farther.
    float error;
} cadre_mesh_lod;

/// Four joints and their weights, which sum to 1.
typedef struct cadre_influence {
    uint16_t joints[4];
    float weights[4];
} cadre_influence;

/// Arrays have `vertex_count` elements, and all but `positions` may be null.
typedef struct cadre_mesh_desc {
    uint32_t size;
    uint32_t topology; ///< A cadre_topology.
    uint32_t vertex_count;
    uint32_t index_count; ///< Of all levels together.
    const uint32_t *indices;
    const cadre_vec3 *positions;
    const cadre_vec3 *normals; ///< Without them, triangles are shaded flat.
    const cadre_vec4
        *tangents; ///< w is the bitangent's sign. Without them, they come from the UVs.
    const cadre_vec2 *uvs[2];
    const cadre_vec4 *colours; ///< Linear.
    const cadre_influence *influences;
    uint32_t lod_count; ///< 0 if all the indices are one level.
    uint32_t morph_count;
    const cadre_mesh_lod *lods;        ///< The full mesh first.
    const cadre_vec3 *morph_positions; ///< Offsets: `vertex_count` for each target in turn.
    const cadre_vec3 *morph_normals;
} cadre_mesh_desc;

typedef struct cadre_texture_desc {
    uint32_t size;
    uint32_t width, height;
    const uint8_t *pixels; ///< RGBA with straight alpha, top row first.
    bool linear;           ///< Holds data, such as normals, instead of sRGB colours.
} cadre_texture_desc;

typedef enum cadre_wrap {
    CADRE_WRAP_REPEAT,
    CADRE_WRAP_CLAMP,
    CADRE_WRAP_MIRROR,
} cadre_wrap;

/// Without any of these, a map is blended between texels and between mipmaps.
typedef enum cadre_filter_flag {
    CADRE_FILTER_MAG_NEAREST = 1, ///< Takes the nearest texel where the texture is enlarged.
    CADRE_FILTER_MIN_NEAREST = 2, ///< Takes the nearest texel where it is shrunk.
    CADRE_FILTER_MIP_NEAREST = 4, ///< Takes the nearest mipmap.
    CADRE_FILTER_NO_MIPMAPS = 8,  ///< Reads the full-size picture at any distance.
} cadre_filter_flag;

typedef enum cadre_map_slot {
    CADRE_MAP_BASE_COLOUR,
    CADRE_MAP_METALLIC_ROUGHNESS, ///< Roughness in green and metalness in blue.
    CADRE_MAP_NORMAL,
    CADRE_MAP_OCCLUSION,
    CADRE_MAP_EMISSIVE,
    CADRE_MAP_COUNT,
} cadre_map_slot;

/// A renderer's texture; 0 is none.
typedef struct cadre_texture {
    uint32_t id;
} cadre_texture;

/// How a material reads one texture.
typedef struct cadre_map {
    cadre_texture texture;  ///< In a model, the id is an index into its textures plus 1.
    uint8_t uv_set;         ///< 0 or 1.
    uint8_t wrap_u, wrap_v; ///< Each a cadre_wrap.
    uint8_t nearest;        ///< Of cadre_filter_flag. `true` magnifies without filtering.
    float transform[2][3];  ///< Rows that multiply (u, v, 1). All zero is the identity.
} cadre_map;

typedef enum cadre_alpha_mode {
    CADRE_ALPHA_OPAQUE,
    CADRE_ALPHA_MASK,
    CADRE_ALPHA_BLEND,
    CADRE_ALPHA_ADD, ///< Adds light, for fire and flashes.
} cadre_alpha_mode;

/// glTF's metallic-roughness material. Colours are linear.
typedef struct cadre_material_desc {
    uint32_t size;
    uint32_t alpha_mode; ///< A cadre_alpha_mode.
    const char *name;
    cadre_vec4 base_colour;
    cadre_vec3 emissive;
    float metallic, roughness;
    float normal_scale, occlusion_strength, alpha_cutoff;
    bool double_sided;
    bool unlit;
    cadre_map maps[CADRE_MAP_COUNT];
} cadre_material_desc;

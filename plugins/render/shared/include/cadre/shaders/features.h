// The bits that specialise a shader, in words that both C and GLSL read. A software device runs
// both sides of every branch, so whatever a draw does not need must be compiled out.
#ifndef CADRE_SHADER_FEATURES_H
#define CADRE_SHADER_FEATURES_H

// What the mesh has.
#define CADRE_SHADE_NORMALS 0x1u
#define CADRE_SHADE_TANGENTS 0x2u
#define CADRE_SHADE_UV_0 0x4u
#define CADRE_SHADE_UV_1 0x8u
#define CADRE_SHADE_COLOURS 0x10u
#define CADRE_SHADE_SKINNED 0x20u
#define CADRE_SHADE_SECOND_JOINT 0x40u
#define CADRE_SHADE_FOUR_JOINTS 0x80u
#define CADRE_SHADE_MORPHED 0x100u
#define CADRE_SHADE_POINTS 0x200u

// What the material has. The maps are in the order of cadre_map_slot.
#define CADRE_SHADE_BASE_COLOUR_MAP 0x400u
#define CADRE_SHADE_METALLIC_ROUGHNESS_MAP 0x800u
#define CADRE_SHADE_NORMAL_MAP 0x1000u
#define CADRE_SHADE_OCCLUSION_MAP 0x2000u
#define CADRE_SHADE_EMISSIVE_MAP 0x4000u
#define CADRE_SHADE_UNLIT 0x8000u
#define CADRE_SHADE_MASK 0x10000u
#define CADRE_SHADE_BLEND 0x20000u
#define CADRE_SHADE_ADD 0x40000u
#define CADRE_SHADE_DOUBLE_SIDED 0x80000u
#define CADRE_SHADE_MATTE 0x100000u // No reflections are worked out.

// What the draw, its view and the target ask for.
#define CADRE_SHADE_FADED 0x200000u
#define CADRE_SHADE_SHADOWS 0x400000u
#define CADRE_SHADE_SOFT_SHADOWS 0x800000u
#define CADRE_SHADE_POINT_LIGHTS 0x1000000u
#define CADRE_SHADE_ENCODE_SRGB 0x2000000u // The target does not do it.
#define CADRE_SHADE_VERTEX_LIT 0x4000000u  // By the sun and the sky; only for a matte surface.
#define CADRE_SHADE_MULTISAMPLED 0x8000000u
#define CADRE_SHADE_NO_FACES 0x10000000u // The mesh is of lines or points.
#define CADRE_SHADE_GLOWING 0x20000000u  // It adds its emissive colour although it is unlit.

#endif

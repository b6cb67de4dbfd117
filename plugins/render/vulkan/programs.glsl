// Gives the shared shaders what they ask of an API. The build defines which program it wants.
#version 450
#extension GL_GOOGLE_include_directive : require

layout(constant_id = 0) const uint FEATURES = 0u;

#define BINDING(set_index, index) layout(set = set_index, binding = index)
#define BLOCK(set_index, index) layout(std140, set = set_index, binding = index)
#define DRAW_BLOCK layout(push_constant) uniform
#define VERTEX_INDEX gl_VertexIndex

// An upside-down viewport makes y point up.
#define to_device(clip) (clip)

#include "cadre/shaders/programs.glsl"

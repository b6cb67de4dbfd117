// Gives the shared shaders what they ask of an API. The build defines which program it wants.
#version 450
#extension GL_GOOGLE_include_directive : require

layout(constant_id = 0) const uint FEATURES = 0u;

#define BINDING(set_index, index) layout(set = set_index, binding = index)
#define BLOCK(set_index, index) layout(std140, set = set_index, binding = index)
#define DRAW_BLOCK layout(push_constant)
#define VERTEX_INDEX gl_VertexIndex

// An upside-down viewport makes y point up.
#define to_device(clip) (clip)

#include "cadre/shaders/features.h"
#include "cadre/shaders/scene.glsl"

#if defined(SKY)
#include "cadre/shaders/sky.glsl"
#elif defined(LINE)
#include "cadre/shaders/line.glsl"
#elif defined(QUAD)
#include "cadre/shaders/quad.glsl"
#elif defined(VERTEX_STAGE)
#include "cadre/shaders/material.glsl"
#include "cadre/shaders/mesh_vertex.glsl"
#else
#include "cadre/shaders/material.glsl"
#ifndef CASTER
#include "cadre/shaders/lighting.glsl"
#endif
#include "cadre/shaders/mesh_fragment.glsl"
#endif

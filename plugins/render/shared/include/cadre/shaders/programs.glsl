// Puts one stage of one program together. Define MESH, CASTER, SKY, LINE or QUAD to choose it.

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

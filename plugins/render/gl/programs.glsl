// Gives the shared shaders what they ask of an API. programs.c puts its choices before this.

// GLSL 4.10 cannot bind, so programs.c does it by name.
#define BINDING(set_index, index)
#define BLOCK(set_index, index) layout(std140)
#define DRAW_BLOCK uniform struct
#define VERTEX_INDEX gl_VertexID

vec4 to_device(vec4 clip) {
#ifndef CASTER
    clip.y = -clip.y;
#endif
#ifndef EXACT_DEPTH
    clip.z = 2.0 * clip.z - clip.w;
#endif
    return clip;
}

#include "cadre/shaders/programs.glsl"

// What is drawn into: the picture and the shadow maps. The picture is upside down for OpenGL, so
// that its rows count from the top as they do in the ABI.
#pragma once

#include "context.h"

typedef struct {
    GLuint framebuffer, depth;
} shadow_map;

typedef struct {
    uint32_t width, height;
    GLuint drawn, resolved;     ///< Framebuffers. Without multisampling, there is only the first.
    GLuint depth, multisampled; ///< Renderbuffers.
    GLuint colour;              ///< The texture in which the picture ends up.
} picture_target;

/// Each makes its target if need be, binds it and clears it.
bool begin_shadow_map(const gl_context *gl, shadow_map *map, cadre_error *error);
bool begin_picture(const gl_context *gl, picture_target *picture, uint32_t width, uint32_t height,
                   cadre_error *error);

/// Leaves the picture bound for reading.
void end_picture(const picture_target *picture);

void destroy_shadow_map(shadow_map *map);
void destroy_picture(picture_target *picture);

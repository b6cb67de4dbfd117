// The OpenGL context, which is the window's or else our own. It needs OpenGL 4.1 core.
#pragma once

#include "egl.h"

#include <cadre/staged_frame.h>

#include <epoxy/gl.h>

/// Texture units. A material's maps come first, by their cadre_map_slot.
enum {
    UNIT_PALETTE = CADRE_MAP_COUNT,
    UNIT_MORPHS,
    UNIT_SHADOW_MAP,
    UNIT_PICTURE, ///< Also for a texture that is being made.
};

/// Binding points of uniform blocks.
enum {
    BLOCK_VIEW,
    BLOCK_MATERIAL
};

typedef struct {
    const cadre_host *host;
    const cadre_window *window; ///< Null off screen.
    egl_binding own, displaced; ///< Off screen only.
    uint32_t depth;             ///< Of calls to enter_context.
    char device[256];
    cadre_quality quality;
    bool exact_depth; ///< Clip space's depth runs from 0, so floats keep their precision.
    bool debugging;
    bool tells_of_resets, lost;
    cadre_device_limits limits;
    uint32_t largest_picture;
} gl_context;

/// On success it is entered.
bool open_context(gl_context *gl, const cadre_host *host, const cadre_render_target *target,
                  cadre_error *error);

/// Also leaves it.
void close_context(gl_context *gl);

/// Every use of OpenGL lies between these two, so that renderers can share a thread. They nest.
bool enter_context(gl_context *gl, cadre_error *error);
void leave_context(gl_context *gl);

/// False after an error, with a message that starts "OpenGL could not " and then `what`.
bool succeeded(const char *what, cadre_error *error);

/// False once the device has been lost. Some drivers find that out only when they are asked.
bool is_still_there(gl_context *gl, cadre_error *error);

bool fits_device(const gl_context *gl, uint32_t width, uint32_t height, cadre_error *error);

void bind_texture(GLenum unit, GLenum kind, GLuint name);

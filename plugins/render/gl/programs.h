// The shaders, compiled for each variant that has been asked for. Drivers cache the results.
#pragma once

#include "context.h"

#include <cadre/painter.h>

typedef struct {
    uint32_t kind, features;
    GLuint name;
    GLint overlay_size, morph_count, vertex_count; ///< Locations of uniforms.
} program;

typedef struct {
    const gl_context *gl;
    CADRE_ARRAY(program) made;
} program_table;

/// Makes it on first use; null on failure. It is valid until the next call.
const program *find_program(program_table *programs, cadre_draw_state state, cadre_error *error);

/// Deletes them from the device. The caller frees the array, even if the context is gone.
void delete_programs(const program_table *programs);

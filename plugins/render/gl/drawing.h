// Draws a frame's passes: each view's shadow map, and then the views and the overlay.
#pragma once

#include "programs.h"
#include "targets.h"

typedef struct {
    const gl_context *gl;
    const cadre_store *store;
    program_table *programs;
    GLuint shapes; ///< The vertex array for what has no mesh.
    shadow_map shadow_maps[CADRE_MAX_VIEWS];
    picture_target picture;
} frame_drawer;

void create_drawer(frame_drawer *drawer, const cadre_store *store, program_table *programs);
void destroy_drawer(frame_drawer *drawer);

/// `buffer` holds the packed frame. Leaves the picture bound for reading.
bool draw_frame(frame_drawer *drawer, const cadre_staged_frame *staged, GLuint buffer,
                cadre_error *error);

// Meshes, textures and materials on the device. OpenGL itself keeps whatever a frame in flight
// still reads. These functions enter the context themselves.
#pragma once

#include "samplers.h"

#include <cadre/render_store.h>

typedef struct {
    GLuint buffer, vertex_array, morphs;
    uint64_t indices; ///< An offset in the buffer.
} mesh;

typedef struct {
    GLuint name;
} texture;

typedef struct {
    GLuint block;
    GLuint textures[CADRE_MAP_COUNT], samplers[CADRE_MAP_COUNT];
} material;

// Each returns null on failure.

mesh *upload_mesh(gl_context *gl, const cadre_mesh_desc *desc, cadre_error *error);
texture *upload_texture(gl_context *gl, const cadre_texture_desc *desc, cadre_error *error);
material *upload_material(gl_context *gl, sampler_cache *samplers, const cadre_material_desc *desc,
                          void *const *textures, cadre_error *error);

void destroy_resource(gl_context *gl, cadre_stored_kind kind, void *made);

/// Points an attribute of the bound vertex array into the bound array buffer.
void point_attribute(GLuint location, cadre_attribute attribute, uint32_t stride, uint64_t start);

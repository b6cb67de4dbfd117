// Copies meshes, textures and materials to the device, and deletes them.
#include "resources.h"

void point_attribute(GLuint location, cadre_attribute attribute, uint32_t stride, uint64_t start) {
    static const struct {
        GLint count;
        GLenum type;
        bool whole;
    } formats[] = {
        [CADRE_FLOAT_X2] = {2, GL_FLOAT, false},
        [CADRE_FLOAT_X3] = {3, GL_FLOAT, false},
        [CADRE_FLOAT_X4] = {4, GL_FLOAT, false},
        [CADRE_UINT16_X4] = {4, GL_UNSIGNED_SHORT, true},
        [CADRE_UNORM16_X4] = {4, GL_UNSIGNED_SHORT, false},
        [CADRE_UINT32_X2] = {2, GL_UNSIGNED_INT, true},
    };
    GLint count = formats[attribute.type].count;
    GLenum type = formats[attribute.type].type;
    const void *offset = (const void *)(uintptr_t)(start + attribute.offset);
    if (formats[attribute.type].whole) {
        glVertexAttribIPointer(location, count, type, (GLsizei)stride, offset);
    } else {
        glVertexAttribPointer(location, count, type, type != GL_FLOAT, (GLsizei)stride, offset);
    }
}

void destroy_resource(gl_context *gl, cadre_stored_kind kind, void *made) {
    cadre_error ignored;
    if (enter_context(gl, &ignored)) {
        if (kind == CADRE_STORED_MESH) {
            const mesh *shape = made;
            glDeleteTextures(1, &shape->morphs);
            glDeleteVertexArrays(1, &shape->vertex_array);
            glDeleteBuffers(1, &shape->buffer);
        } else if (kind == CADRE_STORED_TEXTURE) {
            glDeleteTextures(1, &((texture *)made)->name);
        } else {
            glDeleteBuffers(1, &((material *)made)->block);
        }
        leave_context(gl);
    }
    cadre_free(gl->host, made);
}

/// Unless it returns null, the context is entered until end_object.
static void *begin_object(gl_context *gl, size_t size, cadre_error *error) {
    void *made = cadre_allocate(gl->host, 1, size);
    if (!made) {
        cadre_fail(error, "out of memory for a mesh, texture or material");
        return NULL;
    }
    if (!enter_context(gl, error)) {
        cadre_free(gl->host, made);
        return NULL;
    }
    return made;
}

static void *end_object(gl_context *gl, cadre_stored_kind kind, void *made, bool whole) {
    if (!whole) {
        destroy_resource(gl, kind, made);
    }
    leave_context(gl);
    return whole ? made : NULL;
}

/// The instances' attributes are pointed anew for each draw.
static void lay_out_vertices(mesh *made, const cadre_mesh_layout *layout) {
    cadre_program_inputs inputs = cadre_inputs_of(CADRE_PROGRAM_MESH);
    glGenVertexArrays(1, &made->vertex_array);
    glBindVertexArray(made->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, made->buffer);
    for (GLuint i = 0; i < inputs.count; i++) {
        cadre_attribute each = inputs.attributes[i];
        if (each.stream == CADRE_STREAM_INSTANCES) {
            glEnableVertexAttribArray(i);
            glVertexAttribDivisor(i, 1);
        } else if (layout->streams[each.stream]) {
            glEnableVertexAttribArray(i);
            point_attribute(i, each, cadre_format_of_stream(each.stream).stride,
                            layout->streams[each.stream]);
        }
    }
}

mesh *upload_mesh(gl_context *gl, const cadre_mesh_desc *desc, cadre_error *error) {
    cadre_mesh_layout layout = cadre_layout_of_mesh(desc);
    if (!cadre_check_vectors(layout.indices, gl->limits.vectors, error)) {
        return NULL;
    }
    mesh *made = begin_object(gl, sizeof *made, error);
    if (!made) {
        return NULL;
    }
    made->indices = layout.indices;
    glGenBuffers(1, &made->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, made->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)layout.size, NULL, GL_STATIC_DRAW);
    uint8_t *bytes = glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
    if (bytes) {
        cadre_pack_mesh(desc, &layout, bytes);
        glUnmapBuffer(GL_ARRAY_BUFFER);
        lay_out_vertices(made, &layout);
    }
    if (desc->morph_count) {
        glGenTextures(1, &made->morphs);
        bind_texture(UNIT_MORPHS, GL_TEXTURE_BUFFER, made->morphs);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, made->buffer);
    }
    return end_object(gl, CADRE_STORED_MESH, made, succeeded("make a mesh", error));
}

texture *upload_texture(gl_context *gl, const cadre_texture_desc *desc, cadre_error *error) {
    if (!fits_device(gl, desc->width, desc->height, error)) {
        return NULL;
    }
    texture *made = begin_object(gl, sizeof *made, error);
    if (!made) {
        return NULL;
    }
    glGenTextures(1, &made->name);
    bind_texture(UNIT_PICTURE, GL_TEXTURE_2D, made->name);
    glTexImage2D(GL_TEXTURE_2D, 0, desc->linear ? GL_RGBA8 : GL_SRGB8_ALPHA8, (GLsizei)desc->width,
                 (GLsizei)desc->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, desc->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    return end_object(gl, CADRE_STORED_TEXTURE, made, succeeded("make a texture", error));
}

material *upload_material(gl_context *gl, sampler_cache *samplers, const cadre_material_desc *desc,
                          void *const *textures, cadre_error *error) {
    material *made = begin_object(gl, sizeof *made, error);
    if (!made) {
        return NULL;
    }
    for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        made->textures[slot] = textures[slot] ? ((const texture *)textures[slot])->name : 0;
        made->samplers[slot] = find_sampler(samplers, &desc->maps[slot]);
    }
    cadre_material_block block = cadre_material_block_of(desc);
    glGenBuffers(1, &made->block);
    glBindBuffer(GL_UNIFORM_BUFFER, made->block);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STATIC_DRAW);
    return end_object(gl, CADRE_STORED_MATERIAL, made, succeeded("make a material", error));
}

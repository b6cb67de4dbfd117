// Meshes, textures and materials on the device. OpenGL itself keeps whatever a frame in flight
// still reads.
#include "render_gl.h"

void create_samplers(renderer *r) {
    static const GLint wraps[] = {
        [CADRE_WRAP_REPEAT] = GL_REPEAT,
        [CADRE_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
        [CADRE_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
    };
    const cadre_quality *quality = &r->store.quality;
    samplers *all = &r->samplers;
    glGenSamplers(sizeof *all / sizeof(GLuint), (GLuint *)all);
    for (int i = 0; i < 18; i++) {
        int u = i / 6, v = i / 2 % 3, nearest = i % 2;
        GLuint sampler = all->maps[u][v][nearest];
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[u]);
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[v]);
        glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                            quality->frugal ? GL_LINEAR_MIPMAP_NEAREST : GL_LINEAR_MIPMAP_LINEAR);
        if (quality->anisotropy > 1 && !nearest) {
            glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, quality->anisotropy);
        }
    }
    glSamplerParameteri(all->shadow, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(all->shadow, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(all->shadow, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(all->shadow, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(all->shadow, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    glBindSampler(UNIT_SHADOW_MAP, all->shadow);
    glBindSampler(UNIT_PICTURE, all->maps[CADRE_WRAP_CLAMP][CADRE_WRAP_CLAMP][false]);
}

void destroy_samplers(renderer *r) {
    glDeleteSamplers(sizeof r->samplers / sizeof(GLuint), (GLuint *)&r->samplers);
}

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

static void release(void *self, cadre_stored_kind kind, void *made) {
    renderer *r = self;
    cadre_error ignored;
    if (enter_context(&r->context, &ignored)) {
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
        leave_context(&r->context);
    }
    cadre_free(r->store.host, made);
}

/// Unless it returns null, the context is entered until end_object.
static void *begin_object(renderer *r, size_t size, cadre_error *error) {
    void *made = cadre_allocate(r->store.host, 1, size);
    if (!made) {
        cadre_fail(error, "out of memory for a mesh, texture or material");
    } else if (!enter_context(&r->context, error)) {
        cadre_free(r->store.host, made);
        return NULL;
    }
    return made;
}

static void *end_object(renderer *r, cadre_stored_kind kind, void *made, bool whole) {
    if (!whole) {
        release(r, kind, made);
    }
    leave_context(&r->context);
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

static void *make_mesh(void *self, const cadre_mesh_desc *desc, cadre_error *error) {
    renderer *r = self;
    cadre_mesh_layout layout = cadre_layout_of_mesh(desc);
    mesh *made = cadre_check_vectors(layout.indices, r->context.limits.vectors, error)
                     ? begin_object(r, sizeof *made, error)
                     : NULL;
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
        glActiveTexture(GL_TEXTURE0 + UNIT_MORPHS);
        glBindTexture(GL_TEXTURE_BUFFER, made->morphs);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, made->buffer);
    }
    return end_object(r, CADRE_STORED_MESH, made, succeeded("make a mesh", error));
}

static void *make_texture(void *self, const cadre_texture_desc *desc, cadre_error *error) {
    renderer *r = self;
    texture *made = fits_device(&r->context, desc->width, desc->height, error)
                        ? begin_object(r, sizeof *made, error)
                        : NULL;
    if (!made) {
        return NULL;
    }
    glGenTextures(1, &made->name);
    glActiveTexture(GL_TEXTURE0 + UNIT_PICTURE);
    glBindTexture(GL_TEXTURE_2D, made->name);
    glTexImage2D(GL_TEXTURE_2D, 0, desc->linear ? GL_RGBA8 : GL_SRGB8_ALPHA8, (GLsizei)desc->width,
                 (GLsizei)desc->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, desc->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    return end_object(r, CADRE_STORED_TEXTURE, made, succeeded("make a texture", error));
}

static void *make_material(void *self, const cadre_material_desc *desc, void *const *textures,
                           cadre_error *error) {
    renderer *r = self;
    material *made = begin_object(r, sizeof *made, error);
    if (!made) {
        return NULL;
    }
    for (int slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        const cadre_map *map = &desc->maps[slot];
        made->textures[slot] = textures[slot] ? ((const texture *)textures[slot])->name : 0;
        made->samplers[slot] = r->samplers.maps[map->wrap_u][map->wrap_v][map->nearest & 1];
    }
    cadre_material_block block = cadre_material_block_of(desc);
    glGenBuffers(1, &made->block);
    glBindBuffer(GL_UNIFORM_BUFFER, made->block);
    glBufferData(GL_UNIFORM_BUFFER, sizeof block, &block, GL_STATIC_DRAW);
    return end_object(r, CADRE_STORED_MATERIAL, made, succeeded("make a material", error));
}

const cadre_makers makers = {make_mesh, make_texture, make_material, release};

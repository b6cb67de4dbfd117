// The painter's brush, in OpenGL's calls.
#include "drawing.h"

#include "resources.h"

/// One frame, and what is bound in it.
typedef struct {
    frame_drawer *drawer;
    const cadre_staged_frame *staged;
    GLuint buffer;
    cadre_draw_state state;
    const program *program;
    const mesh *mesh;
} drawing;

void create_drawer(frame_drawer *drawer, const cadre_store *store, program_table *programs) {
    *drawer = (frame_drawer){programs->gl, store, .programs = programs};
    glGenVertexArrays(1, &drawer->shapes);
    glBindVertexArray(drawer->shapes);
    for (GLuint i = 0; i < cadre_inputs_of(CADRE_PROGRAM_QUAD).count; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, 1);
    }
}

void destroy_drawer(frame_drawer *drawer) {
    glDeleteVertexArrays(1, &drawer->shapes);
    destroy_picture(&drawer->picture);
    for (int i = 0; i < CADRE_MAX_VIEWS; i++) {
        destroy_shadow_map(&drawer->shadow_maps[i]);
    }
}

static void switch_to(GLenum capability, bool on) {
    if (on) {
        glEnable(capability);
    } else {
        glDisable(capability);
    }
}

static bool use_state(void *self, cadre_draw_state state, cadre_error *error) {
    drawing *out = self;
    out->state = state;
    out->program = find_program(out->drawer->programs, state, error);
    if (!out->program) {
        return false;
    }
    glUseProgram(out->program->name);
    switch_to(GL_DEPTH_TEST, cadre_tests_depth(state));
    switch_to(GL_DEPTH_CLAMP, cadre_clamps_depth(state));
    switch_to(GL_BLEND, cadre_blends(state));
    switch_to(GL_CULL_FACE, state.culls);
    glDepthMask(cadre_writes_depth(state));
    bool upside_down = state.program != CADRE_PROGRAM_CASTER;
    glFrontFace(state.mirrored != upside_down ? GL_CW : GL_CCW);
    return true;
}

static void use_view(void *self, uint32_t index) {
    const drawing *out = self;
    glBindBufferRange(GL_UNIFORM_BUFFER, BLOCK_VIEW, out->buffer,
                      (GLintptr)out->staged->views[index].block, sizeof(cadre_view_block));
    bind_texture(UNIT_SHADOW_MAP, GL_TEXTURE_2D, out->drawer->shadow_maps[index].depth);
}

static void use_viewport(void *self, cadre_rectangle area, cadre_pixels scissor) {
    (void)self;
    glViewportIndexedf(0, area.x, area.y, area.width, area.height);
    glScissor(scissor.x, scissor.y, scissor.width, scissor.height);
}

static void use_material(void *self, const void *made) {
    (void)self;
    const material *finish = made;
    glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_MATERIAL, finish->block);
    for (GLuint slot = 0; slot < CADRE_MAP_COUNT; slot++) {
        if (finish->textures[slot]) {
            bind_texture(slot, GL_TEXTURE_2D, finish->textures[slot]);
            glBindSampler(slot, finish->samplers[slot]);
        }
    }
}

static void use_mesh(void *self, const void *made) {
    drawing *out = self;
    out->mesh = made;
    glBindVertexArray(out->mesh->vertex_array);
    if (out->mesh->morphs) {
        bind_texture(UNIT_MORPHS, GL_TEXTURE_BUFFER, out->mesh->morphs);
    }
}

static void use_picture(void *self, const void *made) {
    (void)self;
    if (made) {
        bind_texture(UNIT_PICTURE, GL_TEXTURE_2D, ((const texture *)made)->name);
    }
}

static void use_draw_block(void *self, cadre_draw_block block) {
    const program *used = ((const drawing *)self)->program;
    glUniform2f(used->overlay_size, block.overlay_size.x, block.overlay_size.y);
    glUniform1ui(used->morph_count, block.morph_count);
    glUniform1ui(used->vertex_count, block.vertex_count);
}

static void clear_depth(void *self, cadre_pixels scissor) {
    (void)scissor;
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDepthMask(cadre_writes_depth(((const drawing *)self)->state));
}

/// OpenGL 4.1 has no first instance, so the attributes move instead.
static void point_at_instances(uint32_t kind, uint64_t offset) {
    cadre_program_inputs inputs = cadre_inputs_of(kind);
    for (GLuint i = 0; i < inputs.count; i++) {
        if (inputs.attributes[i].stream == CADRE_STREAM_INSTANCES) {
            point_attribute(i, inputs.attributes[i], inputs.instance_stride, offset);
        }
    }
}

static void draw_mesh(void *self, cadre_mesh_lod lod, uint32_t first_instance, uint32_t count) {
    static const GLenum modes[] = {
        [CADRE_TRIANGLES] = GL_TRIANGLES, [CADRE_LINES] = GL_LINES, [CADRE_POINTS] = GL_POINTS};
    const drawing *out = self;
    point_at_instances(CADRE_PROGRAM_MESH,
                       out->staged->instances + first_instance * sizeof(cadre_instance));
    uintptr_t indices = out->mesh->indices + lod.first_index * sizeof(uint32_t);
    glDrawElementsInstanced(modes[out->state.topology], (GLsizei)lod.index_count, GL_UNSIGNED_INT,
                            (const void *)indices, (GLsizei)count);
}

static void draw_shapes(void *self, uint32_t vertex_count, uint64_t offset, uint32_t count) {
    const drawing *out = self;
    uint32_t kind = out->state.program;
    glBindVertexArray(out->drawer->shapes);
    // The sky reads no attribute, but each must still point into a buffer.
    point_at_instances(kind == CADRE_PROGRAM_SKY ? CADRE_PROGRAM_LINE : kind, offset);
    glDrawArraysInstanced(kind == CADRE_PROGRAM_LINE ? GL_LINES : GL_TRIANGLE_STRIP, 0,
                          (GLsizei)vertex_count, (GLsizei)count);
}

static const cadre_brush brush = {
    .use_state = use_state,
    .use_view = use_view,
    .use_viewport = use_viewport,
    .use_material = use_material,
    .use_mesh = use_mesh,
    .use_picture = use_picture,
    .use_draw_block = use_draw_block,
    .clear_depth = clear_depth,
    .draw_mesh = draw_mesh,
    .draw_shapes = draw_shapes,
};

bool draw_frame(frame_drawer *drawer, const cadre_staged_frame *staged, GLuint buffer,
                cadre_error *error) {
    drawing out = {drawer, staged, .buffer = buffer};
    cadre_painter painter = {&brush, &out, drawer->store, staged, .error = error};
    for (uint32_t i = 0; i < staged->view_count; i++) {
        if (!cadre_view_has_shadows(&staged->views[i].view)) {
            continue;
        }
        if (!begin_shadow_map(drawer->gl, &drawer->shadow_maps[i], error) ||
            !cadre_paint_shadow_map(painter, i)) {
            return false;
        }
    }
    uint32_t width = staged->frame.width, height = staged->frame.height;
    if (!begin_picture(drawer->gl, &drawer->picture, width, height, error)) {
        return false;
    }
    bool painted = cadre_paint_picture(painter, (cadre_vec2){(float)width, (float)height});
    end_picture(&drawer->picture);
    return painted;
}

// Draws a frame: each view's shadow map, and then the views and the overlay. It is the painter's
// brush.
#include "render_gl.h"

typedef struct {
    renderer *r;
    const cadre_staged_frame *staged;
    cadre_draw_state state;
    const program *program;
    const mesh *mesh;
} drawer;

static void switch_to(GLenum capability, bool on) {
    if (on) {
        glEnable(capability);
    } else {
        glDisable(capability);
    }
}

static bool use_state(void *self, cadre_draw_state state, cadre_error *error) {
    drawer *out = self;
    out->state = state;
    out->program = find_program(out->r, state, error);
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

static void bind_texture(GLenum unit, GLenum kind, GLuint name) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(kind, name);
}

static void use_view(void *self, uint32_t index) {
    const drawer *out = self;
    const frames *all = &out->r->frames;
    glBindBufferRange(GL_UNIFORM_BUFFER, BLOCK_VIEW, all->ring[all->current].buffer,
                      (GLintptr)out->staged->views[index].block, sizeof(cadre_view_block));
    bind_texture(UNIT_SHADOW_MAP, GL_TEXTURE_2D, out->r->targets.shadow_maps[index].depth);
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
    drawer *out = self;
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
    const program *used = ((const drawer *)self)->program;
    glUniform2f(used->overlay_size, block.overlay_size.x, block.overlay_size.y);
    glUniform1ui(used->morph_count, block.morph_count);
    glUniform1ui(used->vertex_count, block.vertex_count);
}

static void clear_depth(void *self, cadre_pixels scissor) {
    (void)scissor;
    glDepthMask(GL_TRUE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDepthMask(cadre_writes_depth(((const drawer *)self)->state));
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
    const drawer *out = self;
    point_at_instances(CADRE_PROGRAM_MESH,
                       out->staged->instances + first_instance * sizeof(cadre_instance));
    uintptr_t indices = out->mesh->indices + lod.first_index * sizeof(uint32_t);
    glDrawElementsInstanced(modes[out->state.topology], (GLsizei)lod.index_count, GL_UNSIGNED_INT,
                            (const void *)indices, (GLsizei)count);
}

static void draw_shapes(void *self, uint32_t vertex_count, uint64_t offset, uint32_t count) {
    const drawer *out = self;
    uint32_t kind = out->state.program;
    glBindVertexArray(out->r->frames.shapes);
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

bool paint_frame(renderer *r, const cadre_staged_frame *staged, cadre_error *error) {
    drawer out = {r, .staged = staged};
    cadre_painter painter = {&brush, &out, &r->store, staged, .error = error};
    for (uint32_t i = 0; i < staged->view_count; i++) {
        if (cadre_view_has_shadows(&staged->views[i].view) &&
            !(begin_shadow_map(r, i, error) && cadre_paint_shadow_map(painter, i))) {
            return false;
        }
    }
    uint32_t width = staged->frame.width, height = staged->frame.height;
    if (!begin_picture(r, width, height, error)) {
        return false;
    }
    bool painted = cadre_paint_picture(painter, (cadre_vec2){(float)width, (float)height});
    end_picture(r);
    return painted;
}

// Frames in flight: gets each one's data to the device, and its picture to the window or the
// caller.
#include "render_gl.h"

void create_frames(renderer *r) {
    frames *all = &r->frames;
    for (frame_data *data = all->ring; data < all->ring + CADRE_COUNT(all->ring); data++) {
        glGenBuffers(1, &data->buffer);
        glGenTextures(1, &data->palette);
        glGenQueries(1, &data->timer);
    }
    glGenVertexArrays(1, &all->shapes);
    glBindVertexArray(all->shapes);
    for (GLuint i = 0; i < cadre_inputs_of(CADRE_PROGRAM_QUAD).count; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribDivisor(i, 1);
    }
}

void destroy_frames(renderer *r) {
    frames *all = &r->frames;
    for (frame_data *data = all->ring; data < all->ring + CADRE_COUNT(all->ring); data++) {
        glDeleteSync(data->done);
        glDeleteQueries(1, &data->timer);
        glDeleteTextures(1, &data->palette);
        glDeleteBuffers(1, &data->buffer);
    }
    glDeleteVertexArrays(1, &all->shapes);
}

bool await_frame(renderer *r, uint64_t timeout_ns) {
    frame_data *next = &r->frames.ring[r->frames.current];
    if (!next->done) {
        return true;
    }
    if (glClientWaitSync(next->done, GL_SYNC_FLUSH_COMMANDS_BIT, timeout_ns) ==
        GL_TIMEOUT_EXPIRED) {
        return false;
    }
    // llvmpipe times a context's first frame from when the machine started.
    if (r->frames.finished++ > 0) {
        glGetQueryObjectui64v(next->timer, GL_QUERY_RESULT, &r->frames.gpu_ns);
    }
    glDeleteSync(next->done);
    next->done = NULL;
    return true;
}

/// Leaves the frame's buffer bound as the array buffer.
static bool upload_frame(const renderer *r, frame_data *data, const cadre_staged_frame *staged,
                         cadre_error *error) {
    glBindBuffer(GL_ARRAY_BUFFER, data->buffer);
    glActiveTexture(GL_TEXTURE0 + UNIT_PALETTE);
    glBindTexture(GL_TEXTURE_BUFFER, data->palette);
    if (staged->size > data->capacity) {
        data->capacity = 0;
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(2 * staged->size), NULL, GL_STREAM_DRAW);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, data->buffer);
        if (!succeeded("make room for a frame", error)) {
            return false;
        }
        data->capacity = 2 * staged->size;
    }
    GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
    uint8_t *bytes = glMapBufferRange(GL_ARRAY_BUFFER, 0, (GLsizeiptr)staged->size, access);
    if (!bytes) {
        return succeeded("write a frame", error) && cadre_fail(error, "OpenGL has no context");
    }
    cadre_pack_frame(staged, r->store.quality.shadow_size, bytes);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    return true;
}

static void show_picture(const cadre_window *window, GLint width, GLint height) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    window->swap(window->platform);
}

bool draw_frame(renderer *r, const cadre_staged_frame *staged, uint8_t *pixels,
                cadre_error *error) {
    GLint width = (GLint)staged->frame.width, height = (GLint)staged->frame.height;
    frame_data *data = &r->frames.ring[r->frames.current];
    if (!width || !height) {
        return true;
    }
    if (!await_frame(r, UINT64_MAX)) {
        return cadre_fail(error, "OpenGL could not finish a frame: the driver gave up waiting");
    }
    if (!is_still_there(&r->context, error) || !upload_frame(r, data, staged, error)) {
        return false;
    }
    glBeginQuery(GL_TIME_ELAPSED, data->timer);
    bool painted = paint_frame(r, staged, error);
    glEndQuery(GL_TIME_ELAPSED);
    if (painted && pixels) {
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    } else if (painted && r->context.window) {
        show_picture(r->context.window, width, height);
    }
    data->done = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    r->frames.current = (r->frames.current + 1) % CADRE_COUNT(r->frames.ring);
    return painted && succeeded("draw", error);
}

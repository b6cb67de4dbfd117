// Gets each frame's data to the device, once the device has finished with the frame before last.
#include "frames.h"

#include <cadre/patience.h>

void create_frames(frame_ring *frames, const cadre_quality *quality) {
    frames->quality = quality;
    for (uint32_t i = 0; i < CADRE_COUNT(frames->ring); i++) {
        glGenBuffers(1, &frames->ring[i].buffer);
        glGenTextures(1, &frames->ring[i].palette);
        glGenQueries(1, &frames->ring[i].timer);
    }
}

void destroy_frames(frame_ring *frames) {
    for (uint32_t i = 0; i < CADRE_COUNT(frames->ring); i++) {
        glDeleteSync(frames->ring[i].done);
        glDeleteQueries(1, &frames->ring[i].timer);
        glDeleteTextures(1, &frames->ring[i].palette);
        glDeleteBuffers(1, &frames->ring[i].buffer);
    }
}

bool await_frame(frame_ring *frames, uint64_t timeout_ns) {
    frame_data *next = &frames->ring[frames->current];
    if (!next->done) {
        return true;
    }
    timeout_ns = cadre_spend_patience(&next->patience_ns, timeout_ns);
    if (glClientWaitSync(next->done, GL_SYNC_FLUSH_COMMANDS_BIT, timeout_ns) ==
        GL_TIMEOUT_EXPIRED) {
        return !next->patience_ns;
    }
    // llvmpipe times a context's first frame from when the machine started.
    if (frames->finished++ > 0) {
        glGetQueryObjectui64v(next->timer, GL_QUERY_RESULT, &frames->gpu_ns);
    }
    glDeleteSync(next->done);
    next->done = NULL;
    return true;
}

static bool upload_frame(const frame_ring *frames, frame_data *data,
                         const cadre_staged_frame *staged, cadre_error *error) {
    glBindBuffer(GL_ARRAY_BUFFER, data->buffer);
    bind_texture(UNIT_PALETTE, GL_TEXTURE_BUFFER, data->palette);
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
    cadre_pack_frame(staged, frames->quality->shadow_size, bytes);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    return true;
}

const frame_data *begin_frame(frame_ring *frames, const cadre_staged_frame *staged,
                              cadre_error *error) {
    frame_data *data = &frames->ring[frames->current];
    await_frame(frames, UINT64_MAX);
    if (data->done) {
        cadre_fail(error, "OpenGL could not finish a frame: the device has stopped answering");
        return NULL;
    }
    return upload_frame(frames, data, staged, error) ? data : NULL;
}

void end_frame(frame_ring *frames) {
    frame_data *data = &frames->ring[frames->current];
    data->done = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    data->patience_ns = cadre_frame_patience_ns(frames->quality);
    frames->current = (frames->current + 1) % CADRE_COUNT(frames->ring);
}

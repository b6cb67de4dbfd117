// Frames in flight, and the data that each one reads.
#pragma once

#include "context.h"

typedef struct {
    GLuint buffer, palette, timer;
    uint64_t capacity;
    GLsync done;          ///< Null unless it is in flight.
    uint64_t patience_ns; ///< How much longer we will wait for it.
} frame_data;

typedef struct {
    const cadre_quality *quality;
    frame_data ring[2]; ///< The device works on one while the next is recorded.
    uint32_t current;
    uint64_t finished;
    uint64_t gpu_ns; ///< What the device spent on the last frame that it finished.
} frame_ring;

void create_frames(frame_ring *frames, const cadre_quality *quality);
void destroy_frames(frame_ring *frames);

/// Whether begin_frame would return at once.
bool await_frame(frame_ring *frames, uint64_t timeout_ns);

/// Copies a frame to the device, and leaves its buffer bound as the array buffer. Null on failure.
const frame_data *begin_frame(frame_ring *frames, const cadre_staged_frame *staged,
                              cadre_error *error);
void end_frame(frame_ring *frames);

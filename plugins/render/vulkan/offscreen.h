// Draws to a picture of our own, and reads it back.
#pragma once

#include "drawing.h"

typedef struct {
    const vulkan_device *device;
    memory_allocator *allocator;
    batch_ring *batches;
    render_canvas canvas;
    render_target target; ///< Made for the first frame, and again when the size changes.
    allocation readback;  ///< Made for the first capture of that size.
} offscreen_output;

bool create_offscreen(offscreen_output *output, batch_ring *batches, cadre_error *error);
void destroy_offscreen(offscreen_output *output);

/// `pixels` may be null.
bool draw_offscreen(offscreen_output *output, frame_recorder *recorder,
                    const cadre_staged_frame *staged, uint8_t *pixels, cadre_error *error);

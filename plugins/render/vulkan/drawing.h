// Records a frame's passes: each view's shadow map, and then the views and the overlay.
#pragma once

#include "frame_inputs.h"
#include "pipelines.h"

typedef struct {
    const vulkan_device *device;
    batch_ring *batches;
    const cadre_store *store;
    frame_inputs inputs;
    pipeline_table pipelines;
} frame_recorder;

bool create_recorder(frame_recorder *recorder, const uploader *to, const cadre_store *store,
                     cadre_error *error);
void destroy_recorder(frame_recorder *recorder);

/// Compiles the pipelines that these draws may need on this canvas.
void prepare_draws(frame_recorder *recorder, const render_canvas *canvas, const cadre_draw *draws,
                   uint32_t count);

/// Records into the open batch and returns its commands, for the caller to submit; null on failure.
/// The frame is stretched over the canvas if their sizes differ.
VkCommandBuffer record_frame(frame_recorder *recorder, const cadre_staged_frame *staged,
                             const render_canvas *canvas, const render_target *target,
                             cadre_error *error);

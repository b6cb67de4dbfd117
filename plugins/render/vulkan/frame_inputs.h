// What the shaders read in a frame besides meshes and materials: the frame's own data and the
// shadow maps.
#pragma once

#include "passes.h"
#include "resources.h"

#include <cadre/staged_frame.h>

/// What one batch's frame reads. The buffer grows, and is never given back.
typedef struct {
    allocation stream;
    VkBufferView palette;
    descriptor_set view_sets[CADRE_MAX_VIEWS];
} frame_data;

typedef struct {
    uploader to;
    frame_data data[BATCH_COUNT];
    VkRenderPass shadow_pass;
    render_target shadow_maps[CADRE_MAX_VIEWS]; ///< Each is made on first use.

    // Every binding of a shader needs something valid, even in a variant that does not read it.
    render_target no_shadows;
    texture *white;
    mesh *no_morphs;
} frame_inputs;

bool create_frame_inputs(frame_inputs *inputs, const uploader *to, cadre_error *error);
void destroy_frame_inputs(frame_inputs *inputs);

cadre_device_limits device_limits(const vulkan_device *device);

/// Copies a frame to where the open batch can read it. Null on failure.
const frame_data *upload_frame(frame_inputs *inputs, const cadre_staged_frame *staged,
                               cadre_error *error);

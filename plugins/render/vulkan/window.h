// Shows frames in a window, at the display's pace.
#pragma once

#include "drawing.h"
#include "pacing.h"
#include "swapchain.h"

typedef struct {
    batch_ring *batches;
    window_swapchain chain;
    frame_pacer pacer;
    VkExtent2D asked; ///< The size of the frame that the swapchain was made for.
    bool stale;       ///< The swapchain must be made again.
    /// How many frames must go well before a suboptimal swapchain is worth making again.
    uint32_t optimal_frames_owed;

    bool holding; ///< An image is acquired, and is ours once the swapchain's fence is signalled.
    uint32_t held;
    uint64_t held_patience_ns; ///< How much longer we will wait for that fence.
    bool starved;              ///< The last frame found no image to draw into.
} window_output;

bool create_window_output(window_output *output, batch_ring *batches,
                          const cadre_render_target *target, cadre_error *error);
void destroy_window_output(window_output *output);

/// Whether draw_to_window would wait for neither the device nor the display.
bool await_window(window_output *output, uint64_t timeout_ns);

/// Skips the frame, without an error, if the window has no image to give.
bool draw_to_window(window_output *output, frame_recorder *recorder,
                    const cadre_staged_frame *staged, cadre_error *error);

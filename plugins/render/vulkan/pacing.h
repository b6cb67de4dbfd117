// Decides when the next frame may begin. A frame that waits in a queue shows old input, so as few
// are queued as will keep the display busy.
#pragma once

#include "swapchain.h"

typedef struct {
    const cadre_window *window;
    uint64_t last_id;       ///< Of the last frame that was presented.
    uint64_t first_id;      ///< Of the first frame of this swapchain.
    uint64_t awaited_id;    ///< The frame that must be on the screen first; 0 for none.
    uint64_t patience_ns;   ///< How much longer we will wait for it.
    uint64_t began_ns;      ///< When the frame now being made was allowed to begin; 0 before that.
    uint64_t rest_until_ns; ///< A frame that is not shown is followed by a rest, as if it were.
} frame_pacer;

/// Whether the next frame may begin.
bool await_turn(frame_pacer *pacer, const window_swapchain *chain, uint64_t timeout_ns);

/// Call it just before a frame is presented. Returns the id to present it with, or 0 for none.
uint64_t pace_frame(frame_pacer *pacer, const window_swapchain *chain, uint64_t gpu_ns);

void pace_skipped_frame(frame_pacer *pacer);

/// Forgets the frames of a swapchain that has been replaced.
void restart_pacing(frame_pacer *pacer);

/// What is left of a timeout that started at a time on cadre_time_ns's clock.
uint64_t time_left(uint64_t began_ns, uint64_t timeout_ns);

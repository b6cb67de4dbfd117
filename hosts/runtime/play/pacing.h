// When frames begin: on the machine's clock in a window, and on a virtual one when headless.
#pragma once

#include "display.h"

typedef struct frame_pacing {
    const cadre_play_options *options;
    uint64_t frames; ///< That have begun.
    uint64_t frame_start_ns;
    uint64_t next_frame_ns; ///< No frame begins before it. Always 0 when headless.
    double virtual_remainder;
} frame_pacing;

/// Returns the time since the frame before.
uint64_t pacing_begin_frame(frame_pacing *pacing, const play_display *display);

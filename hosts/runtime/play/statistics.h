// What recent frames have cost, as lines of text and as a graph.
#pragma once

#include "display.h"
#include "ticker.h"

#define GRAPH_FRAMES 180
#define GRAPH_QUADS (GRAPH_FRAMES + 1)

/// All zero has seen no frame.
typedef struct frame_statistics {
    frame_work recent[GRAPH_FRAMES]; ///< A ring, indexed by the frame's number.
    uint64_t frames;
    char text[1024];

    // Since the text was written.
    cadre_view_counters counted_before;
    uint64_t counted_frames, counted_ticks;
    uint64_t age_ns;
} frame_statistics;

void statistics_record_frame(frame_statistics *statistics, const frame_work *work,
                             const play_display *display, const cadre_clock *clock);

/// Puts the graph in the top right corner, and returns the milliseconds at its top.
float statistics_draw_graph(const frame_statistics *statistics, uint32_t picture_width,
                            cadre_quad quads[GRAPH_QUADS]);

// The trace: a line of JSON for each frame, with the named entities as the renderer got them.
#pragma once

#include "ticker.h"

typedef struct traced_name {
    uint32_t generation;
    cadre_name name;
} traced_name;

/// Set the first three members, and zero the rest. Without a path, every function does nothing.
typedef struct frame_trace {
    cadre_game *game;
    const char *path;
    bool is_followed; ///< Someone may read it live, so no line waits in a buffer.

    FILE *file;
    uint64_t frames;
    CADRE_ARRAY(traced_name) names; ///< By entity index.
} frame_trace;

bool trace_open(frame_trace *trace, cadre_error *error);

bool trace_write_frame(frame_trace *trace, const cadre_view *view, uint32_t view_count,
                       const cadre_clock *clock, const frame_work *work, cadre_error *error);

/// False if any of it could not be written. It may be called again.
bool trace_close(frame_trace *trace, cadre_error *error);

// Where the picture stands in time. sync.c and frame.c move it on, and the other files only read
// it.
#pragma once

#include "entities/slerp.h"

typedef struct timeline {
    uint64_t step;     ///< Counts syncs, so nothing depends on how old the world is.
    float step_length; ///< In seconds.
    bool jumped;       ///< The last sync was a CADRE_SYNC_JUMP.
    bool syncing;      ///< Some entities are synced, and others not yet.
    slerp_curve curve; ///< Holds the blend factor.
    uint64_t frame;
    double time;
    float dt;
    uint32_t options; ///< Of cadre_view_option.
} timeline;

// The context of a very cheap game's plugin, through which a test watches and disturbs one peer.
#pragma once

#include <cadre/plugin.h>

typedef struct tag_context {
    uint64_t glitch_tick; ///< In this tick, this peer alone flips a bit of the first runner.
    // What its view has been through.
    uint32_t sparks_made, sparks_shown;
    uint32_t shots_heard;
    uint32_t frames_shown, pauses_offered;
    float drawn_x[CADRE_MAX_PLAYERS]; ///< By the runner's index.
} tag_context;

/// Adds its amount to the counter "called", or with 9 starts the level again.
typedef struct tag_call {
    uint8_t amount;
} tag_call;

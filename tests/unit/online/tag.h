// The context of a very cheap game's plugin, through which a test watches and disturbs one peer.
#pragma once

#include <cadre/plugin.h>
#include <cadre/tables.h>

#define TAG_KEPT_SHOTS 4

/// A row of the table "shots". Its key is the number of its runner's shot, from 1.
typedef struct tag_shot {
    uint64_t tick;
} tag_shot;

typedef enum tag_glitch {
    TAG_FLIPPED_BIT,
    TAG_CHANGED_ROW,
    TAG_MISSING_ROW,
    TAG_EXTRA_ROW,
} tag_glitch;

/// What a runner launches when it fires or sprays.
typedef enum tag_rocket {
    TAG_NO_ROCKET,
    TAG_LASTING_ROCKET,
    TAG_BURSTING_ROCKET, ///< It is gone by the end of the tick in which it is heard.
    TAG_UNSEEN_ROCKET,   ///< Only an event, which has no source.
} tag_rocket;

typedef struct tag_context {
    cadre_tables tables;
    const cadre_table_desc *shots;
    uint64_t glitch_tick; ///< In this tick, this peer alone does the glitch to the first runner.
    tag_glitch glitch;
    // What its view has been through.
    uint32_t sparks_made, sparks_shown;
    uint32_t shots_heard;
    uint32_t launch_count;
    float launch_x[2]; ///< Of the first ones.
    uint32_t frames_shown, pauses_offered;
    float drawn_x[CADRE_MAX_PLAYERS]; ///< By the runner's index.
} tag_context;

/// Adds its amount to the counter "called", or with 9 starts the level again.
typedef struct tag_call {
    uint8_t amount;
} tag_call;

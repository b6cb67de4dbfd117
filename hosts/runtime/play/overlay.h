// What the host draws over the game: captions, statistics, the list of keys and notices.
#pragma once

#include "host_keys.h"
#include "menus.h"
#include "statistics.h"

typedef struct host_overlay {
    const driver_stack *drivers;
    const cadre_clock *clock;
    const host_keys *keys;
    const play_menus *menus;
    const local_players *players;
    const frame_statistics *statistics;
    const host_notice *notice;

    char text[8192];
    cadre_quad quads[GRAPH_QUADS];
} host_overlay;

/// The request must have its size. What this adds to it is valid until the next call.
void overlay_fill(host_overlay *overlay, cadre_frame_request *request);

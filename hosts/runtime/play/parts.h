// The parts that make up a cadre_play. Only the files that implement <game/play.h> and
// <game/driver.h> see this; each part is handed what it needs.
#pragma once

#include "events.h"
#include "overlay.h"
#include "pacing.h"
#include "renderer_choice.h"
#include "ticker.h"
#include "trace.h"

struct cadre_play {
    cadre_game *game;
    cadre_play_options options;
    driver_stack drivers;
    cadre_driver plain_driver;

    // Time
    frame_pacing pacing;
    game_ticker ticker;
    uint64_t early_updates, early_thinks; ///< Done while waiting for the display.
    bool has_ended;

    // Input
    event_router router;
    local_players players;
    play_menus menus;
    host_keys keys;

    // Output
    play_display display;
    renderer_choice renderers;
    bool has_camera; ///< A driver has replaced the first game view's by this one.
    cadre_camera camera;
    frame_statistics statistics;
    host_notice notice;
    host_overlay overlay;
    frame_trace trace;
};

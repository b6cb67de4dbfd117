// The steps of a tick: think slices, the update and the sync, and when each may run.
#pragma once

#include "driver_stack.h"
#include "players.h"

/// What one frame did.
typedef struct frame_work {
    uint32_t updates, thinks;
    uint64_t busy_ns;    ///< Real time spent on anything but waiting.
    uint64_t elapsed_ns; ///< Since the frame before.
} frame_work;

typedef struct game_ticker {
    cadre_game *game;
    const driver_stack *drivers;
    local_players *players;

    cadre_clock clock;
    uint64_t updates_left;
    bool is_ahead;   ///< The next update has run already, and its sync waits for its boundary.
    bool has_failed; ///< A step has failed since the last jump.
} game_ticker;

/// Runs the updates that the frame's time makes due, or else the frame's share of think slices.
bool ticker_advance(game_ticker *ticker, frame_work *work, cadre_error *error);

/// How many of the next tick's slices may run before its update.
uint32_t ticker_slices_to_run(const game_ticker *ticker);
bool ticker_think(game_ticker *ticker, frame_work *work, cadre_error *error);

/// Whether the coming frame is likely to need the next update, and it may run now.
bool ticker_may_update_early(const game_ticker *ticker);
bool ticker_update_early(game_ticker *ticker, frame_work *work, cadre_error *error);

/// Completes a tick that has begun to think, unless a step has failed.
bool ticker_complete_tick(game_ticker *ticker, cadre_error *error);

/// Sets the clock to the world's tick and rate.
void ticker_follow_world(game_ticker *ticker);

/// `kind` is a cadre_sync_kind.
bool ticker_sync(game_ticker *ticker, uint32_t kind, cadre_error *error);

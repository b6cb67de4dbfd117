#include "ticker.h"

#include "span.h"

#include <cadre/stage.h>

static cadre_world *world_of(const game_ticker *ticker) {
    return cadre_game_world(ticker->game);
}

uint32_t ticker_slices_to_run(const game_ticker *ticker) {
    if (ticker->updates_left == 0 || ticker->is_ahead ||
        drivers_limits(ticker->drivers).no_early_think) {
        return 0;
    }
    return cadre_world_slices_left(world_of(ticker));
}

bool ticker_think(game_ticker *ticker, frame_work *work, cadre_error *error) {
    open_span(ticker->game, "think");
    bool thought = cadre_world_think(world_of(ticker), error);
    close_span(ticker->game);
    work->thinks++;
    ticker->has_failed |= !thought;
    return thought;
}

static bool update(game_ticker *ticker, frame_work *work, cadre_error *error) {
    cadre_input inputs[CADRE_MAX_PLAYERS];
    players_take_inputs(ticker->players, inputs);
    work->thinks += cadre_world_slices_left(world_of(ticker));
    open_span(ticker->game, "update");
    bool updated = drivers_update(ticker->drivers, inputs, error);
    close_span(ticker->game);
    ticker->has_failed |= !updated;
    return updated;
}

bool ticker_sync(game_ticker *ticker, uint32_t kind, cadre_error *error) {
    open_span(ticker->game, "sync");
    bool synced = cadre_world_sync(world_of(ticker), kind, error);
    close_span(ticker->game);
    return synced;
}

static bool run_updates(game_ticker *ticker, uint32_t due, frame_work *work, cadre_error *error) {
    for (uint32_t i = 0; i < due && ticker->updates_left > 0; i++) {
        bool ran_early = ticker->is_ahead;
        ticker->is_ahead = false;
        ticker->updates_left--;
        work->updates++;
        if (!ran_early && !update(ticker, work, error)) {
            return false;
        }
        if (!ticker_sync(ticker, CADRE_SYNC_STEP, error)) {
            return false;
        }
    }
    return true;
}

/// Shares the slices out between this frame and the others that come before the next update.
static bool run_share_of_slices(game_ticker *ticker, frame_work *work, cadre_error *error) {
    if (ticker->clock.last_step == 0) {
        return true;
    }
    uint64_t later_frames = cadre_clock_frames_to_spare(&ticker->clock);
    uint64_t share = (ticker_slices_to_run(ticker) + later_frames) / (later_frames + 1);
    for (; share > 0; share--) {
        if (!ticker_think(ticker, work, error)) {
            return false;
        }
    }
    return true;
}

bool ticker_advance(game_ticker *ticker, frame_work *work, cadre_error *error) {
    uint32_t due = drivers_advance(ticker->drivers, work->elapsed_ns, ticker->updates_left);
    if (due > 0) {
        return run_updates(ticker, due, work, error);
    }
    return run_share_of_slices(ticker, work, error);
}

static bool may_get_ahead(const game_ticker *ticker) {
    return ticker->updates_left > 0 && !ticker->is_ahead &&
           !drivers_limits(ticker->drivers).no_early_update;
}

bool ticker_may_update_early(const game_ticker *ticker) {
    return may_get_ahead(ticker) && cadre_clock_frames_to_spare(&ticker->clock) == 0;
}

bool ticker_update_early(game_ticker *ticker, frame_work *work, cadre_error *error) {
    ticker->is_ahead = true;
    return update(ticker, work, error);
}

bool ticker_complete_tick(game_ticker *ticker, cadre_error *error) {
    const cadre_world *world = world_of(ticker); // A reload that failed may have left none.
    bool is_thinking = world && cadre_world_header_of(world)->slice > 0;
    if (!is_thinking || ticker->has_failed || !may_get_ahead(ticker)) {
        return true;
    }
    return ticker_update_early(ticker, &(frame_work){0}, error);
}

void ticker_follow_world(game_ticker *ticker) {
    const cadre_world_header *header = cadre_world_header_of(world_of(ticker));
    ticker->clock.tick = header->tick;
    ticker->clock.rate = header->rate;
    ticker->clock.phase = 0;
    if (ticker->is_ahead && ticker->updates_left > 0) {
        ticker->updates_left--; // The early update counts, though it will never be shown.
    }
    ticker->is_ahead = false;
    ticker->has_failed = false;
}

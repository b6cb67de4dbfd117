// The frame loop of the article. Entities are updated at a fixed frequency, the AI thinks on the
// frames in between, and the wait for the display is spent on whichever of them comes next.
#include "parts.h"

#include "screenshot.h"
#include "span.h"

#include <os/time.h>

/// A hidden window's display may never become ready. The game goes on without it, in steps that are
/// short enough to keep up with real time.
#define LONGEST_WAIT_NS (CADRE_NS_PER_SECOND / 20)
#define LONGEST_HEADLESS_WAIT_NS CADRE_NS_PER_SECOND

/// After a hitch, cameras and cursors move by no more than this.
#define LONGEST_STEP_SECONDS 0.25

static bool must_wait(const cadre_play *play) {
    return cadre_time_ns() < play->pacing.next_frame_ns || !display_wait(&play->display, 0);
}

static bool work_while_waiting(cadre_play *play, frame_work *work, cadre_error *error) {
    game_ticker *ticker = &play->ticker;
    if (ticker->clock.paused) {
        return true;
    }
    while (ticker_slices_to_run(ticker) > 0 && must_wait(play)) {
        play->early_thinks++;
        if (!ticker_think(ticker, work, error)) {
            return false;
        }
    }
    if (!ticker_may_update_early(ticker) || !must_wait(play)) {
        return true;
    }
    events_poll(&play->router);
    if (ticker->clock.paused) {
        return true;
    }
    play->early_updates++;
    return ticker_update_early(ticker, work, error);
}

/// False if the display is still not ready, so that this frame must not be drawn.
static bool wait_for_display(cadre_play *play) {
    open_span(play->game, "wait");
    bool is_ready = true;
    if (play->options.headless) {
        display_wait(&play->display, LONGEST_HEADLESS_WAIT_NS);
    } else {
        cadre_sleep_until(play->pacing.next_frame_ns);
        is_ready = display_wait(&play->display, LONGEST_WAIT_NS);
    }
    close_span(play->game);
    return is_ready;
}

static double real_seconds(const frame_work *work) {
    return fmin((double)work->elapsed_ns / CADRE_NS_PER_SECOND, LONGEST_STEP_SECONDS);
}

static void read_devices(cadre_play *play, frame_work *work) {
    events_poll(&play->router);
    work->elapsed_ns = pacing_begin_frame(&play->pacing, &play->display);
    devices_pass_time(&play->players.live, real_seconds(work));
    free_camera_fly(&play->keys.free_camera, real_seconds(work));
}

static const cadre_camera *replacement_camera(const cadre_play *play) {
    if (play->keys.free_camera.is_flying) {
        return &play->keys.free_camera.camera;
    }
    return play->has_camera ? &play->camera : NULL;
}

static bool compose(cadre_play *play, double game_seconds, double seconds, cadre_error *error) {
    uint32_t view_count = players_view_count(&play->players);
    bool has_live_input = !drivers_limits(&play->drivers).no_live_input;
    cadre_input inputs[CADRE_MAX_GAME_VIEWS];
    cadre_game_view_desc views[CADRE_MAX_GAME_VIEWS] = {{0}};
    const cadre_game_view_desc *list[CADRE_MAX_GAME_VIEWS];
    menus_begin_frame(&play->menus, (float)seconds);
    for (uint32_t i = 0; i < view_count; i++) {
        views[i] = players_describe_view(&play->players, i, has_live_input ? &inputs[i] : NULL);
        views[i].pointer = &play->menus.views[i].pointer;
        list[i] = &views[i];
    }
    views[0].camera = replacement_camera(play);
    cadre_frame_request request = {
        .size = sizeof request,
        .width = play->display.width,
        .height = play->display.height,
        .options = play->keys.view_options,
        .blend = cadre_clock_blend(&play->ticker.clock),
        .dt = (float)game_seconds,
        .view_count = view_count,
        .views = list,
        .session = &play->menus.session,
    };
    overlay_fill(&play->overlay, &request);
    bool composed = display_compose(&play->display, &request, error);
    menus_end_frame(&play->menus);
    devices_end_frame(&play->players.live);
    return composed;
}

static bool draw(cadre_play *play, cadre_error *error) {
    if (display_draw(&play->display, error)) {
        return true;
    }
    // A display that has gone fails the draw, and then closes the window like a player.
    events_poll(&play->router);
    return play->router.window_was_closed || renderer_recover(&play->renderers, error);
}

static bool step_and_draw(cadre_play *play, bool is_drawn, frame_work *work, cadre_error *error) {
    read_devices(play, work);
    play->display.frame = NULL;
    if (!drivers_begin_frame(&play->drivers, error) ||
        !ticker_advance(&play->ticker, work, error)) {
        return false;
    }
    const cadre_clock *clock = &play->ticker.clock;
    double game_seconds = (double)clock->last_step / CADRE_CLOCK_TICK / clock->rate;
    if (!compose(play, game_seconds, real_seconds(work), error)) {
        return false;
    }
    return !is_drawn || play->router.window_was_closed || draw(play, error);
}

bool cadre_play_frame(cadre_play *play, cadre_error *error) {
    frame_work work = {0};
    uint64_t began = cadre_time_ns();
    if (!renderer_swap_if_wanted(&play->renderers, error) ||
        !work_while_waiting(play, &work, error)) {
        return false;
    }
    work.busy_ns = cadre_time_ns() - began;
    bool is_drawn = wait_for_display(play);

    began = cadre_time_ns();
    open_span(play->game, "frame");
    bool played = step_and_draw(play, is_drawn, &work, error);
    close_span(play->game);
    if (!played) {
        return false;
    }
    work.busy_ns += cadre_time_ns() - began;

    statistics_record_frame(&play->statistics, &work, &play->display, &play->ticker.clock);
    notice_pass_time(&play->notice, work.elapsed_ns);
    play->has_ended |= play->ticker.updates_left == 0;
    return trace_write_frame(&play->trace, &play->display.view, players_view_count(&play->players),
                             &play->ticker.clock, &work, error);
}

bool cadre_play_is_over(const cadre_play *play) {
    return play->has_ended || play->router.window_was_closed || play->menus.wants_quit ||
           (play->options.stop && *play->options.stop);
}

static bool take_screenshot(cadre_play *play, cadre_error *error) {
    if (!play->options.screenshot) {
        return true;
    }
    display_take_last_visible_size(&play->display);
    if (!play->display.frame && !compose(play, 0, 0, error)) {
        return false;
    }
    return screenshot_write(&play->display, play->options.screenshot, error);
}

bool cadre_play_finish(cadre_play *play, cadre_error *error) {
    // No failure keeps a later step from running, and the first is the one that is reported.
    cadre_error later;
    bool finished = take_screenshot(play, error);
    finished &= trace_close(&play->trace, finished ? error : &later);
    finished &= ticker_complete_tick(&play->ticker, finished ? error : &later);
    return finished;
}

bool cadre_play_run(cadre_play *play, cadre_error *error) {
    while (!cadre_play_is_over(play)) {
        if (!cadre_play_frame(play, error)) {
            ticker_complete_tick(&play->ticker, &(cadre_error){{0}});
            return false;
        }
    }
    return cadre_play_finish(play, error);
}

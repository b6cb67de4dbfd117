// The frame loop of the article. Entities are updated at a fixed frequency, the AI thinks on the
// frames in between, and the wait for the display is spent on whichever of them comes next.
#include "session.h"
#include <os/time.h>

#include <cadre/stage.h>
#include <os/output_file.h>

#define HEADLESS_FPS 30.0
#define MINIMISED_FPS 20.0
#define USUAL_REFRESH_RATE 60.0

/// A hidden window's display may never become ready, and the game must still answer.
#define LONGEST_WAIT_NS CADRE_NS_PER_SECOND

// The steps of a tick

static uint32_t slices_to_run(const cadre_play *play) {
    bool allowed = play->updates_left > 0 && !play->ahead && !ANY_DRIVER(play, no_early_think);
    return allowed ? cadre_world_slices_left(play_world(play)) : 0;
}

static bool think(cadre_play *play, cadre_error *error) {
    play_span(play, "think");
    bool thought = cadre_world_think(play_world(play), error);
    play_span(play, NULL);
    play->work.thinks++;
    return thought;
}

static bool update(cadre_play *play, cadre_error *error) {
    cadre_input inputs[CADRE_MAX_PLAYERS];
    players_take_inputs(play, inputs);
    play->work.thinks += cadre_world_slices_left(play_world(play));
    play_span(play, "update");
    bool updated =
        cadre_driver_update_below(&(cadre_driver){.below = play->drivers}, play, inputs, error);
    play_span(play, NULL);
    return updated;
}

bool loop_sync(cadre_play *play, cadre_error *error) {
    uint32_t kind = play->sync_kind;
    play->sync_kind = CADRE_SYNC_STEP;
    play->display.frame = NULL;
    play_span(play, "sync");
    bool synced = cadre_world_sync(play_world(play), kind, error);
    play_span(play, NULL);
    return synced;
}

// Waiting for the display

static bool display_is_ready(const cadre_play *play, uint64_t timeout_ns) {
    const play_display *display = &play->display;
    bool idle = display->only_captures || !display_is_visible(display);
    return idle || !display->renderer.wait ||
           display->renderer.wait(display->renderer.self, timeout_ns);
}

static bool must_wait(const cadre_play *play) {
    return cadre_time_ns() < play->next_frame_ns || !display_is_ready(play, 0);
}

static bool may_update_early(const cadre_play *play) {
    return play->updates_left > 0 && !play->ahead && !ANY_DRIVER(play, no_early_update) &&
           cadre_clock_frames_to_spare(&play->clock) == 0;
}

static bool work_while_waiting(cadre_play *play, cadre_error *error) {
    if (play->clock.paused) {
        return true;
    }
    while (slices_to_run(play) > 0 && must_wait(play)) {
        play->early_thinks++;
        if (!think(play, error)) {
            return false;
        }
    }
    if (may_update_early(play) && must_wait(play)) {
        players_poll(play);
        play->early_updates++;
        play->ahead = true;
        return update(play, error);
    }
    return true;
}

/// False if the display is still not ready.
static bool wait_for_display(cadre_play *play) {
    play_span(play, "wait");
    if (play->display.window) {
        cadre_sleep_until(play->next_frame_ns);
    }
    bool ready = display_is_ready(play, LONGEST_WAIT_NS) || !play->display.window;
    play_span(play, NULL);
    return ready;
}

// Time

static double chosen_frame_rate(const cadre_play *play, double otherwise) {
    uint32_t count = play->options.frame_rate_count;
    return count ? play->options.frame_rates[play->frames % count] : otherwise;
}

/// Not every display holds a program back. Where one does, it is slower than this, and sets the
/// pace.
static double frame_rate_cap(const cadre_play *play) {
    const play_display *display = &play->display;
    if (!display_is_visible(display)) {
        return MINIMISED_FPS;
    }
    double refresh_rate = display->refresh_rate > 0 ? display->refresh_rate : USUAL_REFRESH_RATE;
    return fmax(chosen_frame_rate(play, refresh_rate * 1.1), 1);
}

static uint64_t measure_frame(cadre_play *play) {
    if (!play->display.window) {
        double fps = chosen_frame_rate(play, HEADLESS_FPS);
        return cadre_virtual_frame_ns(fps, &play->virtual_remainder);
    }
    uint64_t now = cadre_time_ns();
    uint64_t elapsed = play->frames > 0 ? now - play->frame_start_ns : 0;
    play->frame_start_ns = now;
    // Counting from when this frame was due keeps the rate exact, unless it came much too late.
    uint64_t period = (uint64_t)(CADRE_NS_PER_SECOND / frame_rate_cap(play));
    bool on_time = now < play->next_frame_ns + period / 2;
    play->next_frame_ns = (on_time ? play->next_frame_ns : now) + period;
    return elapsed;
}

static uint32_t advance_clock(cadre_play *play) {
    cadre_driver *driver = play->drivers;
    while (!driver->advance) {
        driver = driver->below;
    }
    return driver->advance(driver, play, play->work.elapsed_ns, play->updates_left);
}

// The frame

static bool begin_frame(cadre_play *play, cadre_error *error) {
    if (play->clock.paused) {
        devices_forget_taps(&play->live);
    }
    players_poll(play);
    play->work.elapsed_ns = measure_frame(play);
    double seconds = fmin((double)play->work.elapsed_ns / CADRE_NS_PER_SECOND, 0.25);
    devices_pass_time(&play->live, play->clock.paused ? 0 : seconds);
    free_camera_fly(&play->free_camera, seconds);
    for (cadre_driver *driver = play->drivers; driver; driver = driver->below) {
        if (driver->begin_frame && !driver->begin_frame(driver, play, error)) {
            return false;
        }
    }
    return true;
}

static bool run_updates(cadre_play *play, uint32_t due, cadre_error *error) {
    for (uint32_t i = 0; i < due && play->updates_left > 0; i++) {
        bool done_early = play->ahead;
        play->ahead = false;
        play->updates_left--;
        play->work.updates++;
        if (!(done_early || update(play, error)) || !loop_sync(play, error)) {
            return false;
        }
    }
    return true;
}

/// Shares the slices out between this frame and the others that come before the next update.
static bool run_share_of_slices(cadre_play *play, cadre_error *error) {
    if (play->clock.last_step == 0) {
        return true;
    }
    uint64_t later_frames = cadre_clock_frames_to_spare(&play->clock);
    uint64_t share = (slices_to_run(play) + later_frames) / (later_frames + 1);
    for (; share > 0; share--) {
        if (!think(play, error)) {
            return false;
        }
    }
    return true;
}

static bool step_and_draw(cadre_play *play, bool drawable, cadre_error *error) {
    if (!begin_frame(play, error)) {
        return false;
    }
    uint32_t due = advance_clock(play);
    if (!(due > 0 ? run_updates(play, due, error) : run_share_of_slices(play, error))) {
        return false;
    }
    double dt = (double)play->clock.last_step / CADRE_CLOCK_TICK / play->clock.rate;
    return display_compose(play, (float)dt, error) && (!drawable || display_draw(play, error));
}

bool cadre_play_frame(cadre_play *play, cadre_error *error) {
    play->work = (frame_work){0};
    uint64_t began = cadre_time_ns();
    if ((play->display.swap_wanted && !renderer_swap(play, error)) ||
        !work_while_waiting(play, error)) {
        return false;
    }
    play->work.busy_ns = cadre_time_ns() - began;
    bool drawable = wait_for_display(play);

    began = cadre_time_ns();
    play_span(play, "frame");
    bool played = step_and_draw(play, drawable, error);
    play_span(play, NULL);
    play->work.busy_ns += cadre_time_ns() - began;

    overlay_record_frame(play);
    play->frames++;
    play->ended |= play->updates_left == 0;
    return played && (!play->trace.file || trace_write_frame(play, error));
}

bool cadre_play_is_over(const cadre_play *play) {
    return play->ended || (play->options.stop && *play->options.stop);
}

static bool close_trace(cadre_play *play, cadre_error *error) {
    FILE *file = play->trace.file;
    play->trace.file = NULL;
    return !file || cadre_output_close(file, play->options.trace, error);
}

bool cadre_play_finish(cadre_play *play, cadre_error *error) {
    const char *screenshot = play->options.screenshot;
    if ((screenshot && !display_screenshot(play, screenshot, error)) || !close_trace(play, error)) {
        return false;
    }
    bool thinking = cadre_world_header_of(play_world(play))->slice > 0;
    if (thinking && play->updates_left > 0 && !ANY_DRIVER(play, no_early_update)) {
        play->ahead = true;
        return update(play, error);
    }
    return true;
}

bool cadre_play_run(cadre_play *play, cadre_error *error) {
    while (!cadre_play_is_over(play)) {
        if (!cadre_play_frame(play, error)) {
            return false;
        }
    }
    return cadre_play_finish(play, error);
}

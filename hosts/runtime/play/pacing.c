#include "pacing.h"

#include <game/clock.h>
#include <os/time.h>

#include <math.h>

#define HEADLESS_FPS 30.0
#define MINIMISED_FPS 20.0
#define USUAL_REFRESH_RATE 60.0

static double chosen_frame_rate(const frame_pacing *pacing, double otherwise) {
    uint32_t count = pacing->options->frame_rate_count;
    return count ? pacing->options->frame_rates[pacing->frames % count] : otherwise;
}

static double frame_rate_cap(const frame_pacing *pacing, const play_display *display) {
    if (!display_is_visible(display)) {
        return MINIMISED_FPS;
    }
    if (pacing->options->no_vsync) {
        return chosen_frame_rate(pacing, CADRE_MAX_FPS);
    }
    // Not every display holds a program back. One that does is slower than this, and sets the pace.
    double refresh_rate = display->refresh_rate > 0 ? display->refresh_rate : USUAL_REFRESH_RATE;
    return chosen_frame_rate(pacing, refresh_rate * 1.1);
}

static uint64_t begin_real_frame(frame_pacing *pacing, const play_display *display) {
    uint64_t now = cadre_time_ns();
    uint64_t elapsed = pacing->frames > 0 ? now - pacing->frame_start_ns : 0;
    pacing->frame_start_ns = now;
    // Counting from when this frame was due keeps the rate exact, unless it came much too late.
    uint64_t period = (uint64_t)(CADRE_NS_PER_SECOND / frame_rate_cap(pacing, display));
    bool on_time = now < pacing->next_frame_ns + period / 2;
    pacing->next_frame_ns = (on_time ? pacing->next_frame_ns : now) + period;
    return elapsed;
}

uint64_t pacing_begin_frame(frame_pacing *pacing, const play_display *display) {
    uint64_t elapsed;
    if (pacing->options->headless) {
        double fps = chosen_frame_rate(pacing, HEADLESS_FPS);
        elapsed = cadre_virtual_frame_ns(fps, &pacing->virtual_remainder);
    } else {
        elapsed = begin_real_frame(pacing, display);
    }
    pacing->frames++;
    return elapsed;
}

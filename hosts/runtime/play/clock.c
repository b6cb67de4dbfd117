// The fixed clock. It never reads the time itself, so a test or a replay can supply any.
#include <game/clock.h>

#include <math.h>

cadre_clock cadre_clock_start(uint32_t rate, uint64_t tick, uint64_t max_frame_step_ns) {
    return (cadre_clock){
        .tick = tick, .rate = rate, .max_frame_step_ns = max_frame_step_ns, .scale = 1};
}

static uint64_t longest_step(const cadre_clock *clock) {
    const uint64_t hour = 3600 * CADRE_NS_PER_SECOND; // Keeps every sum far from overflow.
    uint64_t ns = clock->max_frame_step_ns < hour ? clock->max_frame_step_ns : hour;
    // 1/15 s is no whole number of nanoseconds, but must be no more than one tick at 15 Hz.
    uint64_t excess = ns * clock->rate % CADRE_CLOCK_TICK;
    return ns * clock->rate - (excess < clock->rate ? excess : 0);
}

static uint64_t step_for(cadre_clock *clock, uint64_t elapsed_ns) {
    if (clock->paused) {
        bool stepping = clock->single_steps > 0;
        clock->single_steps -= stepping;
        return stepping ? CADRE_CLOCK_TICK : 0;
    }
    clock->single_steps = 0;
    double wanted = (double)elapsed_ns * clock->rate * fmax(clock->scale, 0);
    // A frame of exactly the limit may have been rounded up to a whole nanosecond.
    uint64_t longest = longest_step(clock);
    return wanted < (double)(longest + clock->rate) ? (uint64_t)(wanted + 0.5) : longest;
}

uint32_t cadre_clock_advance(cadre_clock *clock, uint64_t elapsed_ns, uint64_t most_updates) {
    uint64_t allowed = (longest_step(clock) + CADRE_CLOCK_TICK - 1) / CADRE_CLOCK_TICK;
    allowed = allowed > 0 ? allowed : 1;
    allowed = allowed < most_updates ? allowed : most_updates;

    uint64_t reached = clock->phase + step_for(clock, elapsed_ns);
    uint64_t furthest = (allowed + 1) * CADRE_CLOCK_TICK - 1;
    reached = reached < furthest ? reached : furthest;

    clock->last_step = reached - clock->phase;
    clock->tick += reached / CADRE_CLOCK_TICK;
    clock->phase = reached % CADRE_CLOCK_TICK;
    return (uint32_t)(reached / CADRE_CLOCK_TICK);
}

float cadre_clock_blend(const cadre_clock *clock) {
    return (float)((double)clock->phase / CADRE_CLOCK_TICK);
}

uint64_t cadre_clock_ns(const cadre_clock *clock) {
    uint64_t seconds = clock->tick / clock->rate;
    uint64_t rest = clock->tick % clock->rate * CADRE_CLOCK_TICK + clock->phase;
    return seconds * CADRE_NS_PER_SECOND + (rest + clock->rate - 1) / clock->rate;
}

uint64_t cadre_clock_frames_to_spare(const cadre_clock *clock) {
    if (clock->last_step == 0) {
        return UINT64_MAX;
    }
    // Frames vary, so one that would only just fall short of the boundary is not counted on.
    uint64_t margin = clock->last_step / 4;
    uint64_t left = CADRE_CLOCK_TICK - clock->phase;
    return left > margin ? (left - margin) / clock->last_step : 0;
}

uint64_t cadre_virtual_frame_ns(double fps, double *remainder) {
    // Rounding up means that a frame which falls on a boundary is never just short of it.
    const double noise = 1e-3;
    double exact = *remainder + CADRE_NS_PER_SECOND / fps;
    double whole = fmax(ceil(exact - noise), 0);
    *remainder = exact - whole;
    return (uint64_t)whole;
}

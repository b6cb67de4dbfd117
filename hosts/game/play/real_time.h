// The machine's own time, which paces a window and labels a profile. No simulation ever sees it.
#pragma once

#include <kernel/clock.h>

#include <time.h>

static inline uint64_t real_time_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * CADRE_NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/// A signal ends it early.
static inline void sleep_until(uint64_t ns) {
    struct timespec then = {(time_t)(ns / CADRE_NS_PER_SECOND), (long)(ns % CADRE_NS_PER_SECOND)};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &then, NULL);
}

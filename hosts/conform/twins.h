// Twins: two runs of one scenario, in processes that start out alike, with one thing varied that
// must not matter. If their states part, more runs find the cause, the field and the callback.
#pragma once

#include "random_play.h"

typedef enum variation {
    VARY_STACK = 1 << 0,
    VARY_HEAP = 1 << 1,
    VARY_ADDRESSES = 1 << 2,
    VARY_STATICS = 1 << 3,
    VARY_GAPS_WITH_JUNK = 1 << 4,
    VARY_GAPS_WITH_ZEROS = 1 << 5,
    VARY_BY_LOADING = 1 << 6,
    VARY_BY_ROLLING_BACK = 1 << 7,
    VARY_JOB_ORDER = 1 << 8,
    VARY_THREADS = 1 << 9,
    VARY_SIMD = 1 << 10,
    VARY_VIEW = 1 << 11,
} variation;

#define MOST_TWIN_TICKS (20 * 60 * CADRE_DEFAULT_TICK_RATE)

typedef struct scenario {
    void (*open)(fixture *self, const conform_trial *trial, fixture_options options);
    void (*populate)(fixture *self);
    void (*tick)(fixture *self);
    uint32_t ticks;
    uint32_t interruptions; ///< How often it is loaded, rolled back or loses its statics.
    double seconds;         ///< If not 0, it ends early once it has had this much of a processor.
} scenario;

/// A busy world, for a few seconds of game time.
extern const scenario busy_scenario;

/// Fails the check if any of the variations changes the state. Call it before opening a fixture.
void twins_expect_same(const conform_trial *trial, const scenario *played, uint32_t variations);

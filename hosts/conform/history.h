// The history of a run: its hash at every tick, and its last state, by which to name a difference.
#pragma once

#include "script.h"

enum {
    HISTORY_TICKS = 40
};

typedef struct history {
    uint64_t first, last_tick;
    uint64_t hashes[HISTORY_TICKS]; ///< Of the ticks from `first` on.
    cadre_image *last;
} history;

/// Runs a tick, or whatever a check does instead.
typedef void history_step(bench *self);

/// Notes the world after each step up to the tick `until`, which is at most HISTORY_TICKS away.
history history_record(bench *self, uint64_t until, history_step *step);

/// Fails the check, with words that begin with `runs`, if they differ at a tick that both have.
/// They end at the same tick.
void history_expect_same(const history *a, const history *b, const char *runs);

/// Writes the world to bytes and loads those into another, as a save would.
void history_carry_over(const bench *from, bench *to);

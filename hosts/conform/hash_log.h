// The log of a run: its hash at every tick, and its last state, by which to name a difference.
#pragma once

#include "random_play.h"

enum {
    LOGGED_TICKS = 40
};

typedef struct hash_log {
    uint64_t first, last_tick;
    uint64_t hashes[LOGGED_TICKS]; ///< Of the ticks from `first` on.
    cadre_image *last;
} hash_log;

/// Runs a tick, or whatever a check does instead.
typedef void hash_log_step(fixture *self);

/// Notes the world after each step up to the tick `until`, which is at most LOGGED_TICKS away.
hash_log hash_log_record(fixture *self, uint64_t until, hash_log_step *step);

/// Fails the check, with words that begin with `runs`, if they differ at a tick that both have.
/// They end at the same tick.
void hash_log_expect_same(const hash_log *a, const hash_log *b, const char *runs);

// A snapshot in a history of ticks, with what it costs, so that the history can keep to a budget.
#pragma once

#include <game/world.h>

/// Bytes for the states that the server keeps for repairs, and for those of a client's guesses.
#define HISTORY_BUDGET ((uint64_t)64 << 20)

/// Zero is the empty one.
typedef struct kept_state {
    cadre_snapshot snapshot;
    uint64_t bytes; ///< Without the pages that it shares with the tick before.
} kept_state;

/// `before` is the state of the tick before, or an empty one.
bool kept_state_take(kept_state *self, const cadre_world *world, const kept_state *before,
                     cadre_error *error);

/// Empties `self`. If `heir` is empty it gets the memory, for its next snapshot.
void kept_state_release(kept_state *self, kept_state *heir);

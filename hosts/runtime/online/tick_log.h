// The inputs and hashes of the ticks that the server has run, kept as they go into messages. A
// client that is behind all of them starts again from a whole state.
#pragma once

#include "protocol.h"
#include "tick_ring.h"

#include <game/world.h>

typedef struct tick_log {
    uint64_t tick;      ///< The newest, which the world is at.
    tick_record newest; ///< That tick's record.
    tick_ring written;  ///< Of cadre_bytes: each record as its changes from the one before.
} tick_log;

/// Starts at the world's tick. Call tick_log_free even after a failure.
bool tick_log_init(tick_log *log, const cadre_world *world, cadre_error *error);
void tick_log_free(tick_log *log);

/// Adds the next tick.
bool tick_log_add(tick_log *log, const tick_record *record, cadre_error *error);

/// Whether it still has every tick after this one.
bool tick_log_reaches_back_to(const tick_log *log, uint64_t tick);

/// Appends as many ticks from `first` on as fit in a small message, and at least one if there is
/// any. Returns how many.
uint64_t tick_log_put(const tick_log *log, uint64_t first, cadre_bytes *bytes);

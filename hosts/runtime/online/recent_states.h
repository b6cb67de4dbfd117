// The server's states of the last ticks, and the compressed images that it makes of them.
#pragma once

#include "protocol.h"
#include "tick_ring.h"

#include <game/image.h>

typedef struct recent_states {
    cadre_game *game;
    uint64_t tick;       ///< The newest.
    tick_ring snapshots; ///< Of kept_state.
    cadre_bytes whole;   ///< The newest tick's image, made once for all who join in that tick.
    cadre_bytes disputed, delta; ///< The two images of the last repair.
} recent_states;

/// Starts with the world as it is. Call recent_states_free even after a failure.
bool recent_states_init(recent_states *states, cadre_game *game, cadre_error *error);
void recent_states_free(recent_states *states);

/// Call it after each tick.
bool recent_states_add(recent_states *states, cadre_error *error);

/// Whether it still has a tick, and the one before, which the client has too.
bool recent_states_can_repair(const recent_states *states, uint64_t differs_at);

// These fill in a message's images, which are valid until the next call. After a failure the world
// may be at another tick, and the match cannot go on.

bool recent_states_make_whole(recent_states *states, state_message *message, cadre_error *error);
bool recent_states_make_repair(recent_states *states, uint64_t differs_at, state_message *message,
                               cadre_error *error);

// A client's copy of the match. It starts from a state that the server sends, and follows its
// ticks.
#pragma once

#include "prediction.h"

typedef struct replica {
    cadre_play *play;
    const cadre_driver *driver;
    uint32_t rate;
    known_inputs known;
    prediction prediction;
    bool has_news; ///< Ticks have come since the guesses were last checked.

    bool joined;        ///< It has had its first state.
    bool under_way;     ///< The client's clock runs. A jump to a state stops it.
    uint64_t jump_tick; ///< Of the last state that it jumped to.
    uint64_t last_tick; ///< Of the match, or NO_LAST_TICK.
    uint64_t states_taken, repairs;
} replica;

/// Ticks are run by the drivers below `driver`. Call replica_free even after a failure.
bool replica_init(replica *self, cadre_play *play, const cadre_driver *driver, uint32_t seat,
                  cadre_error *error);
void replica_free(replica *self);

static inline bool replica_has_player(const replica *self) {
    return known_inputs_has_player(&self->known);
}

/// The last tick that it may run for now. A spectator never guesses.
static inline uint64_t replica_reach(const replica *self) {
    uint64_t window = replica_has_player(self) ? self->known.window : 0;
    return earlier(self->known.received + window, self->last_tick);
}

/// Checks that the state is of the same game, reports the desync that it repairs, if any, and goes
/// on from it.
bool replica_take_state(replica *self, const state_message *state, cadre_error *error);

/// False if they are malformed.
bool replica_take_ticks(replica *self, const ticks_message *heard);

/// Rolls back if the ticks that have come since the last call show that a guess was wrong.
bool replica_correct(replica *self, cadre_error *error);

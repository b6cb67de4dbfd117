// The inputs that a client knows: everyone's for the ticks that the server has sent, and its own
// player's intents. From those it guesses the inputs of later ticks.
#pragma once

#include "protocol.h"
#include "tick_ring.h"

typedef struct known_inputs {
    uint32_t seat;     ///< The one that is asked for, and then the one that was given.
    uint32_t window;   ///< How many ticks may be guessed.
    tick_ring records; ///< Of tick_record, from the server.
    uint64_t received; ///< The newest of those.
    tick_ring intents; ///< Of cadre_input.
    uint64_t received_intent, applied_intent; ///< As the server's last ticks_message has them.
} known_inputs;

/// Call known_inputs_free even after a failure.
bool known_inputs_init(known_inputs *known, uint32_t seat, uint32_t rate, cadre_error *error);
void known_inputs_free(known_inputs *known);

static inline bool known_inputs_has_player(const known_inputs *known) {
    return known->seat != SEAT_SPECTATOR;
}

/// Starts the records again at a state's tick, unless they already lead through it.
void known_inputs_continue_from(known_inputs *known, const state_message *state);

/// Adds the server's ticks, but none that would replace the record of tick `oldest_needed`. False
/// if they are malformed.
bool known_inputs_add_ticks(known_inputs *known, const ticks_message *heard,
                            uint64_t oldest_needed);

/// The server's inputs for a tick if they are here. If not, `guess` is filled in and returned, in
/// which the other players go on as in the tick `before`.
const cadre_input *known_inputs_for(const known_inputs *known, uint64_t tick,
                                    const cadre_input *before, cadre_input *guess);

/// Writes the oldest intents up to tick `last` that the server lacks, and returns the first's tick.
uint64_t known_inputs_put_intents(const known_inputs *known, uint64_t last, cadre_bytes *bytes);

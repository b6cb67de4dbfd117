// Turns the intents that arrive from one player, early, late or twice, into one input for each
// tick.
#pragma once

#include "protocol.h"
#include "tick_ring.h"

typedef struct intent_queue {
    uint32_t rate;
    tick_ring intents; ///< Of cadre_input.
    uint64_t received; ///< The tick of the newest intent; 0 while the player is absent.
    uint64_t applied;  ///< The intents up to this tick have had their effect.
} intent_queue;

/// Call intent_queue_free even after a failure.
bool intent_queue_init(intent_queue *queue, uint32_t rate, cadre_error *error);
void intent_queue_free(intent_queue *queue);

/// Empties it when its player leaves.
void intent_queue_clear(intent_queue *queue);

/// `tick` is the server's. False if the records are malformed.
bool intent_queue_add(intent_queue *queue, const intents_message *heard, uint64_t tick);

/// Makes the input for a tick from the one before. False if the tick's intent has not come in time.
bool intent_queue_make_input(intent_queue *queue, uint64_t tick, const cadre_input *before,
                             cadre_input *input);

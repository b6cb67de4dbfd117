// See known_inputs.h.
#include "known_inputs.h"

bool known_inputs_init(known_inputs *known, uint32_t seat, uint32_t rate, cadre_error *error) {
    *known = (known_inputs){.seat = seat, .window = prediction_window(rate)};
    return tick_ring_init(&known->records, kept_ticks(rate), sizeof(tick_record), error) &&
           tick_ring_init(&known->intents, kept_ticks(rate), sizeof(cadre_input), error);
}

void known_inputs_free(known_inputs *known) {
    tick_ring_free(&known->intents);
    tick_ring_free(&known->records);
}

void known_inputs_continue_from(known_inputs *known, const state_message *state) {
    if (tick_ring_find(&known->records, state->tick)) {
        return;
    }
    tick_ring_clear(&known->records);
    tick_record *record = tick_ring_add(&known->records, state->tick);
    cadre_copy_inputs(record->inputs, state->inputs);
    known->received = state->tick;
}

bool known_inputs_add_ticks(known_inputs *known, const ticks_message *heard,
                            uint64_t oldest_needed) {
    known->received_intent = later(known->received_intent, heard->received_intent);
    known->applied_intent = later(known->applied_intent, heard->applied_intent);
    const tick_record *base =
        heard->first_tick ? tick_ring_find(&known->records, heard->first_tick - 1) : NULL;
    if (!base) {
        return true; // They follow a lost message, and will be sent again.
    }
    tick_record record;
    tick_record_copy(&record, base);
    cadre_reader records = heard->records;
    uint64_t furthest = oldest_needed + known->records.length - 1;
    for (uint64_t tick = heard->first_tick; records.size > 0 && tick <= furthest; tick++) {
        tick_record_take(&records, &record);
        if (!records.failed && tick > known->received) {
            tick_record_copy(tick_ring_add(&known->records, tick), &record);
            known->received = tick;
        }
    }
    return !records.failed;
}

/// The first tick that is guessed also gets the intents that reached the server too late.
static void add_own_intents(const known_inputs *known, uint64_t tick, cadre_input *input) {
    uint64_t recent = tick - earlier(tick, known->window);
    bool is_first_guess = tick == known->received + 1;
    uint64_t first = is_first_guess ? later(known->applied_intent + 1, recent) : tick;
    for (uint64_t meant = earlier(first, tick); meant <= tick; meant++) {
        const cadre_input *intent = tick_ring_find(&known->intents, meant);
        if (intent) {
            fold_intent(input, intent);
        }
    }
}

const cadre_input *known_inputs_for(const known_inputs *known, uint64_t tick,
                                    const cadre_input *before, cadre_input *guess) {
    if (tick <= known->received) {
        return ((const tick_record *)tick_ring_place(&known->records, tick))->inputs;
    }
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        repeat_input(&guess[player], &before[player]);
    }
    if (known_inputs_has_player(known)) {
        add_own_intents(known, tick, &guess[known->seat]);
    }
    return guess;
}

uint64_t known_inputs_put_intents(const known_inputs *known, uint64_t last, cadre_bytes *bytes) {
    uint64_t first = last + 1;
    while (first - 1 > known->received_intent && tick_ring_find(&known->intents, first - 1)) {
        first--;
    }
    const cadre_input *before = &(const cadre_input){0};
    for (uint64_t tick = first; tick <= last; tick++) {
        const cadre_input *intent = tick_ring_place(&known->intents, tick);
        size_t size = bytes->size;
        cadre_put_input(bytes, before, intent);
        if (bytes->size > RECORDS_ROOM) {
            bytes->size = size;
            break;
        }
        before = intent;
    }
    return first;
}

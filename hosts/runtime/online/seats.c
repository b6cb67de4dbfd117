// Turns the intents that arrive from a player, early, late or twice, into one input for each tick.
#include "server_private.h"

void seat_take(seat *place) {
    history_clear(&place->intents);
    *place = (seat){.taken = true, .intents = place->intents};
}

bool seat_hear(seat *place, const intents_message *heard, uint64_t tick, uint32_t rate) {
    uint64_t furthest = tick + prediction_window(rate); // No honest client is past it.
    cadre_reader records = heard->records;
    cadre_input intent = {0};
    for (uint64_t meant = heard->first_tick; records.size > 0 && meant <= furthest; meant++) {
        cadre_take_input(&records, &intent);
        if (!records.failed && meant > place->received) {
            *(cadre_input *)history_add(&place->intents, meant) = intent;
            place->received = meant;
        }
    }
    return !records.failed;
}

static void apply_due_intents(seat *place, uint64_t tick, uint64_t stale_before,
                              cadre_input *input) {
    uint64_t due = earlier(place->received, tick);
    for (uint64_t meant = later(place->applied + 1, stale_before); meant <= due; meant++) {
        const cadre_input *intent = history_find(&place->intents, meant);
        if (intent && !fold_intent(input, intent)) {
            return; // Its commands wait for the next tick.
        }
        place->applied = meant;
    }
}

bool seat_make_input(seat *place, uint64_t tick, uint32_t rate, const cadre_input *before,
                     cadre_input *input) {
    uint64_t stale_before = tick - earlier(tick, (uint64_t)ABSENCE_SECONDS * rate);
    if (!place->taken || place->received == 0 || place->received < stale_before) {
        *input = (cadre_input){0};
        return true;
    }
    repeat_input(input, before);
    apply_due_intents(place, tick, stale_before, input);
    return place->received >= tick;
}

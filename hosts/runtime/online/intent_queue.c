// See intent_queue.h.
#include "intent_queue.h"

bool intent_queue_init(intent_queue *queue, uint32_t rate, cadre_error *error) {
    *queue = (intent_queue){.rate = rate};
    return tick_ring_init(&queue->intents, kept_ticks(rate), sizeof(cadre_input), error);
}

void intent_queue_free(intent_queue *queue) {
    tick_ring_free(&queue->intents);
}

void intent_queue_clear(intent_queue *queue) {
    tick_ring_clear(&queue->intents);
    queue->received = queue->applied = 0;
}

bool intent_queue_add(intent_queue *queue, const intents_message *heard, uint64_t tick) {
    uint64_t furthest = tick + prediction_window(queue->rate); // No honest client is past it.
    cadre_reader records = heard->records;
    cadre_input intent = {0};
    for (uint64_t meant = heard->first_tick; records.size > 0 && meant <= furthest; meant++) {
        cadre_take_input(&records, &intent);
        if (!records.failed && meant > queue->received) {
            *(cadre_input *)tick_ring_add(&queue->intents, meant) = intent;
            queue->received = meant;
        }
    }
    return !records.failed;
}

static void apply_due_intents(intent_queue *queue, uint64_t tick, uint64_t stale_before,
                              cadre_input *input) {
    uint64_t due = earlier(queue->received, tick);
    for (uint64_t meant = later(queue->applied + 1, stale_before); meant <= due; meant++) {
        const cadre_input *intent = tick_ring_find(&queue->intents, meant);
        if (intent && !fold_intent(input, intent)) {
            return; // Its commands wait for the next tick.
        }
        queue->applied = meant;
    }
}

bool intent_queue_make_input(intent_queue *queue, uint64_t tick, const cadre_input *before,
                             cadre_input *input) {
    uint64_t stale_before = tick - earlier(tick, (uint64_t)ABSENCE_SECONDS * queue->rate);
    if (queue->received == 0 || queue->received < stale_before) {
        *input = (cadre_input){0};
        return true;
    }
    repeat_input(input, before);
    apply_due_intents(queue, tick, stale_before, input);
    return queue->received >= tick;
}

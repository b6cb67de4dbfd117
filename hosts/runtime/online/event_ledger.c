// See event_ledger.h.
#include "event_ledger.h"

#include <cadre/math.h>

/// Metres. An entity that was spawned on a guess may come back with another id.
#define SAME_PLACE 1.0f

/// 0 for the very same event, more for one that has moved, and UINT64_MAX for another.
static uint64_t unlikeness(const event_ledger *ledger, const played_event *played,
                           const cadre_event *event) {
    uint64_t moved =
        played->tick > ledger->tick ? played->tick - ledger->tick : ledger->tick - played->tick;
    uint64_t tolerance = ledger->tolerance + ledger->extra_tolerance;
    if (!played->undone || played->name.hash != event->name.hash || moved > tolerance) {
        return UINT64_MAX;
    }
    if (cadre_entity_equal(played->source, event->source)) {
        return moved;
    }
    bool is_snap = event->name.hash == 0;
    bool near = cadre_length(cadre_sub(played->position, event->position)) < SAME_PLACE;
    return near && !is_snap ? tolerance + 1 + moved : UINT64_MAX;
}

static played_event *find_undone(event_ledger *ledger, const cadre_event *event) {
    played_event *likest = NULL;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; ledger->undone_count && i < ledger->count && least > 0; i++) {
        played_event *played = &ledger->events[(ledger->cursor + i) % ledger->count];
        uint64_t measured = unlikeness(ledger, played, event);
        if (measured < least) {
            least = measured;
            likest = played;
        }
    }
    return likest;
}

static bool is_new(void *self, const cadre_event *event) {
    event_ledger *ledger = self;
    played_event entry = {ledger->tick, event->name, event->source, event->position, false};
    played_event *played = find_undone(ledger, event);
    if (played) {
        *played = entry;
        ledger->undone_count--;
        ledger->cursor = (uint32_t)(played - ledger->events) + 1;
    } else if (cadre_reserve(ledger->host, &ledger->events, &ledger->capacity,
                             (uint64_t)ledger->count + 1, sizeof entry)) {
        ledger->events[ledger->count++] = entry;
    }
    return !played;
}

void ledger_sift(event_ledger *ledger, cadre_world *world) {
    ledger->tick = cadre_world_header_of(world)->tick;
    cadre_world_sift_events(world, is_new, ledger);
}

void ledger_undo_after(event_ledger *ledger, uint64_t tick) {
    for (uint32_t i = 0; i < ledger->count; i++) {
        played_event *played = &ledger->events[i];
        if (played->tick > tick && !played->undone) {
            played->undone = true;
            ledger->undone_count++;
        }
    }
}

void ledger_settle(event_ledger *ledger, uint64_t tick) {
    uint32_t kept = 0;
    ledger->undone_count = 0;
    for (uint32_t i = 0; i < ledger->count; i++) {
        const played_event *played = &ledger->events[i];
        if (played->tick + (played->undone ? ledger->tolerance : 0) > tick) {
            ledger->undone_count += played->undone;
            ledger->events[kept++] = *played;
        }
    }
    ledger->count = kept;
}

void ledger_free(event_ledger *ledger) {
    cadre_free(ledger->host, ledger->events);
}

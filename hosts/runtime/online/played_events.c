// See played_events.h.
#include "played_events.h"

#include <cadre/math.h>

/// Metres. An entity that was spawned on a guess may come back with another id.
#define SAME_PLACE 1.0f

/// 0 for the very same event, more for one that has moved, and UINT64_MAX for another.
static uint64_t unlikeness(const played_events *self, const played_event *played,
                           const cadre_event *event) {
    uint64_t moved =
        played->tick > self->tick ? played->tick - self->tick : self->tick - played->tick;
    uint64_t tolerance = self->tolerance + self->extra_tolerance;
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

static played_event *find_undone(played_events *self, const cadre_event *event) {
    played_event *likest = NULL;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; self->undone_count && i < self->count && least > 0; i++) {
        played_event *played = &self->events[(self->cursor + i) % self->count];
        uint64_t measured = unlikeness(self, played, event);
        if (measured < least) {
            least = measured;
            likest = played;
        }
    }
    return likest;
}

static bool is_new(void *user, const cadre_event *event) {
    played_events *self = user;
    played_event entry = {self->tick, event->name, event->source, event->position, false};
    played_event *played = find_undone(self, event);
    if (played) {
        *played = entry;
        self->undone_count--;
        self->cursor = (uint32_t)(played - self->events) + 1;
    } else if (cadre_reserve(self->host, &self->events, &self->capacity, (uint64_t)self->count + 1,
                             sizeof entry)) {
        self->events[self->count++] = entry;
    }
    return !played;
}

void played_events_sift(played_events *self, cadre_world *world) {
    self->tick = cadre_world_header_of(world)->tick;
    cadre_world_sift_events(world, is_new, self);
}

void played_events_undo_after(played_events *self, uint64_t tick) {
    for (uint32_t i = 0; i < self->count; i++) {
        played_event *played = &self->events[i];
        if (played->tick > tick && !played->undone) {
            played->undone = true;
            self->undone_count++;
        }
    }
}

void played_events_settle(played_events *self, uint64_t tick) {
    uint32_t kept = 0;
    self->undone_count = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        const played_event *played = &self->events[i];
        if (played->tick + (played->undone ? self->tolerance : 0) > tick) {
            self->undone_count += played->undone;
            self->events[kept++] = *played;
        }
    }
    self->count = kept;
}

void played_events_free(played_events *self) {
    if (self->events) {
        cadre_free(self->host, self->events);
    }
}

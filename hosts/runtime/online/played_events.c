// See played_events.h.
#include "played_events.h"

#include <cadre/math.h>

#define NO_SPAWN_TICK UINT64_MAX

// In metres.
#define SAME_PLACE 0.001f
#define NEARBY 1.0f
#define LONGEST_CORRECTION 8.0f

/// How sure it is that an event is one that was played. Surer pairs are made first, so that no
/// event takes the place of one that has come about unchanged.
typedef enum likeness {
    CERTAIN,
    LIKELY,
    POSSIBLE,
    UNLIKE,
} likeness;

static float distance_between(const played_event *a, const played_event *b) {
    return cadre_length(cadre_sub(a->position, b->position));
}

static uint64_t ticks_between(const played_event *a, const played_event *b) {
    return a->tick > b->tick ? a->tick - b->tick : b->tick - a->tick;
}

static bool have_one_source(const played_event *a, const played_event *b) {
    bool is_either_gone = a->spawn_tick == NO_SPAWN_TICK || b->spawn_tick == NO_SPAWN_TICK;
    return cadre_entity_equal(a->source, b->source) &&
           (is_either_gone || a->spawn_tick == b->spawn_tick);
}

static likeness compare_by_source(const played_event *played, const played_event *fresh) {
    if (!have_one_source(played, fresh)) {
        return UNLIKE;
    }
    bool follows_source = played->at_source && fresh->at_source;
    float distance = follows_source ? 0 : distance_between(played, fresh);
    if (played->tick == fresh->tick && distance < SAME_PLACE) {
        return CERTAIN;
    }
    return distance < LONGEST_CORRECTION ? LIKELY : UNLIKE;
}

static likeness compare_by_place(const played_event *played, const played_event *fresh) {
    float distance = distance_between(played, fresh);
    if (distance < NEARBY) {
        return played->tick == fresh->tick && distance < SAME_PLACE ? CERTAIN : LIKELY;
    }
    bool same_times = played->tick == fresh->tick && played->spawn_tick == fresh->spawn_tick;
    bool related = same_times || have_one_source(played, fresh);
    return related && distance < LONGEST_CORRECTION ? POSSIBLE : UNLIKE;
}

static likeness compare(const played_events *self, const played_event *played,
                        const played_event *fresh) {
    if (!played->undone || played->name.hash != fresh->name.hash ||
        ticks_between(played, fresh) > self->tolerance + self->extra_tolerance) {
        return UNLIKE;
    }
    bool is_snap = fresh->name.hash == 0; // It matters only to the Representation of that id.
    return played->has_final_id || is_snap ? compare_by_source(played, fresh)
                                           : compare_by_place(played, fresh);
}

/// The nearest in time, and then in space. Null if there is none.
static played_event *find_undone(played_events *self, const played_event *fresh, likeness wanted) {
    played_event *nearest = NULL;
    float least = INFINITY;
    for (uint32_t i = 0; i < self->played.count; i++) {
        played_event *played = &self->played.items[(self->cursor + i) % self->played.count];
        if (compare(self, played, fresh) != wanted) {
            continue;
        }
        if (wanted == CERTAIN) {
            return played;
        }
        float gap = (float)ticks_between(played, fresh) * LONGEST_CORRECTION +
                    distance_between(played, fresh);
        if (gap < least) {
            least = gap;
            nearest = played;
        }
    }
    return nearest;
}

static void strike_off(played_events *self, likeness wanted) {
    for (uint32_t i = 0; i < self->fresh.count && self->undone_count > 0; i++) {
        played_event *fresh = &self->fresh.items[i];
        played_event *played = fresh->is_repeat ? NULL : find_undone(self, fresh, wanted);
        if (played) {
            fresh->is_repeat = true;
            *played = *fresh;
            self->undone_count--;
            self->cursor = (uint32_t)(played - self->played.items) + 1;
        }
    }
}

typedef struct sifting {
    played_events *events;
    cadre_world *world;
    uint32_t asked;
    bool out_of_memory; ///< The rest of the events are played, and not remembered.
} sifting;

static void note_fresh(void *user, const cadre_event *event) {
    sifting *self = user;
    played_event fresh = {cadre_world_header_of(self->world)->tick, event->name, event->source,
                          event->position, .spawn_tick = NO_SPAWN_TICK};
    cadre_batch source;
    if (cadre_look_up(cadre_world_editor(self->world), event->source, &source)) {
        fresh.spawn_tick = source.identities->spawn_tick;
        fresh.at_source = cadre_length(cadre_sub(*source.positions, event->position)) < SAME_PLACE;
        fresh.has_final_id = fresh.spawn_tick <= self->events->settled_tick;
    }
    if (!self->out_of_memory) {
        self->out_of_memory = !CADRE_APPEND(self->events->host, self->events->fresh, fresh);
    }
}

static bool is_new(void *user, const cadre_event *event) {
    (void)event;
    sifting *self = user;
    played_events *events = self->events;
    if (self->asked == events->fresh.count) {
        return true;
    }
    const played_event *fresh = &events->fresh.items[self->asked++];
    if (!fresh->is_repeat) {
        (void)CADRE_APPEND(events->host, events->played, *fresh);
    }
    return !fresh->is_repeat;
}

void played_events_sift(played_events *self, cadre_world *world) {
    sifting progress = {.events = self, .world = world};
    self->fresh.count = 0;
    cadre_world_peek_events(world, note_fresh, &progress);
    strike_off(self, CERTAIN);
    strike_off(self, LIKELY);
    strike_off(self, POSSIBLE);
    cadre_world_sift_events(world, is_new, &progress);
}

void played_events_undo_after(played_events *self, uint64_t tick) {
    for (uint32_t i = 0; i < self->played.count; i++) {
        played_event *played = &self->played.items[i];
        if (played->tick > tick && !played->undone) {
            played->undone = true;
            self->undone_count++;
        }
    }
}

void played_events_settle(played_events *self, uint64_t tick) {
    uint32_t kept = 0;
    self->undone_count = 0;
    for (uint32_t i = 0; i < self->played.count; i++) {
        const played_event *played = &self->played.items[i];
        if (played->tick + (played->undone ? self->tolerance : 0) > tick) {
            self->undone_count += played->undone;
            self->played.items[kept++] = *played;
        }
    }
    self->played.count = kept;
    self->settled_tick = tick;
}

void played_events_free(played_events *self) {
    if (self->host) {
        cadre_free(self->host, self->played.items);
        cadre_free(self->host, self->fresh.items);
    }
}

// One item for each of the last ticks. A new tick takes the place of the oldest.
#pragma once

#include <cadre/error.h>

typedef struct tick_ring {
    uint8_t *items;
    uint64_t *ticks; ///< Each item's tick plus one, so that zero is an empty place.
    size_t item_size;
    uint32_t length;
} tick_ring;

/// The items start as zero. Call tick_ring_free even after a failure.
bool tick_ring_init(tick_ring *ring, uint32_t length, size_t item_size, cadre_error *error);
void tick_ring_free(tick_ring *ring);

/// Forgets every tick, and leaves the items as they are.
void tick_ring_clear(tick_ring *ring);

/// The place of a tick's item, whatever is in it.
static inline void *tick_ring_place(const tick_ring *ring, uint64_t tick) {
    return ring->items + tick % ring->length * ring->item_size;
}

/// Null if the tick was never added, or has been replaced.
static inline void *tick_ring_find(const tick_ring *ring, uint64_t tick) {
    bool found = ring->length && ring->ticks[tick % ring->length] == tick + 1;
    return found ? tick_ring_place(ring, tick) : NULL;
}

/// The item still holds what the replaced tick left in it, so its memory can be used again.
static inline void *tick_ring_add(tick_ring *ring, uint64_t tick) {
    ring->ticks[tick % ring->length] = tick + 1;
    return tick_ring_place(ring, tick);
}

static inline uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

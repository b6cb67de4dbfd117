// What either end remembers of the last seconds: a ring with one item for each tick.
#pragma once

#include <cadre/error.h>

/// How long inputs are kept. A server keeps its ticks' for longer, and a client that is behind all
/// of them starts again from a whole state.
#define HISTORY_SECONDS 16

typedef struct history {
    uint8_t *items;
    uint64_t *ticks; ///< Each item's, plus one.
    size_t item_size;
    uint32_t length;
} history;

/// The items start as zero. Call history_free even after a failure.
bool history_init(history *ring, uint32_t length, size_t item_size, cadre_error *error);
void history_free(history *ring);

/// Forgets every tick, and leaves the items as they are.
void history_clear(history *ring);

/// The place of a tick's item, whatever is in it.
static inline void *history_place(const history *ring, uint64_t tick) {
    return ring->items + tick % ring->length * ring->item_size;
}

/// Null if it was never added, or has made way for another.
static inline void *history_find(const history *ring, uint64_t tick) {
    bool found = ring->length && ring->ticks[tick % ring->length] == tick + 1;
    return found ? history_place(ring, tick) : NULL;
}

/// The item is left as the tick that had its place left it.
static inline void *history_add(history *ring, uint64_t tick) {
    ring->ticks[tick % ring->length] = tick + 1;
    return history_place(ring, tick);
}

/// How many ticks a client may run past the last that it has from the server: a second's.
static inline uint32_t prediction_window(uint32_t rate) {
    const uint32_t shortest = 4;
    return rate > shortest ? rate : shortest;
}

static inline uint32_t history_length(uint32_t rate) {
    return HISTORY_SECONDS * prediction_window(rate);
}

static inline uint64_t earlier(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

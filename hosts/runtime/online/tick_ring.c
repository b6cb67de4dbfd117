// See tick_ring.h.
#include "tick_ring.h"

#include <stdlib.h>
#include <string.h>

bool tick_ring_init(tick_ring *ring, uint32_t length, size_t item_size, cadre_error *error) {
    *ring =
        (tick_ring){calloc(length, item_size), calloc(length, sizeof *ring->ticks), item_size, 0};
    ring->length = ring->items && ring->ticks ? length : 0;
    return ring->length || cadre_fail(error, "out of memory");
}

void tick_ring_free(tick_ring *ring) {
    free(ring->items);
    free(ring->ticks);
    *ring = (tick_ring){0};
}

void tick_ring_clear(tick_ring *ring) {
    memset(ring->ticks, 0, ring->length * sizeof *ring->ticks);
}

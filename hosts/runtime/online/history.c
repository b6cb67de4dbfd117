// See history.h.
#include "history.h"

#include <stdlib.h>
#include <string.h>

bool history_init(history *ring, uint32_t length, size_t item_size, cadre_error *error) {
    *ring = (history){calloc(length, item_size), calloc(length, sizeof *ring->ticks), item_size, 0};
    ring->length = ring->items && ring->ticks ? length : 0;
    return ring->length || cadre_fail(error, "out of memory");
}

void history_free(history *ring) {
    free(ring->items);
    free(ring->ticks);
    *ring = (history){0};
}

void history_clear(history *ring) {
    memset(ring->ticks, 0, ring->length * sizeof *ring->ticks);
}

// Memory that is freed all at once: the kernel's copies of what plugins declare.
#pragma once

#include <cadre/host.h>

typedef struct arena {
    const cadre_host *host;
    void *last_block;
    size_t used, capacity; // Of the last block.
    bool exhausted;        // Stays set, so that a run of allocations is checked once.
} arena;

/// Zeroed, and aligned for any field. Null if there is no memory.
void *arena_allocate(arena *memory, size_t size);

/// Null stays null.
const char *arena_copy_text(arena *memory, const char *text);

void arena_free(arena *memory);

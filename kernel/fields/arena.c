#include "arena.h"

// Each block begins with a pointer to the one before it.
enum {
    ALIGNMENT = 16,
    BLOCK_SIZE = 16384
};

void *arena_allocate(arena *memory, size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!memory->last_block || size > memory->capacity - memory->used) {
        size_t capacity = ALIGNMENT + (size > BLOCK_SIZE ? size : BLOCK_SIZE);
        void **block = cadre_allocate(memory->host, 1, capacity);
        if (!block) {
            memory->exhausted = true;
            return NULL;
        }
        *block = memory->last_block;
        memory->last_block = block;
        memory->used = ALIGNMENT;
        memory->capacity = capacity;
    }
    memory->used += size;
    return (char *)memory->last_block + memory->used - size;
}

const char *arena_copy_text(arena *memory, const char *text) {
    char *copy = text ? arena_allocate(memory, strlen(text) + 1) : NULL;
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

void arena_free(arena *memory) {
    while (memory->last_block) {
        void **block = memory->last_block;
        memory->last_block = *block;
        cadre_free(memory->host, block);
    }
    memory->exhausted = false;
}

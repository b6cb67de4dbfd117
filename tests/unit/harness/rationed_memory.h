// An allocator that counts, and can refuse one request. For tests on one thread.
#pragma once

#include <kernel/registry.h>

#include <malloc.h>
#include <stdlib.h>

typedef struct test_memory {
    uint32_t requests;
    uint32_t refuse; ///< Which request fails, counting from 1; 0 for none.
    int64_t blocks;  ///< Not yet freed.
} test_memory;

static inline void *rationed_reallocate(void *user, const char *plugin, void *block,
                                        uint64_t size) {
    (void)plugin;
    test_memory *memory = user;
    void *moved = NULL;
    if (size && (++memory->requests == memory->refuse || posix_memalign(&moved, 64, size) != 0)) {
        return NULL;
    }
    if (block && moved) {
        size_t old_size = malloc_usable_size(block);
        memcpy(moved, block, old_size < size ? old_size : size);
    }
    memory->blocks += (moved != NULL) - (block != NULL);
    free(block);
    return moved;
}

static inline cadre_registry_options rationed(test_memory *memory) {
    return (cadre_registry_options){
        .threads = 1, .user = memory, .reallocate = rationed_reallocate};
}

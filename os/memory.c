#include <os/memory.h>

#include <malloc.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE (UINT64_C(2) << 20)
#define RELEASED_PIECE (UINT64_C(64) << 10) ///< Whole pages, on any processor.

/// Large blocks are swept every tick, and on small pages much of that time goes to the TLB.
static void *allocate(uint64_t size) {
    bool large = size >= 2 * HUGE_PAGE;
    void *block = NULL;
    if (posix_memalign(&block, large ? HUGE_PAGE : 64, size) != 0) {
        return NULL;
    }
    if (large) {
        (void)madvise(block, size - size % HUGE_PAGE, MADV_HUGEPAGE);
    }
    return block;
}

/// The C library would keep the pages of every array that was outgrown.
static void release(void *block, size_t size) {
    if (size >= 4 * RELEASED_PIECE) {
        char *first = (char *)block + RELEASED_PIECE - (uintptr_t)block % RELEASED_PIECE;
        (void)madvise(first, (size / RELEASED_PIECE - 2) * RELEASED_PIECE, MADV_DONTNEED);
    }
    free(block);
}

void *cadre_memory_reallocate(void *block, uint64_t size) {
    void *moved = size ? allocate(size) : NULL;
    if (size && !moved) {
        return NULL;
    }
    size_t old_size = block ? malloc_usable_size(block) : 0;
    if (moved && block) {
        memcpy(moved, block, old_size < size ? old_size : size);
    }
    release(block, old_size);
    return moved;
}

// Stands in for malloc and its kin in the library under test.
#include "malloc_watch.h"

#include <os/library_memory.h>
#include <os/lock.h>

#include <search.h>
#include <stdlib.h>

/// A larger block may count on the system to hand out only the pages that it touches.
#define MOST_JUNK (1u << 20)

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

typedef struct block_record {
    void *block;
    size_t size;
    conform_place place;
} block_record;

static struct {
    uint8_t junk;
    bool remembers;
    void *tree; ///< For tsearch.
    size_t blocks, bytes;
    cadre_lock lock;
    void *(*new_object)(size_t size), *(*new_array)(size_t size);
} watch;

/// The tree's own memory is freed through here too.
static _Thread_local bool is_inside;

static int compare_records(const void *a, const void *b) {
    uintptr_t first = (uintptr_t)((const block_record *)a)->block;
    uintptr_t second = (uintptr_t)((const block_record *)b)->block;
    return (first > second) - (first < second);
}

static void *remember(void *block, size_t size) {
    if (!block || !watch.remembers) {
        return block;
    }
    block_record *record = conform_allocate(1, sizeof *record);
    *record = (block_record){block, size, conform_here()};
    cadre_lock_take(&watch.lock);
    block_record **stored = tsearch(record, &watch.tree, compare_records);
    if (stored && *stored == record) {
        watch.blocks++;
        watch.bytes += size;
    }
    cadre_lock_release(&watch.lock);
    return block;
}

static void forget(void *block) {
    if (!block || !watch.remembers || is_inside) {
        return;
    }
    is_inside = true;
    cadre_lock_take(&watch.lock);
    block_record **found = tfind(&(block_record){.block = block}, &watch.tree, compare_records);
    if (found) {
        block_record *record = *found;
        tdelete(record, &watch.tree, compare_records);
        watch.blocks--;
        watch.bytes -= record->size;
        free(record);
    }
    cadre_lock_release(&watch.lock);
    is_inside = false;
}

static void *hand_out(void *block, size_t size) {
    if (block) {
        memset(block, watch.junk, size < MOST_JUNK ? size : MOST_JUNK);
    }
    return remember(block, size);
}

static void *watched_malloc(size_t size) {
    return hand_out(malloc(size), size);
}

static void *watched_calloc(size_t count, size_t size) {
    return remember(calloc(count, size), count * size);
}

static void *watched_aligned_alloc(size_t alignment, size_t size) {
    return hand_out(aligned_alloc(alignment, size), size);
}

static int watched_posix_memalign(void **block, size_t alignment, size_t size) {
    int cause = posix_memalign(block, alignment, size);
    hand_out(cause ? NULL : *block, size);
    return cause;
}

static char *watched_strdup(const char *text) {
    return remember(strdup(text), strlen(text) + 1);
}

static void *others_realloc(void *block, size_t size) {
    forget(block);
    return realloc(block, size);
}

static void *watched_realloc(void *block, size_t size) {
    return block ? remember(others_realloc(block, size), size) : watched_malloc(size);
}

static void watched_free(void *block) {
    forget(block);
    free(block);
}

static void *watched_new(size_t size) {
    return hand_out(watch.new_object(size), size);
}

static void *watched_new_array(size_t size) {
    return hand_out(watch.new_array(size), size);
}

#define REDIRECT(library, name, stand_in)                                                          \
    cadre_library_redirect(library, name, (cadre_any_function *)(stand_in))

static void watch_new(const cadre_shared_object *library, const char *name,
                      void *(*stand_in)(size_t), void *(**real)(size_t)) {
    // AddressSanitizer's `delete` does not go through `free`, where it would be seen.
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
    library = NULL;
#endif
    void *(*earlier)(size_t) =
        library ? (void *(*)(size_t))REDIRECT(library, name, stand_in) : NULL;
    if (earlier && earlier != stand_in) {
        *real = earlier;
    }
}

void malloc_watch_install(const cadre_shared_object *library, uint8_t junk) {
    watch.junk = junk;
    if (watch.remembers) {
        REDIRECT(NULL, "free", watched_free);
        REDIRECT(NULL, "realloc", others_realloc);
    }
    REDIRECT(library, "malloc", watched_malloc);
    REDIRECT(library, "calloc", watched_calloc);
    REDIRECT(library, "realloc", watched_realloc);
    REDIRECT(library, "aligned_alloc", watched_aligned_alloc);
    REDIRECT(library, "posix_memalign", watched_posix_memalign);
    REDIRECT(library, "strdup", watched_strdup);
    watch_new(library, "_Znwm", watched_new, &watch.new_object);
    watch_new(library, "_Znam", watched_new_array, &watch.new_array);
}

void malloc_watch_remember(void) {
    watch.remembers = true;
}

void malloc_watch_expect_no_leak(void) {
    if (watch.blocks) {
        conform_blame("", &(*(block_record **)watch.tree)->place);
        conform_fail_with("Free it in `close` at the latest. Scratch memory can stay in the "
                          "plugin's context, to be used again.",
                          "once it is closed, it leaves %zu bytes from malloc or `new` unfreed, in "
                          "%zu block%s",
                          watch.bytes, watch.blocks, watch.blocks == 1 ? "" : "s");
    }
}

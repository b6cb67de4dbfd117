// Arrays that grow and never shrink, so that a steady frame allocates nothing. Running out of
// memory is remembered, and reported once at the end of the sync or frame.
#pragma once

#include <cadre/host.h>

typedef struct memory_source {
    const cadre_host *host;
    bool exhausted;
} memory_source;

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        uint32_t count, capacity;                                                                  \
    }

/// Makes room for `total` elements. False if there is no memory.
#define ARRAY_RESERVE(memory, array, total)                                                        \
    array_reserve(memory, &(array)->items, &(array)->capacity, total, sizeof *(array)->items)

/// Appends `more` elements, which are not zeroed, and returns the first; null if there is no
/// memory.
#define ARRAY_EXTEND(memory, array, more)                                                          \
    array_extend(memory, &(array)->items, &(array)->count, &(array)->capacity, more,               \
                 sizeof *(array)->items)

/// Appends a value, unless there is no memory.
#define ARRAY_PUSH(memory, array, ...)                                                             \
    (ARRAY_RESERVE(memory, array, (uint64_t)(array)->count + 1) &&                                 \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

#define ARRAY_FREE(memory, array)                                                                  \
    (cadre_free((memory)->host, (array)->items), memset(array, 0, sizeof *(array)))

typedef ARRAY(uint32_t) index_array;

static inline bool array_reserve(memory_source *memory, void *items, uint32_t *capacity,
                                 uint64_t total, uint32_t element_size) {
    // Even an empty reservation gets a block, so that only a failure gives a null pointer.
    bool reserved = cadre_reserve(memory->host, items, capacity, total ? total : 1, element_size);
    if (!reserved) {
        memory->exhausted = true;
    }
    return reserved;
}

static inline void *array_extend(memory_source *memory, void *items, uint32_t *count,
                                 uint32_t *capacity, uint64_t more, uint32_t element_size) {
    if (!array_reserve(memory, items, capacity, *count + more, element_size)) {
        return NULL;
    }
    char *first;
    memcpy(&first, items, sizeof first);
    first += (size_t)*count * element_size;
    *count += (uint32_t)more;
    return first;
}

/// Zeroed.
static inline void *memory_allocate(memory_source *memory, uint64_t count, uint64_t element_size) {
    void *block = cadre_allocate(memory->host, count, element_size);
    memory->exhausted |= !block;
    return block;
}

// What the host lends to a plugin, from `open` until `close`.
#pragma once

#include <cadre/error.h>
#include <cadre/field.h>

#include <string.h>

typedef enum cadre_severity {
    CADRE_LOG_NOTE,
    CADRE_LOG_WARNING,
} cadre_severity;

typedef enum cadre_simd {
    CADRE_SIMD_SCALAR,
    CADRE_SIMD_AVX2, ///< Without FMA, which would change results.
} cadre_simd;

/// One of the calls that `run_jobs` makes. `worker` is below `thread_count`, for scratch memory.
typedef void cadre_job(void *data, uint32_t index, uint32_t worker);

typedef struct cadre_host cadre_host;
struct cadre_host {
    uint32_t size;
    uint32_t simd; ///< The best cadre_simd that the processor has and the user allows.
    uint32_t thread_count;

    /// As realloc, with 64-byte alignment; size 0 frees. On failure it returns null and leaves the
    /// block alone. [any thread]
    void *(*reallocate)(const cadre_host *host, void *block, uint64_t size);

    /// One line, without a newline. [any thread]
    void (*log)(const cadre_host *host, uint32_t severity, const char *text);

    /// Remembers a name's text, so that saves and messages can spell it. [the tick's thread]
    cadre_name (*intern)(const cadre_host *host, const char *text);

    /// The text of an interned name, valid until `close`; null for any other. [any thread]
    const char *(*spell)(const cadre_host *host, cadre_name name);

    /// Calls `job` with every index below `count` on the job pool, and waits for them all. Called
    /// from a job, it runs them on that thread. [any thread]
    void (*run_jobs)(const cadre_host *host, cadre_job *job, void *data, uint32_t count);

    /// Copies the fields that two layouts share by name, and returns how many. [any thread]
    uint32_t (*convert)(const cadre_layout *from, const void *source, const cadre_layout *to,
                        void *target);

    void (*profile)(const cadre_host *host, const char *span); ///< See cadre_span.

    /// Reports long work, such as a bake; `done` runs from 0 to 1. False if the user has asked to
    /// stop: give up, and fail. [the tick's thread]
    bool (*progress)(const cadre_host *host, const char *work, float done);
};

/// Opens a span on the profile's timeline, or with null closes the last. [the tick's thread]
static inline void cadre_span(const cadre_host *host, const char *span) {
    host->profile(host, span);
}

/// Zeroed memory for an array; null if there is none.
static inline void *cadre_allocate(const cadre_host *host, uint64_t count, uint64_t element_size) {
    if (element_size && count > (uint64_t)PTRDIFF_MAX / element_size) {
        return NULL;
    }
    uint64_t size = count * element_size;
    void *block = host->reallocate(host, NULL, size ? size : 1);
    return block ? memset(block, 0, (size_t)size) : NULL;
}

static inline void cadre_free(const cadre_host *host, const void *block) {
    if (block) {
        host->reallocate(host, (void *)block, 0);
    }
}

/// The type of an array that grows.
#define CADRE_ARRAY(type)                                                                          \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

/// As cadre_reserve, for a CADRE_ARRAY.
#define CADRE_RESERVE(host, array, needed)                                                         \
    cadre_reserve(host, &(array).items, &(array).capacity, needed, sizeof *(array).items)

/// Adds an item to a CADRE_ARRAY; false if there is no memory.
#define CADRE_APPEND(host, array, ...)                                                             \
    (CADRE_RESERVE(host, array, (uint64_t)(array).count + 1) &&                                    \
     ((array).items[(array).count++] = __VA_ARGS__, true))

/// Grows an array to hold `needed` elements; `array` is the address of its pointer. New elements
/// are not zeroed. False, changing nothing, if there is no memory.
static inline bool cadre_reserve(const cadre_host *host, void *array, uint32_t *capacity,
                                 uint64_t needed, uint32_t element_size) {
    if (needed <= *capacity) {
        return true;
    }
    uint64_t grown = (uint64_t)*capacity + *capacity / 2 + 8;
    grown = grown < needed || grown > UINT32_MAX ? needed : grown;
    void *block;
    memcpy(&block, array, sizeof block);
    uint64_t size = grown * element_size;
    block = grown > UINT32_MAX ? NULL : host->reallocate(host, block, size ? size : 1);
    if (block) {
        memcpy(array, &block, sizeof block);
        *capacity = (uint32_t)grown;
    }
    return block != NULL;
}

/// Copies a struct that starts with its size, reading a missing tail as zero.
static inline void cadre_read_sized(void *target, uint32_t target_size, const void *source) {
    uint32_t size;
    memcpy(&size, source, sizeof size);
    memset(target, 0, target_size);
    memcpy(target, source, size < target_size ? size : target_size);
}

CADRE_PRINTF(2) static inline void cadre_warn(const cadre_host *host, const char *format, ...) {
    cadre_error line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    host->log(host, CADRE_LOG_WARNING, line.message);
}

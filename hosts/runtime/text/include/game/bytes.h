// Writing and reading the plain values that saves, replays and packets are made of.
//
// A failure sticks: later calls do nothing or give zeros, so one test at the end is enough.
#pragma once

#include <cadre/error.h>

/// A buffer that grows. Zero is the empty one.
typedef struct cadre_bytes {
    uint8_t *data;
    size_t size, capacity;
    bool failed; ///< There was no memory.
} cadre_bytes;

/// Adds room for the caller to fill; null on failure.
uint8_t *cadre_bytes_extend(cadre_bytes *bytes, size_t size);

void cadre_put(cadre_bytes *bytes, const void *data, size_t size);
void cadre_put_u64(cadre_bytes *bytes, uint64_t value);

/// Seven bits to a byte, lowest first.
void cadre_put_number(cadre_bytes *bytes, uint64_t value);

/// With its terminator. Null is written as "".
void cadre_put_text(cadre_bytes *bytes, const char *text);

/// Empties it, and keeps its memory.
void cadre_bytes_clear(cadre_bytes *bytes);
void cadre_bytes_free(cadre_bytes *bytes);

static inline bool cadre_bytes_are_sound(const cadre_bytes *bytes, cadre_error *error) {
    return !bytes->failed || cadre_fail(error, "out of memory");
}

/// The part of some untrusted bytes that is still to be read.
typedef struct cadre_reader {
    const uint8_t *data;
    size_t size;
    bool failed; ///< It ran out, or a number was too large.
} cadre_reader;

static inline cadre_reader cadre_reader_of(const cadre_bytes *bytes) {
    return (cadre_reader){bytes->data, bytes->size, bytes->failed};
}

/// Points into the reader's bytes; null on failure.
const uint8_t *cadre_take(cadre_reader *reader, uint64_t size);

/// The same, as a reader of its own.
cadre_reader cadre_take_part(cadre_reader *reader, uint64_t size);

uint64_t cadre_take_u64(cadre_reader *reader);
uint64_t cadre_take_number(cadre_reader *reader, uint64_t most);

/// Points into the reader's bytes; "" on failure.
const char *cadre_take_text(cadre_reader *reader);

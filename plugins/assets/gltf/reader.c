// Messages that name their place in the document, and memory that is counted and freed in bulk.
#include "reader.h"

#include <inttypes.h>

static void append_key(cadre_error *line, const char *key, bool first) {
    cadre_fail(line, "%s%s%s", line->message, first ? ": " : ".", key);
}

static void append_place(cadre_error *line, const item *place) {
    if (!place->parent) {
        return;
    }
    append_place(line, place->parent);
    append_key(line, place->key, !place->parent->parent);
    if (place->index != CADRE_NO_INDEX) {
        cadre_fail(line, "%s[%" PRIu32 "]", line->message, place->index);
    }
}

static cadre_error describe(const item *place, const char *key, const char *format,
                            va_list arguments) {
    cadre_error cause, line;
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    cadre_fail(&line, "%s", place->reader->path);
    append_place(&line, place);
    if (key) {
        append_key(&line, key, !place->parent);
    }
    cadre_fail(&line, "%s: %s", line.message, cause.message);
    // Messages quote the file, which must not be able to drive a terminal.
    for (char *letter = line.message; *letter; letter++) {
        if ((uint8_t)*letter < ' ' || *letter == 0x7f) {
            *letter = '?';
        }
    }
    return line;
}

void record_error(const item *place, const char *key, const char *format, ...) {
    reader *r = place->reader;
    if (!r->failed) {
        va_list arguments;
        va_start(arguments, format);
        *r->error = describe(place, key, format, arguments);
        va_end(arguments);
        r->failed = true;
    }
}

void warn(const item *place, const char *key, const char *format, ...) {
    reader *r = place->reader;
    if (r->failed || r->warning_count > MAX_WARNINGS) {
        return;
    }
    if (r->warning_count++ == MAX_WARNINGS) {
        cadre_warn(r->host, "%s: further warnings are left out", r->path);
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    cadre_error line = describe(place, key, format, arguments);
    va_end(arguments);
    r->host->log(r->host, CADRE_LOG_WARNING, line.message);
}

bool within_limit(const item *place, const char *key, uint64_t amount, uint64_t limit,
                  const char *what) {
    if (amount > limit) {
        return refuse(place, key, "%" PRIu64 " %s are over the limit of %" PRIu64, amount, what,
                      limit);
    }
    return !place->reader->failed;
}

bool can_afford(const item *place, uint64_t size) {
    return within_limit(place, NULL, place->reader->decoded_bytes + size, MAX_DECODED_BYTES,
                        "decoded bytes");
}

allowance allowance_left(const item *place) {
    const reader *r = place->reader;
    return (allowance){.most = r->failed ? 0 : MAX_DECODED_BYTES - r->decoded_bytes};
}

bool charge(const item *place, uint64_t size) {
    bool affordable = can_afford(place, size);
    place->reader->decoded_bytes += size;
    return affordable;
}

void *allocate(const item *place, lifetime life, uint64_t count, uint32_t element_size) {
    reader *r = place->reader;
    uint64_t size;
    if (__builtin_mul_overflow(count, element_size, &size) || size > INT64_MAX) {
        size = INT64_MAX;
    }
    if (!(life == FOR_STEP ? can_afford(place, size) : charge(place, size))) {
        return NULL;
    }
    void *block = cadre_allocate(r->host, size, 1);
    if (!block) {
        record_error(place, NULL, "out of memory for %" PRIu64 " bytes", size);
        return NULL;
    }
    return adopt_block(place, life, block);
}

void *adopt_block(const item *place, lifetime life, void *block) {
    reader *r = place->reader;
    if (!CADRE_APPEND(r->host, r->pools[life], block)) {
        cadre_free(r->host, block);
        record_error(place, NULL, "out of memory");
        return NULL;
    }
    return block;
}

void discard(reader *r, const void *block, uint64_t size) {
    pool *blocks = &r->pools[FOR_MODEL];
    uint32_t ahead = r->last_discarded, behind = ahead;
    while (blocks->items[ahead] != block && blocks->items[behind] != block) {
        ahead += ahead + 1 < blocks->count;
        behind -= behind > 0;
    }
    r->last_discarded = blocks->items[ahead] == block ? ahead : behind;
    cadre_free(r->host, blocks->items[r->last_discarded]);
    blocks->items[r->last_discarded] = NULL;
    r->decoded_bytes -= size;
}

const char *keep_text(const item *place, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = allocate(place, FOR_MODEL, size, 1);
    return copy ? memcpy(copy, text, size) : "";
}

void end_step(reader *r) {
    free_pool(r->host, &r->pools[FOR_STEP]);
}

void free_pool(const cadre_host *host, pool *blocks) {
    for (uint32_t i = 0; i < blocks->count; i++) {
        cadre_free(host, blocks->items[i]);
    }
    cadre_free(host, blocks->items);
    *blocks = (pool){0};
}

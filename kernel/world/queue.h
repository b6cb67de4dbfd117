// A queue of requests with payloads: messages before the commit, and all that one chunk of a
// parallel update asks for.
#pragma once

#include <cadre/host.h>

typedef enum request_kind {
    REQUEST_SPAWN,
    REQUEST_DESTROY,
    REQUEST_SEND,
    REQUEST_EMIT, // Without a name, a snap.
    REQUEST_COUNT,
} request_kind;

/// Its payload follows it.
typedef struct request {
    uint32_t kind;
    uint32_t payload_size;
    cadre_entity entity;
    cadre_name name;
    const cadre_layout *layout;
    cadre_vec3 position;
    cadre_quat rotation;
    cadre_name prefab;
    int64_t amount;
} request;

typedef struct queue {
    uint64_t *words;
    uint32_t used, capacity;
} queue;

static inline uint32_t request_words(const request *item) {
    return (uint32_t)((sizeof *item + item->payload_size + 7) / 8);
}

/// A null payload is all zero.
static inline bool queue_push(const cadre_host *host, queue *list, request item,
                              const void *payload) {
    uint64_t needed = (uint64_t)list->used + request_words(&item);
    if (!cadre_reserve(host, &list->words, &list->capacity, needed, sizeof *list->words)) {
        return false;
    }
    request *stored = memcpy(list->words + list->used, &item, sizeof item);
    if (payload) {
        memcpy(stored + 1, payload, item.payload_size);
    } else {
        memset(stored + 1, 0, item.payload_size);
    }
    list->used = (uint32_t)needed;
    return true;
}

/// The request after `item`, or the first after null; null at the end.
static inline const request *queue_next(const queue *list, const request *item) {
    size_t at = item ? (size_t)((const uint64_t *)item - list->words) + request_words(item) : 0;
    return at < list->used ? (const request *)(list->words + at) : NULL;
}

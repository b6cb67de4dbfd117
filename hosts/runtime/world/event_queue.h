// The events and snaps that wait for the view's next sync.
#pragma once

#include <cadre/host.h>
#include <cadre/representation.h>

/// Its payload follows it.
typedef struct queued_event {
    cadre_event event;
    uint32_t words;
    bool sifted, dropped; // See cadre_world_sift_events.
} queued_event;

typedef CADRE_ARRAY(uint64_t) event_queue;

static inline bool event_queue_push(const cadre_host *host, event_queue *queue,
                                    const cadre_event *event) {
    size_t size = event->layout ? event->layout->size : 0;
    uint32_t words = (uint32_t)((sizeof(queued_event) + size + 7) / 8);
    if (!CADRE_RESERVE(host, *queue, (uint64_t)queue->count + words)) {
        return false;
    }
    queued_event *stored = memset(queue->items + queue->count, 0, (size_t)words * 8);
    *stored = (queued_event){*event, .words = words};
    if (event->payload) {
        memcpy(stored + 1, event->payload, size);
    }
    queue->count += words;
    return true;
}

/// The event after `item`, or the first after null; null at the end.
static inline queued_event *event_queue_next(const event_queue *queue, const queued_event *item) {
    size_t at = item ? (size_t)((const uint64_t *)item - queue->items) + item->words : 0;
    if (at >= queue->count) {
        return NULL;
    }
    queued_event *next = (queued_event *)(queue->items + at);
    next->event.payload = next->event.layout ? next + 1 : NULL;
    return next;
}

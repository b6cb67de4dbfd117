// A transport: carries messages between a server and its clients, for the host's online play. It
// knows nothing of games, and no game's plugin needs it. [all on the tick's thread]
//
// It listens or connects, and is then polled. A peer is announced only once it has proved that it
// knows the password, and a message arrives whole and unchanged, at most once, or not at all.
#pragma once

#include <cadre/error.h>

#define CADRE_TRANSPORT "cadre.transport/1"

/// Bytes that travel in one piece. A client's message is never larger.
#define CADRE_SMALL_MESSAGE 1100

/// Bytes in a server's message.
#define CADRE_LARGE_MESSAGE (16u << 20)

/// The other end of one connection. Generation 0 is no peer.
typedef struct cadre_peer {
    uint32_t index;
    uint32_t generation;
} cadre_peer;

typedef struct cadre_endpoint {
    uint32_t size;
    uint32_t port;        ///< A server's 0 picks a free one.
    const char *host;     ///< A name or an address. Null is this machine's loopback.
    const char *password; ///< Null or empty for none.
} cadre_endpoint;

typedef enum cadre_delivery {
    CADRE_UNRELIABLE, ///< May be lost, or overtake others.
    CADRE_RELIABLE,   ///< Arrives, in order with the other reliable ones.
} cadre_delivery;

typedef enum cadre_transport_event_kind {
    CADRE_PEER_CONNECTED = 1,
    CADRE_PEER_MESSAGE,
    CADRE_PEER_LOST, ///< On a client, also a failure to connect.
} cadre_transport_event_kind;

/// Its pointers are valid until the next call of `next_event` or `stop`.
typedef struct cadre_transport_event {
    uint32_t size;
    uint32_t kind; ///< A cadre_transport_event_kind.
    cadre_peer peer;
    const char *text; ///< For a person: a new peer's address, or why one was lost.
    const uint8_t *message;
    uint32_t message_size;
} cadre_transport_event;

/// Totals, with the transport's own headers and repeats.
typedef struct cadre_traffic {
    uint32_t size;
    uint32_t port; ///< Where it listens.
    uint64_t bytes_sent, bytes_received;
} cadre_traffic;

typedef struct cadre_transport {
    uint32_t size;
    void *self;

    /// One of these two is called, once until `stop`. Neither waits for a peer.
    bool (*listen)(void *self, const cadre_endpoint *endpoint, cadre_error *error);
    bool (*connect)(void *self, const cadre_endpoint *endpoint, cadre_error *error);

    /// False if nothing has happened. It never waits.
    bool (*next_event)(void *self, cadre_transport_event *event);

    /// Copies a message, to leave by the next `flush`. `delivery` is a cadre_delivery. A peer that
    /// is gone is ignored.
    void (*send)(void *self, cadre_peer peer, uint32_t delivery, const void *message,
                 uint32_t size);
    void (*flush)(void *self);

    /// Ends a connection after its reliable messages. No more events come from it.
    void (*disconnect)(void *self, cadre_peer peer);

    /// Ends every connection likewise, which may take a second, and closes.
    void (*stop)(void *self);

    void (*count)(void *self, cadre_traffic *traffic);

    /// The clock that online play keeps to. It never goes back.
    uint64_t (*now_ns)(void *self);

    /// Sleeps until there may be an event, and at most this long. Null if its time is simulated.
    void (*wait)(void *self, uint64_t timeout_ns);
} cadre_transport;

static inline bool cadre_peer_equal(cadre_peer a, cadre_peer b) {
    return a.index == b.index && a.generation == b.generation;
}

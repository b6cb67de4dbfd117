// What the files of the ENet transport share. docs/online.md states the limits.
#pragma once

#include "cipher.h"

#include <cadre/host.h>
#include <cadre/transport.h>

#include <enet/enet.h>

#define SECOND UINT64_C(1000000000)
#define HANDSHAKE_TIME (10 * SECOND)
#define ANSWERING_TIME SECOND ///< Before a stranger may lose its place to one of the same address.

enum {
    HANDSHAKE_VERSION = 0x43414401, ///< "CAD", and a number that grows with every change.
    MAX_CONNECTIONS = 64,
    MAX_HALF_OPEN = 32,
    MAX_HALF_OPEN_PER_ADDRESS = 16,
    DATAGRAMS_PER_SECOND = 1000, ///< From one client.
    PENALTY_SLOTS = 256,
};

/// What ENet carries with a disconnection.
typedef enum closing_reason {
    CLOSED_SILENTLY, ///< ENet's own timeout.
    CLOSED_IN_ORDER,
    CLOSED_FOR_VERSION,
    CLOSED_FOR_PASSWORD,
    CLOSED_FOR_NO_PASSWORD,
    CLOSED_FOR_NEEDLESS_PASSWORD,
    CLOSED_FOR_NONSENSE,
} closing_reason;

typedef enum connection_stage {
    STAGE_UNUSED,
    STAGE_CONNECTING,     ///< ENet's own handshake.
    STAGE_AWAITING_SHARE, ///< Of the key exchange.
    STAGE_AWAITING_PROOF, ///< A sealed message, which shows that the keys agree.
    STAGE_JUDGED,         ///< A server has the proof, and holds back its verdict.
    STAGE_OPEN,
    STAGE_CLOSING,
} connection_stage;

/// What goes with the ENet peer of the same index.
typedef struct connection {
    connection_stage stage;
    uint32_t generation;
    uint64_t deadline_ns; ///< For any stage but STAGE_OPEN to end.
    key_exchange exchange;
    cipher keys;
    bool proved;
    uint64_t verdict_ns;
    uint64_t counted_second;
    uint32_t datagrams; ///< In that second.
} connection;

typedef struct enet_transport {
    const cadre_host *host;
    ENetHost *enet;
    bool serving;
    bool has_password;
    password_digest password;
    connection connections[MAX_CONNECTIONS];
    uint32_t generations;
    uint64_t penalties[PENALTY_SLOTS]; ///< By a hash of the address: no verdict before this time.
    ENetPacket *lent;                  ///< To the last event.
    char text[64];                     ///< Likewise.
    cadre_traffic traffic;
} enet_transport;

static inline connection *connection_of(enet_transport *net, const ENetPeer *peer) {
    return &net->connections[peer - net->enet->peers];
}

// net_enet.c
uint64_t net_now_ns(void *self);

// connections.c. A function that takes an event returns whether it has filled it in.
void connection_begin(enet_transport *net, ENetPeer *peer);
void connection_send_plain(ENetPeer *peer, const void *message, size_t size);
void connection_send_sealed(enet_transport *net, ENetPeer *peer, uint32_t delivery,
                            const void *message, size_t size);
bool connection_open(enet_transport *net, ENetPeer *peer, cadre_transport_event *event);
void connection_close(enet_transport *net, ENetPeer *peer, closing_reason reason);
void connection_drop(enet_transport *net, ENetPeer *peer); ///< At once, and without a word.
bool connection_refuse(enet_transport *net, ENetPeer *peer, closing_reason reason,
                       cadre_transport_event *event);
bool connection_hear(enet_transport *net, const ENetEvent *heard, cadre_transport_event *event);
bool connections_watch_time(enet_transport *net, cadre_transport_event *event);

// handshake.c
bool handshake_begin(enet_transport *net, const ENetEvent *heard, cadre_transport_event *event);
bool handshake_continue(enet_transport *net, const ENetEvent *heard, cadre_transport_event *event);
bool handshake_give_verdict(enet_transport *net, ENetPeer *peer, cadre_transport_event *event);

// screening.c

/// ENet's `intercept`. The first peer's `data` must be the transport.
int screen_datagram(ENetHost *enet, ENetEvent *event);

// One connection: an ENet peer, with its keys and its stage in the handshake.
#pragma once

#include "cipher.h"
#include "peer_tuning.h"

#define SECOND UINT64_C(1000000000)
#define HANDSHAKE_TIME (10 * SECOND)

enum {
    MAX_CONNECTIONS = 64, ///< At one address of a server.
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
    CLOSED_FOR_TAMPERING,
    CLOSED_FOR_UNSENT_MESSAGE,
    NOT_CLOSED,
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

typedef struct connection {
    ENetPeer *peer; ///< Null while it is unused.
    connection_stage stage;
    uint32_t generation;
    uint64_t deadline_ns; ///< For any stage but STAGE_OPEN to end.
    key_exchange exchange;
    cipher keys;
    bool proved;
    uint64_t verdict_ns;
    peer_tuning tuning;
    uint64_t counted_second;
    uint32_t datagrams; ///< That it has sent us in that second.
} connection;

/// The reason may be any number that the other end has sent.
const char *explain_closing(uint32_t reason);

void connection_begin(connection *link, ENetPeer *peer, uint32_t generation);

/// Ends the handshake.
void connection_open(connection *link);

/// For the handshake, and reliable.
void connection_send_plain(connection *link, const void *message, size_t size);
void connection_send_sealed(connection *link, uint32_t delivery, const void *message, size_t size);

/// Tells the other end the reason, after the reliable messages.
void connection_close(connection *link, closing_reason reason);

/// Makes it unused at once, without telling the other end, and wipes its keys.
void connection_drop(connection *link);

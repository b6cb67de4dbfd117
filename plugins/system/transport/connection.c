// See connection.h.
#include "connection.h"

#include <os/time.h>

#define CLOSING_TIME (3 * SECOND)
#define UNANSWERED_MS 30000
#define PING_INTERVAL_MS 2000

const char *explain_closing(uint32_t reason) {
    switch (reason) {
    case CLOSED_SILENTLY:
        return "there is no answer";
    case CLOSED_FOR_VERSION:
        return "the two ends run different versions of net_enet";
    case CLOSED_FOR_PASSWORD:
        return "the password is wrong";
    case CLOSED_FOR_NO_PASSWORD:
        return "the server needs a password";
    case CLOSED_FOR_NEEDLESS_PASSWORD:
        return "a password was given, but the server has none";
    case CLOSED_FOR_NONSENSE:
        return "the handshake makes no sense";
    case CLOSED_FOR_TAMPERING:
        return "a message was changed, removed or reordered on its way";
    case CLOSED_FOR_UNSENT_MESSAGE:
        return "a message was too large to send";
    default:
        return "the connection was closed";
    }
}

void connection_begin(connection *link, ENetPeer *peer, uint32_t generation) {
    *link = (connection){.peer = peer,
                         .stage = STAGE_CONNECTING,
                         .generation = generation,
                         .deadline_ns = cadre_time_ns() + HANDSHAKE_TIME};
    // ENet's default gives up after five seconds of bad luck with one message.
    enet_peer_timeout(peer, 0, UNANSWERED_MS, UNANSWERED_MS);
}

void connection_open(connection *link) {
    link->stage = STAGE_OPEN;
    // ENet would otherwise drop unreliable messages whenever the round trip grows.
    enet_peer_throttle_configure(link->peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    link->peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
    enet_peer_ping_interval(link->peer, PING_INTERVAL_MS);
}

/// The packet is null if there was no memory for it.
static void send_packet(connection *link, uint32_t delivery, ENetPacket *packet) {
    if (packet && enet_peer_send(link->peer, (uint8_t)delivery, packet) == 0) {
        return;
    }
    enet_packet_destroy(packet);
    if (delivery == CADRE_RELIABLE) { // The other end would wait for it in vain.
        enet_peer_disconnect_later(link->peer, CLOSED_FOR_UNSENT_MESSAGE);
    }
}

void connection_send_plain(connection *link, const void *message, size_t size) {
    send_packet(link, CADRE_RELIABLE, enet_packet_create(message, size, ENET_PACKET_FLAG_RELIABLE));
}

void connection_send_sealed(connection *link, uint32_t delivery, const void *message, size_t size) {
    uint32_t flags = ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
    if (delivery == CADRE_RELIABLE) {
        flags = ENET_PACKET_FLAG_RELIABLE;
        link->tuning.burst_bytes += size;
    }
    ENetPacket *packet = enet_packet_create(NULL, size + SEAL_SIZE, flags);
    if (packet) {
        cipher_seal(&link->keys, delivery, message, size, packet->data);
    }
    send_packet(link, delivery, packet);
}

void connection_close(connection *link, closing_reason reason) {
    link->stage = STAGE_CLOSING;
    link->deadline_ns = cadre_time_ns() + CLOSING_TIME;
    enet_peer_disconnect_later(link->peer, reason);
}

void connection_drop(connection *link) {
    if (link->peer) {
        enet_peer_reset(link->peer);
    }
    sodium_memzero(link, sizeof *link);
}

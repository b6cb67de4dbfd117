// The life of one connection: turns what ENet reports, and the passing of time, into events.
#include "net_enet.h"

#define CLOSING_TIME (3 * SECOND)
#define UNANSWERED_MS 30000
#define PING_INTERVAL_MS 2000

static const char *explain(uint32_t reason) {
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
    default:
        return "the connection was closed";
    }
}

static bool announce(enet_transport *net, const ENetPeer *peer, uint32_t kind, const char *text,
                     cadre_transport_event *event) {
    event->kind = kind;
    event->peer =
        (cadre_peer){(uint32_t)(peer - net->enet->peers), connection_of(net, peer)->generation};
    event->text = text;
    return true;
}

static const char *spell_address(enet_transport *net, const ENetPeer *peer) {
    char address[32] = "";
    enet_address_get_host_ip(&peer->address, address, sizeof address);
    snprintf(net->text, sizeof net->text, "%s:%u", address, peer->address.port);
    return net->text;
}

/// A server's user never hears of a stranger who did not get in.
static bool announce_loss(enet_transport *net, const ENetPeer *peer, uint32_t reason,
                          cadre_transport_event *event) {
    connection_stage stage = connection_of(net, peer)->stage;
    bool known = net->serving ? stage == STAGE_OPEN : stage != STAGE_CLOSING;
    return known && announce(net, peer, CADRE_PEER_LOST, explain(reason), event);
}

static void forget(connection *link) {
    sodium_memzero(link, sizeof *link);
}

void connection_begin(enet_transport *net, ENetPeer *peer) {
    *connection_of(net, peer) = (connection){.stage = STAGE_CONNECTING,
                                             .generation = ++net->generations,
                                             .deadline_ns = net_now_ns(net) + HANDSHAKE_TIME};
    // ENet's default gives up after five seconds of bad luck with one message.
    enet_peer_timeout(peer, 0, UNANSWERED_MS, UNANSWERED_MS);
}

static void send_packet(ENetPeer *peer, uint32_t delivery, ENetPacket *packet) {
    if (packet && enet_peer_send(peer, (uint8_t)delivery, packet) != 0) {
        enet_packet_destroy(packet);
    }
}

void connection_send_plain(ENetPeer *peer, const void *message, size_t size) {
    send_packet(peer, CADRE_RELIABLE, enet_packet_create(message, size, ENET_PACKET_FLAG_RELIABLE));
}

void connection_send_sealed(enet_transport *net, ENetPeer *peer, uint32_t delivery,
                            const void *message, size_t size) {
    uint32_t flags = delivery == CADRE_RELIABLE
                         ? ENET_PACKET_FLAG_RELIABLE
                         : ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
    ENetPacket *packet = enet_packet_create(NULL, size + SEAL_SIZE, flags);
    if (packet) {
        cipher_seal(&connection_of(net, peer)->keys, delivery, message, size, packet->data);
    }
    send_packet(peer, delivery, packet);
}

bool connection_open(enet_transport *net, ENetPeer *peer, cadre_transport_event *event) {
    connection_of(net, peer)->stage = STAGE_OPEN;
    // ENet would otherwise drop unreliable messages whenever the round trip grows.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
    enet_peer_ping_interval(peer, PING_INTERVAL_MS);
    return announce(net, peer, CADRE_PEER_CONNECTED, spell_address(net, peer), event);
}

void connection_close(enet_transport *net, ENetPeer *peer, closing_reason reason) {
    connection *link = connection_of(net, peer);
    link->stage = STAGE_CLOSING;
    link->deadline_ns = net_now_ns(net) + CLOSING_TIME;
    enet_peer_disconnect_later(peer, reason);
}

void connection_drop(enet_transport *net, ENetPeer *peer) {
    enet_peer_reset(peer);
    forget(connection_of(net, peer));
}

bool connection_refuse(enet_transport *net, ENetPeer *peer, closing_reason reason,
                       cadre_transport_event *event) {
    if (net->serving && reason == CLOSED_FOR_PASSWORD) {
        cadre_warn(net->host, "refused %s: %s", spell_address(net, peer), explain(reason));
    }
    bool announced = announce_loss(net, peer, reason, event);
    connection_close(net, peer, reason);
    return announced;
}

static bool hear_message(enet_transport *net, const ENetEvent *heard,
                         cadre_transport_event *event) {
    connection *link = connection_of(net, heard->peer);
    ENetPacket *packet = heard->packet;
    if (link->stage != STAGE_OPEN) {
        return handshake_continue(net, heard, event);
    }
    event->message = cipher_open(&link->keys, heard->channelID, packet->data, packet->dataLength);
    event->message_size = event->message ? (uint32_t)(packet->dataLength - SEAL_SIZE) : 0;
    return event->message && announce(net, heard->peer, CADRE_PEER_MESSAGE, NULL, event);
}

bool connection_hear(enet_transport *net, const ENetEvent *heard, cadre_transport_event *event) {
    connection *link = connection_of(net, heard->peer);
    if (heard->type == ENET_EVENT_TYPE_RECEIVE) {
        return hear_message(net, heard, event);
    }
    if (heard->type == ENET_EVENT_TYPE_CONNECT) {
        if (link->stage != STAGE_CONNECTING) {
            connection_begin(net, heard->peer);
        }
        return handshake_begin(net, heard, event);
    }
    bool announced = announce_loss(net, heard->peer, heard->data, event);
    forget(link);
    return announced;
}

static bool watch_time(enet_transport *net, ENetPeer *peer, uint64_t now,
                       cadre_transport_event *event) {
    connection *link = connection_of(net, peer);
    bool in_use = peer->state != ENET_PEER_STATE_DISCONNECTED;
    if (link->stage == STAGE_UNUSED) {
        if (in_use) { // ENet reports nothing until its own handshake is over.
            connection_begin(net, peer);
        }
        return false;
    }
    if (link->stage == STAGE_JUDGED && now >= link->verdict_ns) {
        return handshake_give_verdict(net, peer, event);
    }
    if (in_use && (link->stage == STAGE_OPEN || now < link->deadline_ns)) {
        return false;
    }
    bool announced = announce_loss(net, peer, CLOSED_SILENTLY, event);
    connection_drop(net, peer);
    return announced;
}

bool connections_watch_time(enet_transport *net, cadre_transport_event *event) {
    uint64_t now = net_now_ns(net);
    for (size_t i = 0; i < net->enet->peerCount; i++) {
        if (watch_time(net, &net->enet->peers[i], now, event)) {
            return true;
        }
    }
    return false;
}

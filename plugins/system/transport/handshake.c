// From ENet's connection to an open one, in four reliable messages:
//
//     client: a salt, and its share      server: its share, and whether it has a password
//     client: a sealed, empty message    server: the same, or a disconnection
//
// The client gives its proof first, so the server decides how fast guesses are answered. Without a
// password the exchange is the same, with the empty one.
#include "net_enet.h"

#define WRONG_PASSWORD_PENALTY SECOND

typedef struct greeting {
    uint8_t salt[SALT_SIZE];
    uint8_t share[SHARE_SIZE];
} greeting;

typedef struct answer {
    uint8_t share[SHARE_SIZE];
    uint8_t has_password;
} answer;

bool handshake_begin(enet_transport *net, const ENetEvent *heard, cadre_transport_event *event) {
    ENetPeer *peer = heard->peer;
    connection *link = connection_of(net, peer);
    if (peer->channelCount != CHANNEL_COUNT || (net->serving && heard->data != HANDSHAKE_VERSION)) {
        return connection_refuse(net, peer, CLOSED_FOR_VERSION, event);
    }
    link->stage = STAGE_AWAITING_SHARE;
    if (net->serving) {
        return false;
    }
    randombytes_buf(link->exchange.salt, SALT_SIZE);
    if (!exchange_begin(&link->exchange, &net->password)) {
        return connection_refuse(net, peer, CLOSED_FOR_NONSENSE, event);
    }
    greeting said;
    memcpy(said.salt, link->exchange.salt, SALT_SIZE);
    memcpy(said.share, link->exchange.share, SHARE_SIZE);
    connection_send_plain(peer, &said, sizeof said);
    return false;
}

static void send_proof(enet_transport *net, ENetPeer *peer) {
    connection_send_sealed(net, peer, CADRE_RELIABLE, "", 0);
}

static bool hear_greeting(enet_transport *net, ENetPeer *peer, const ENetPacket *packet,
                          cadre_transport_event *event) {
    connection *link = connection_of(net, peer);
    if (packet->dataLength != sizeof(greeting)) {
        return connection_refuse(net, peer, CLOSED_FOR_NONSENSE, event);
    }
    const greeting *heard = (const greeting *)packet->data;
    memcpy(link->exchange.salt, heard->salt, SALT_SIZE);
    if (!exchange_begin(&link->exchange, &net->password) ||
        !exchange_finish(&link->exchange, heard->share, true, &link->keys)) {
        return connection_refuse(net, peer, CLOSED_FOR_NONSENSE, event);
    }
    answer said = {.has_password = net->has_password};
    memcpy(said.share, link->exchange.share, SHARE_SIZE);
    connection_send_plain(peer, &said, sizeof said);
    link->stage = STAGE_AWAITING_PROOF;
    return false;
}

static bool hear_answer(enet_transport *net, ENetPeer *peer, const ENetPacket *packet,
                        cadre_transport_event *event) {
    connection *link = connection_of(net, peer);
    const answer *heard = (const answer *)packet->data;
    if (packet->dataLength != sizeof(answer) ||
        !exchange_finish(&link->exchange, heard->share, false, &link->keys)) {
        return connection_refuse(net, peer, CLOSED_FOR_NONSENSE, event);
    }
    if (heard->has_password != net->has_password) {
        return connection_refuse(
            net, peer, net->has_password ? CLOSED_FOR_NEEDLESS_PASSWORD : CLOSED_FOR_NO_PASSWORD,
            event);
    }
    send_proof(net, peer);
    link->stage = STAGE_AWAITING_PROOF;
    return false;
}

/// A right password waits as long as a wrong one would, so hanging up early tells a guesser
/// nothing.
static void schedule_verdict(enet_transport *net, const ENetPeer *peer, connection *link) {
    uint32_t scattered = peer->address.host * 2654435761u >> 16;
    uint64_t *penalty = &net->penalties[scattered % PENALTY_SLOTS];
    uint64_t now = net_now_ns(net);
    link->stage = STAGE_JUDGED;
    link->verdict_ns = *penalty > now ? *penalty : now;
    if (!link->proved && link->verdict_ns < now + HANDSHAKE_TIME) {
        *penalty = link->verdict_ns + WRONG_PASSWORD_PENALTY;
    }
}

static bool hear_proof(enet_transport *net, ENetPeer *peer, ENetPacket *packet,
                       cadre_transport_event *event) {
    connection *link = connection_of(net, peer);
    link->proved = cipher_open(&link->keys, CADRE_RELIABLE, packet->data, packet->dataLength);
    if (net->serving) {
        schedule_verdict(net, peer, link);
        return false;
    }
    return link->proved ? connection_open(net, peer, event)
                        : connection_refuse(net, peer, CLOSED_FOR_PASSWORD, event);
}

bool handshake_continue(enet_transport *net, const ENetEvent *heard, cadre_transport_event *event) {
    connection_stage stage = connection_of(net, heard->peer)->stage;
    if (heard->channelID != CADRE_RELIABLE) {
        return false;
    }
    if (stage == STAGE_AWAITING_SHARE) {
        return (net->serving ? hear_greeting : hear_answer)(net, heard->peer, heard->packet, event);
    }
    return stage == STAGE_AWAITING_PROOF && hear_proof(net, heard->peer, heard->packet, event);
}

bool handshake_give_verdict(enet_transport *net, ENetPeer *peer, cadre_transport_event *event) {
    if (!connection_of(net, peer)->proved) {
        return connection_refuse(net, peer, CLOSED_FOR_PASSWORD, event);
    }
    send_proof(net, peer);
    return connection_open(net, peer, event);
}

// See datagram_filter.h.
#include "datagram_filter.h"

#include <os/time.h>

#include <string.h>

#define SMALLEST_FRAGMENT 256
#define CHECKSUM_SIZE sizeof(uint32_t)

static bool is_sound_fragment(const ENetProtocolSendFragment *fragment) {
    uint32_t total = ENET_NET_TO_HOST_32(fragment->totalLength);
    return total >= SMALLEST_FRAGMENT &&
           ENET_NET_TO_HOST_32(fragment->fragmentCount) <= total / SMALLEST_FRAGMENT + 1;
}

/// Whether a command is one that the other end may send, and how many bytes follow it.
static bool is_sound_command(const ENetProtocol *command, bool serving, size_t *payload) {
    switch (command->header.command & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
        *payload = ENET_NET_TO_HOST_16(command->sendReliable.dataLength);
        return *payload >= SEAL_SIZE;
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
        *payload = ENET_NET_TO_HOST_16(command->sendUnsequenced.dataLength);
        return *payload >= SEAL_SIZE;
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT:
        *payload = ENET_NET_TO_HOST_16(command->sendFragment.dataLength);
        return !serving && is_sound_fragment(&command->sendFragment);
    case ENET_PROTOCOL_COMMAND_CONNECT:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
        return false;
    default:
        return true;
    }
}

static bool are_sound_commands(const uint8_t *bytes, size_t size, bool serving) {
    while (size > 0) {
        uint8_t kind = bytes[0] & ENET_PROTOCOL_COMMAND_MASK;
        size_t head = kind < ENET_PROTOCOL_COMMAND_COUNT ? enet_protocol_command_size(kind) : 0;
        if (head == 0 || head > size) {
            return false;
        }
        ENetProtocol command = {0};
        memcpy(&command, bytes, head);
        size_t payload = 0;
        if (!is_sound_command(&command, serving, &payload) || payload > size - head) {
            return false;
        }
        bytes += head + payload;
        size -= head + payload;
    }
    return true;
}

/// Some of the half-open connections.
typedef struct strangers {
    uint32_t count;
    connection *oldest_silent; ///< It has sent only its CONNECT, perhaps from a false address.
    uint64_t its_age_ns;
} strangers;

static void count_stranger(strangers *among, const ENetPeer *peer, connection *link, uint64_t now) {
    among->count++;
    if (link->stage != STAGE_CONNECTING || peer->state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) {
        return;
    }
    uint64_t age_ns = now + HANDSHAKE_TIME - link->deadline_ns;
    if (!among->oldest_silent || age_ns > among->its_age_ns) {
        among->oldest_silent = link;
        among->its_age_ns = age_ns;
    }
}

static bool is_sender(const ENetPeer *peer) {
    const ENetAddress *sender = &peer->host->receivedAddress;
    return peer->address.host == sender->host && peer->address.port == sender->port;
}

/// Players behind one router may all connect at once, so they get some time to answer.
static bool make_room_for_stranger(ENetHost *enet, connection *connections, uint32_t connect_id) {
    strangers all = {0}, neighbours = {0};
    uint64_t now = cadre_time_ns();
    for (size_t i = 0; i < enet->peerCount; i++) {
        const ENetPeer *peer = &enet->peers[i];
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            continue;
        }
        if (is_sender(peer) && peer->connectID == connect_id) {
            connections[i].tuning.has_spoken = true;
            return false; // It is a repeat, and has a place already.
        }
        if (connections[i].stage == STAGE_OPEN) {
            continue;
        }
        count_stranger(&all, peer, &connections[i], now);
        if (peer->address.host == enet->receivedAddress.host) {
            count_stranger(&neighbours, peer, &connections[i], now);
        }
    }
    connection *evicted = all.oldest_silent;
    if (neighbours.count >= MAX_HALF_OPEN_PER_ADDRESS) {
        evicted = neighbours.its_age_ns >= ANSWERING_TIME ? neighbours.oldest_silent : NULL;
    } else if (all.count < MAX_HALF_OPEN) {
        return true;
    }
    if (evicted) {
        connection_drop(evicted);
    }
    return evicted != NULL;
}

static bool is_request_to_connect(const uint8_t *bytes, size_t size, ENetProtocolConnect *request) {
    if (size != sizeof *request) {
        return false;
    }
    memcpy(request, bytes, size);
    return (request->header.command & ENET_PROTOCOL_COMMAND_MASK) == ENET_PROTOCOL_COMMAND_CONNECT;
}

/// A client may answer each fragment of a large message with a datagram of its own.
static bool is_within_rate(connection *link) {
    uint64_t second = cadre_time_ns() / SECOND;
    link->datagrams = second == link->counted_second ? link->datagrams + 1 : 1;
    link->counted_second = second;
    return link->datagrams <= DATAGRAMS_PER_SECOND + link->tuning.burst_bytes / CADRE_SMALL_MESSAGE;
}

bool filter_admits_datagram(ENetHost *enet, connection *connections, bool serving) {
    const uint8_t *bytes = enet->receivedData;
    size_t size = enet->receivedDataLength;
    if (size <= sizeof(ENetProtocolHeader) + CHECKSUM_SIZE) {
        return false;
    }
    uint32_t header = (uint32_t)bytes[0] << 8 | bytes[1];
    size_t header_size = header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME
                             ? sizeof(ENetProtocolHeader)
                             : offsetof(ENetProtocolHeader, sentTime);
    bytes += header_size + CHECKSUM_SIZE;
    size -= header_size + CHECKSUM_SIZE;
    uint32_t index = header & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (index == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        ENetProtocolConnect request;
        return serving && is_request_to_connect(bytes, size, &request) &&
               make_room_for_stranger(enet, connections, request.connectID);
    }
    if (index >= enet->peerCount || !is_sender(&enet->peers[index])) {
        return false;
    }
    if (serving && !is_within_rate(&connections[index])) {
        return false;
    }
    connections[index].tuning.has_spoken = true;
    return are_sound_commands(bytes, size, serving);
}

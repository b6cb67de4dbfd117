// Looks at each datagram before ENet does, and drops those that would pass a limit.
//
// ENet bounds the bytes that wait in a peer's queues, but not their number of empty messages, nor
// the tables of a message that claims a million fragments. Those never reach it.
#include "net_enet.h"

#define SMALLEST_FRAGMENT 256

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
    ENetPeer *oldest_silent; ///< It has sent nothing but its CONNECT, perhaps from a false address.
    uint64_t its_age_ns;
} strangers;

static void count_stranger(strangers *among, ENetPeer *peer, uint64_t age_ns) {
    among->count++;
    if (peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT &&
        (!among->oldest_silent || age_ns > among->its_age_ns)) {
        among->oldest_silent = peer;
        among->its_age_ns = age_ns;
    }
}

/// Players behind one router may all knock at once, so they get a moment to answer.
static bool make_room_for_stranger(enet_transport *net) {
    strangers all = {0}, neighbours = {0};
    uint64_t now = net_now_ns(net);
    for (ENetPeer *peer = net->enet->peers; peer < net->enet->peers + net->enet->peerCount;
         peer++) {
        const connection *link = connection_of(net, peer);
        if (peer->state == ENET_PEER_STATE_DISCONNECTED || link->stage == STAGE_OPEN) {
            continue;
        }
        uint64_t age_ns =
            link->stage == STAGE_CONNECTING ? now + HANDSHAKE_TIME - link->deadline_ns : 0;
        count_stranger(&all, peer, age_ns);
        if (peer->address.host == net->enet->receivedAddress.host) {
            count_stranger(&neighbours, peer, age_ns);
        }
    }
    ENetPeer *evicted = all.oldest_silent;
    if (neighbours.count >= MAX_HALF_OPEN_PER_ADDRESS) {
        evicted = neighbours.its_age_ns >= ANSWERING_TIME ? neighbours.oldest_silent : NULL;
    } else if (all.count < MAX_HALF_OPEN) {
        return true;
    }
    if (evicted) {
        connection_drop(net, evicted);
    }
    return evicted != NULL;
}

static bool is_within_rate(enet_transport *net, const ENetPeer *peer) {
    connection *link = connection_of(net, peer);
    uint64_t second = net_now_ns(net) / SECOND;
    link->datagrams = second == link->counted_second ? link->datagrams + 1 : 1;
    link->counted_second = second;
    return link->datagrams <= DATAGRAMS_PER_SECOND;
}

static bool is_welcome(enet_transport *net, const uint8_t *bytes, size_t size) {
    if (size <= sizeof(ENetProtocolHeader)) {
        return false;
    }
    uint32_t header = (uint32_t)bytes[0] << 8 | bytes[1];
    size_t header_size = header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME
                             ? sizeof(ENetProtocolHeader)
                             : offsetof(ENetProtocolHeader, sentTime);
    bytes += header_size;
    size -= header_size;
    uint32_t index = header & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (index == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        return net->serving && size == sizeof(ENetProtocolConnect) &&
               (bytes[0] & ENET_PROTOCOL_COMMAND_MASK) == ENET_PROTOCOL_COMMAND_CONNECT &&
               make_room_for_stranger(net);
    }
    const ENetPeer *peer = index < net->enet->peerCount ? &net->enet->peers[index] : NULL;
    const ENetAddress *sender = &net->enet->receivedAddress;
    return peer && peer->address.host == sender->host && peer->address.port == sender->port &&
           (!net->serving || is_within_rate(net, peer)) &&
           are_sound_commands(bytes, size, net->serving);
}

int screen_datagram(ENetHost *enet, ENetEvent *event) {
    (void)event;
    return !is_welcome(enet->peers[0].data, enet->receivedData, enet->receivedDataLength);
}

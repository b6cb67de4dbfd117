// The transport over ENet: UDP on IPv4, with every message encrypted and authenticated.
#include "net_enet.h"

#include <cadre/plugin.h>

#include <errno.h>
#include <poll.h>
#include <time.h>

#define GOODBYE_TIME SECOND

/// ENet repeats lost messages only when it is polled.
#define LONGEST_SLEEP (SECOND / 40)

/// So that a flood which makes no event cannot hold up the caller.
#define LONGEST_SEARCH (SECOND / 200)

enum {
    MAX_PORT = 65535,
    CLIENT_BACKLOG = 64 << 10, ///< Bytes that may wait for an earlier message.
};

uint64_t net_now_ns(void *self) {
    (void)self;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND + (uint64_t)now.tv_nsec;
}

static bool start(enet_transport *net, const cadre_endpoint *given, bool serving,
                  ENetAddress *address, cadre_error *error) {
    cadre_endpoint endpoint;
    cadre_read_sized(&endpoint, sizeof endpoint, given);
    const char *name = endpoint.host ? endpoint.host : "127.0.0.1";
    if (net->enet) {
        return cadre_fail(error, "the transport is in use already");
    }
    if (endpoint.port > MAX_PORT || enet_address_set_host(address, name) != 0) {
        return cadre_fail(error, "%s:%u: there is no such IPv4 address", name, endpoint.port);
    }
    address->port = (uint16_t)endpoint.port;
    net->enet = enet_host_create(serving ? address : NULL, serving ? MAX_CONNECTIONS : 1,
                                 CHANNEL_COUNT, 0, 0);
    if (!net->enet) {
        return cadre_fail(error, "%s:%u: cannot %s: %s", name, endpoint.port,
                          serving ? "listen" : "open a socket", strerror(errno));
    }
    net->serving = serving;
    net->has_password = endpoint.password && *endpoint.password;
    net->password = digest_password(net->has_password ? endpoint.password : "");
    net->traffic = (cadre_traffic){.port = net->enet->address.port};
    net->enet->maximumPacketSize = CADRE_LARGE_MESSAGE + SEAL_SIZE;
    net->enet->maximumWaitingData = serving ? CLIENT_BACKLOG : 2 * CADRE_LARGE_MESSAGE;
    net->enet->peers[0].data = net;
    net->enet->intercept = screen_datagram;
    return true;
}

static bool listen_at(void *self, const cadre_endpoint *endpoint, cadre_error *error) {
    ENetAddress address;
    return start(self, endpoint, true, &address, error);
}

static bool connect_to(void *self, const cadre_endpoint *endpoint, cadre_error *error) {
    enet_transport *net = self;
    ENetAddress address;
    if (!start(net, endpoint, false, &address, error)) {
        return false;
    }
    ENetPeer *peer = enet_host_connect(net->enet, &address, CHANNEL_COUNT, HANDSHAKE_VERSION);
    if (!peer) {
        return cadre_fail(error, "out of memory");
    }
    peer->data = net;
    connection_begin(net, peer);
    return true;
}

static void take_back_packet(enet_transport *net) {
    enet_packet_destroy(net->lent);
    net->lent = NULL;
}

/// ENet's own totals wrap at 4 GB.
static void gather_traffic(enet_transport *net) {
    net->traffic.bytes_sent += net->enet->totalSentData;
    net->traffic.bytes_received += net->enet->totalReceivedData;
    net->enet->totalSentData = net->enet->totalReceivedData = 0;
}

static bool wait_for_datagram(const enet_transport *net, uint64_t timeout_ns) {
    struct pollfd watched = {net->enet ? net->enet->socket : -1, POLLIN, 0};
    return ppoll(&watched, 1, &(struct timespec){0, (long)timeout_ns}, NULL) > 0;
}

/// Up to 1.3.18, ENet never takes a message that it drops for a lost fragment off its count of
/// waiting bytes, and at `maximumWaitingData` it would refuse every other.
static void mend_waiting_count(ENetPeer *peer) {
    bool idle = enet_list_empty(&peer->dispatchedCommands);
    for (size_t i = 0; i < peer->channelCount; i++) {
        idle &= enet_list_empty(&peer->channels[i].incomingReliableCommands) &&
                enet_list_empty(&peer->channels[i].incomingUnreliableCommands);
    }
    if (idle) {
        peer->totalWaitingData = 0;
    }
}

static bool find_event(enet_transport *net, cadre_transport_event *event) {
    uint64_t deadline = net_now_ns(net) + LONGEST_SEARCH;
    // ENet stops reading at an empty datagram, and fails at one that is too long.
    for (bool more = true; more;) {
        take_back_packet(net);
        ENetEvent heard;
        int outcome = enet_host_service(net->enet, &heard, 0);
        if (outcome > 0) {
            net->lent = heard.packet;
            if (connection_hear(net, &heard, event)) {
                return true;
            }
        }
        more = (outcome != 0 || wait_for_datagram(net, 0)) && net_now_ns(net) < deadline;
    }
    if (!net->serving) { // A server takes no fragments.
        mend_waiting_count(net->enet->peers);
    }
    gather_traffic(net);
    return connections_watch_time(net, event);
}

static bool next_event(void *self, cadre_transport_event *event) {
    enet_transport *net = self;
    cadre_transport_event found = {.size = event->size};
    if (!net->enet || !find_event(net, &found)) {
        return false;
    }
    memcpy(event, &found, found.size < sizeof found ? found.size : sizeof found);
    return true;
}

static ENetPeer *find_open(enet_transport *net, cadre_peer peer) {
    const connection *link =
        net->enet && peer.index < net->enet->peerCount ? &net->connections[peer.index] : NULL;
    bool open = link && link->stage == STAGE_OPEN && link->generation == peer.generation;
    return open ? &net->enet->peers[peer.index] : NULL;
}

static void send_message(void *self, cadre_peer to, uint32_t delivery, const void *message,
                         uint32_t size) {
    ENetPeer *peer = find_open(self, to);
    if (peer && delivery < CHANNEL_COUNT) {
        connection_send_sealed(self, peer, delivery, message, size);
    }
}

static void flush(void *self) {
    enet_transport *net = self;
    if (net->enet) {
        enet_host_flush(net->enet);
    }
}

static void disconnect(void *self, cadre_peer from) {
    ENetPeer *peer = find_open(self, from);
    if (peer) {
        connection_close(self, peer, CLOSED_IN_ORDER);
    }
}

static void wait_for_event(void *self, uint64_t timeout_ns) {
    wait_for_datagram(self, timeout_ns < LONGEST_SLEEP ? timeout_ns : LONGEST_SLEEP);
}

/// Returns whether any connection is still on its way out.
static bool close_all(enet_transport *net) {
    bool closing = false;
    for (size_t i = 0; i < net->enet->peerCount; i++) {
        connection_stage stage = net->connections[i].stage;
        if (stage != STAGE_UNUSED && stage != STAGE_CLOSING) {
            connection_close(net, &net->enet->peers[i], CLOSED_IN_ORDER);
        }
        closing |= stage != STAGE_UNUSED;
    }
    return closing;
}

static void stop(void *self) {
    enet_transport *net = self;
    if (!net->enet) {
        return;
    }
    uint64_t deadline = net_now_ns(net) + GOODBYE_TIME;
    while (close_all(net) && net_now_ns(net) < deadline) {
        flush(net);
        wait_for_event(net, LONGEST_SLEEP);
        find_event(net, &(cadre_transport_event){0});
    }
    take_back_packet(net);
    gather_traffic(net);
    enet_host_destroy(net->enet);
    net->enet = NULL;
    sodium_memzero(net->connections, sizeof net->connections);
    sodium_memzero(&net->password, sizeof net->password);
}

static void count(void *self, cadre_traffic *traffic) {
    enet_transport *net = self;
    if (net->enet) {
        gather_traffic(net);
    }
    net->traffic.size = traffic->size;
    memcpy(traffic, &net->traffic,
           traffic->size < sizeof *traffic ? traffic->size : sizeof *traffic);
}

static bool open_transport(void *self, const cadre_host *host, cadre_error *error) {
    enet_transport *net = self;
    net->host = host;
    return (sodium_init() >= 0 && enet_initialize() == 0) ||
           cadre_fail(error, "libsodium or ENet cannot start");
}

static const cadre_transport table = {
    .size = sizeof table,
    .listen = listen_at,
    .connect = connect_to,
    .next_event = next_event,
    .send = send_message,
    .flush = flush,
    .disconnect = disconnect,
    .stop = stop,
    .count = count,
    .now_ns = net_now_ns,
    .wait = wait_for_event,
};

CADRE_PLUGIN("net_enet", "1.0.0", .context_size = sizeof(enet_transport),
             .provides = CADRE_PROVIDES({CADRE_TRANSPORT, &table}), .open = open_transport,
             .close = stop)

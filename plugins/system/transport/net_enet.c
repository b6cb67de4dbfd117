// The transport over ENet: UDP on IPv4, with every message encrypted and authenticated.
// docs/online.md states the limits.
#include "net_enet.h"

#include <cadre/plugin.h>
#include <os/time.h>
#include <os/udp.h>

#include <errno.h>

#define GOODBYE_TIME SECOND

/// ENet repeats lost messages only when it is polled.
#define LONGEST_SLEEP (SECOND / 40)

enum {
    MAX_PORT = 65535,
    MAX_DESTINATIONS_PER_POLL = 16,
};

_Static_assert(MAX_STATIONS < CADRE_MAX_AWAITED_SOCKETS, "one wait covers every socket");

// Starting

static bool prepare(enet_transport *net, const cadre_endpoint *endpoint, bool serving,
                    ENetAddress *address, cadre_error *error) {
    if (net->in_use) {
        return cadre_fail(error, "the transport is in use already");
    }
    const char *name = endpoint->host ? endpoint->host : "127.0.0.1";
    if (endpoint->port > MAX_PORT || enet_address_set_host(address, name) != 0) {
        return cadre_fail(error, "%s:%u: there is no such IPv4 address", name, endpoint->port);
    }
    address->port = (uint16_t)endpoint->port;
    const char *password = endpoint->password ? endpoint->password : "";
    net->shared.rules = (handshake_rules){
        .serving = serving, .has_password = *password, .password = digest_password(password)};
    net->shared.traffic = (cadre_traffic){0};
    return true;
}

/// The port is shared only once it is ours, so that a second server on it is refused.
static bool watch_all_addresses(enet_transport *net, ENetAddress *address) {
    ENetSocket watcher = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    if (watcher == ENET_SOCKET_NULL) {
        return false;
    }
    if (!cadre_udp_note_destinations(watcher) || enet_socket_bind(watcher, address) != 0 ||
        enet_socket_get_address(watcher, address) != 0 || !cadre_udp_share_port(watcher)) {
        int cause = errno;
        enet_socket_destroy(watcher);
        errno = cause;
        return false;
    }
    net->all_addresses = watcher;
    return true;
}

static bool listen_at(void *self, const cadre_endpoint *endpoint, cadre_error *error) {
    enet_transport *net = self;
    ENetAddress address = {0};
    if (!prepare(net, endpoint, true, &address, error)) {
        return false;
    }
    if (address.host == ENET_HOST_ANY) {
        net->in_use = watch_all_addresses(net, &address);
    } else if ((net->stations[0] = station_open(&net->shared, &address, false))) {
        net->in_use = true;
        address = net->stations[0]->enet->address;
    }
    if (!net->in_use) {
        return cadre_fail(error, "%s:%u: cannot listen: %s",
                          endpoint->host ? endpoint->host : "127.0.0.1", endpoint->port,
                          strerror(errno));
    }
    net->shared.traffic.port = address.port;
    return true;
}

static bool connect_to(void *self, const cadre_endpoint *endpoint, cadre_error *error) {
    enet_transport *net = self;
    ENetAddress address;
    if (!prepare(net, endpoint, false, &address, error)) {
        return false;
    }
    net->stations[0] = station_open(&net->shared, NULL, false);
    if (!net->stations[0]) {
        return cadre_fail(error, "cannot open a socket: %s", strerror(errno));
    }
    net->in_use = true;
    return station_connect(net->stations[0], &address) || cadre_fail(error, "out of memory");
}

// Polling

/// Opens a station there, in a free place or else in place of an idle one.
static void serve_address(enet_transport *net, uint32_t address) {
    station **place = NULL;
    for (station **each = net->stations; each < net->stations + MAX_STATIONS; each++) {
        if (*each && (*each)->enet->address.host == address) {
            return;
        }
        bool has_free_place = place && !*place;
        if (!has_free_place && (!*each || station_is_idle(*each))) {
            place = each;
        }
    }
    if (!place) {
        return;
    }
    if (*place) {
        station_close(*place);
    }
    ENetAddress asked = {address, (uint16_t)net->shared.traffic.port};
    *place = station_open(&net->shared, &asked, true);
}

/// The datagram that names an address is lost, but its client soon sends it again.
static void serve_asked_addresses(enet_transport *net) {
    uint32_t address;
    for (uint32_t i = 0; i < MAX_DESTINATIONS_PER_POLL; i++) {
        if (!cadre_udp_take_destination(net->all_addresses, &address)) {
            return;
        }
        serve_address(net, address);
    }
}

static bool next_event(void *self, cadre_transport_event *event) {
    enet_transport *net = self;
    for (uint32_t i = 0; i < MAX_STATIONS; i++) {
        uint32_t place = (net->turn + i) % MAX_STATIONS;
        *event = (cadre_transport_event){.size = event->size};
        if (net->stations[place] && station_next_event(net->stations[place], event)) {
            event->peer.index += place * MAX_CONNECTIONS;
            net->turn = place + 1;
            return true;
        }
    }
    if (net->all_addresses != ENET_SOCKET_NULL) {
        serve_asked_addresses(net);
    }
    return false;
}

static void wait_for_event(void *self, uint64_t timeout_ns) {
    const enet_transport *net = self;
    int sockets[MAX_STATIONS + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < MAX_STATIONS; i++) {
        if (net->stations[i]) {
            sockets[count++] = net->stations[i]->enet->socket;
        }
    }
    sockets[count++] = net->all_addresses; // A null one is ignored.
    cadre_udp_wait(sockets, count, timeout_ns < LONGEST_SLEEP ? timeout_ns : LONGEST_SLEEP);
}

// Sending

/// Null if the peer is gone.
static connection *find_open(enet_transport *net, cadre_peer peer) {
    uint32_t place = peer.index / MAX_CONNECTIONS;
    if (place >= MAX_STATIONS || !net->stations[place]) {
        return NULL;
    }
    connection *link = &net->stations[place]->connections[peer.index % MAX_CONNECTIONS];
    return link->stage == STAGE_OPEN && link->generation == peer.generation ? link : NULL;
}

static void send_message(void *self, cadre_peer to, uint32_t delivery, const void *message,
                         uint32_t size) {
    connection *link = find_open(self, to);
    if (link && delivery < CHANNEL_COUNT) {
        connection_send_sealed(link, delivery, message, size);
    }
}

static void flush(void *self) {
    enet_transport *net = self;
    for (uint32_t i = 0; i < MAX_STATIONS; i++) {
        if (net->stations[i]) {
            station_flush(net->stations[i]);
        }
    }
}

static void disconnect(void *self, cadre_peer from) {
    connection *link = find_open(self, from);
    if (link) {
        connection_close(link, CLOSED_IN_ORDER);
    }
}

// Stopping

/// Returns whether any connection is still on its way out.
static bool close_connections(enet_transport *net) {
    bool closing = false;
    for (uint32_t place = 0; place < MAX_STATIONS; place++) {
        for (uint32_t i = 0; net->stations[place] && i < MAX_CONNECTIONS; i++) {
            connection *link = &net->stations[place]->connections[i];
            if (link->stage != STAGE_UNUSED && link->stage != STAGE_CLOSING) {
                connection_close(link, CLOSED_IN_ORDER);
            }
            closing |= link->stage != STAGE_UNUSED;
        }
    }
    return closing;
}

static void stop(void *self) {
    enet_transport *net = self;
    if (!net->in_use) {
        return;
    }
    enet_socket_destroy(net->all_addresses);
    net->all_addresses = ENET_SOCKET_NULL;
    uint64_t deadline = cadre_time_ns() + GOODBYE_TIME;
    while (close_connections(net) && cadre_time_ns() < deadline) {
        flush(net);
        wait_for_event(net, LONGEST_SLEEP);
        next_event(net, &(cadre_transport_event){0});
    }
    for (uint32_t i = 0; i < MAX_STATIONS; i++) {
        if (net->stations[i]) {
            station_close(net->stations[i]);
            net->stations[i] = NULL;
        }
    }
    sodium_memzero(&net->shared.rules.password, sizeof net->shared.rules.password);
    net->in_use = false;
}

static void count(void *self, cadre_traffic *traffic) {
    const enet_transport *net = self;
    traffic->port = net->shared.traffic.port;
    traffic->bytes_sent = net->shared.traffic.bytes_sent;
    traffic->bytes_received = net->shared.traffic.bytes_received;
}

static uint64_t now_ns(void *self) {
    (void)self;
    return cadre_time_ns();
}

static bool open_transport(void *self, const cadre_host *host, cadre_error *error) {
    enet_transport *net = self;
    net->shared.host = host;
    net->all_addresses = ENET_SOCKET_NULL;
    if (sodium_init() < 0 || enet_initialize() != 0) {
        return cadre_fail(error, "libsodium or ENet cannot start");
    }
    return true;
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
    .now_ns = now_ns,
    .wait = wait_for_event,
};

CADRE_PLUGIN("net_enet", "1.1.0", .context_size = sizeof(enet_transport),
             .provides = CADRE_PROVIDES({CADRE_TRANSPORT, &table}), .open = open_transport,
             .close = stop)

// See station.h.
#include "station.h"

#include "datagram_filter.h"

#include <os/time.h>
#include <os/udp.h>

#include <errno.h>

/// So that a flood which makes no event cannot hold up the caller.
#define LONGEST_SEARCH (SECOND / 200)

enum {
    /// With ENet's checksum, a datagram has at most 1,200 bytes. QUIC asks the same of a path.
    MTU = 1196,
    CLIENT_BACKLOG = 64 << 10, ///< Bytes that may wait for an earlier message.
};

/// ENet's `intercept` has no user pointer, so the first peer's `data` is the station.
static int intercept(ENetHost *enet, ENetEvent *event) {
    (void)event;
    station *self = enet->peers[0].data;
    return !filter_admits_datagram(enet, self->connections, self->context->rules.serving);
}

static void take_back_packet(station_context *context) {
    enet_packet_destroy(context->lent);
    context->lent = NULL;
}

/// ENet's own totals wrap at 4 GB.
static void gather_traffic(station *self) {
    self->context->traffic.bytes_sent += self->enet->totalSentData;
    self->context->traffic.bytes_received += self->enet->totalReceivedData;
    self->enet->totalSentData = self->enet->totalReceivedData = 0;
}

/// ENet reads the date, which may be set at any time. Setting its clock before each use makes it
/// steady.
static void set_enet_clock(void) {
    enet_time_set((uint32_t)(cadre_time_ns() / 1000000));
}

static bool bind_socket(ENetHost *enet, const ENetAddress *address, bool shares_port) {
    if (shares_port && !cadre_udp_share_port(enet->socket)) {
        return false;
    }
    return enet_socket_bind(enet->socket, address) == 0 &&
           enet_socket_get_address(enet->socket, &enet->address) == 0;
}

station *station_open(station_context *context, const ENetAddress *address, bool shares_port) {
    station *self = cadre_allocate(context->host, 1, sizeof *self);
    if (!self) {
        errno = ENOMEM;
        return NULL;
    }
    ENetHost *enet = enet_host_create(NULL, address ? MAX_CONNECTIONS : 1, CHANNEL_COUNT, 0, 0);
    if (!enet || (address && !bind_socket(enet, address, shares_port))) {
        int cause = errno;
        enet_host_destroy(enet);
        cadre_free(context->host, self);
        errno = cause;
        return NULL;
    }
    self->context = context;
    self->enet = enet;
    enet->mtu = enet->peers[0].mtu = MTU; // A server's peers take their client's.
    enet->checksum = enet_crc32;          // A damaged datagram then counts as lost, and is resent.
    enet->maximumPacketSize = CADRE_LARGE_MESSAGE + SEAL_SIZE;
    enet->maximumWaitingData = address ? CLIENT_BACKLOG : 4 * CADRE_LARGE_MESSAGE;
    enet->peers[0].data = self;
    enet->intercept = intercept;
    return self;
}

void station_close(station *self) {
    take_back_packet(self->context);
    gather_traffic(self);
    enet_host_destroy(self->enet);
    sodium_memzero(self->connections, sizeof self->connections);
    cadre_free(self->context->host, self);
}

static connection *begin_connection(station *self, ENetPeer *peer) {
    connection *link = &self->connections[peer - self->enet->peers];
    connection_begin(link, peer, ++self->context->generations);
    return link;
}

bool station_connect(station *self, const ENetAddress *server) {
    ENetPeer *peer = enet_host_connect(self->enet, server, CHANNEL_COUNT, HANDSHAKE_VERSION);
    return peer && begin_connection(self, peer);
}

void station_flush(station *self) {
    set_enet_clock();
    enet_host_flush(self->enet);
    gather_traffic(self);
}

bool station_is_idle(const station *self) {
    for (size_t i = 0; i < self->enet->peerCount; i++) {
        if (self->connections[i].stage != STAGE_UNUSED) {
            return false;
        }
    }
    return true;
}

// Events. A function that takes one returns whether it has filled it in.

static bool announce(station *self, const connection *link, uint32_t kind, const char *text,
                     cadre_transport_event *event) {
    event->kind = kind;
    event->peer = (cadre_peer){(uint32_t)(link - self->connections), link->generation};
    event->text = text;
    return true;
}

static const char *spell_address(station *self, const connection *link) {
    char address[32] = "";
    enet_address_get_host_ip(&link->peer->address, address, sizeof address);
    snprintf(self->context->text, sizeof self->context->text, "%s:%u", address,
             link->peer->address.port);
    return self->context->text;
}

/// A server's user never hears of a stranger who did not get in.
static bool announce_loss(station *self, const connection *link, uint32_t reason,
                          cadre_transport_event *event) {
    bool known = self->context->rules.serving
                     ? link->stage == STAGE_OPEN
                     : link->stage != STAGE_CLOSING && link->stage != STAGE_UNUSED;
    return known && announce(self, link, CADRE_PEER_LOST, explain_closing(reason), event);
}

static bool refuse(station *self, connection *link, closing_reason reason,
                   cadre_transport_event *event) {
    if (self->context->rules.serving && reason == CLOSED_FOR_PASSWORD) {
        cadre_warn(self->context->host, "refused %s: %s", spell_address(self, link),
                   explain_closing(reason));
    }
    bool announced = announce_loss(self, link, reason, event);
    connection_close(link, reason);
    return announced;
}

static bool drop(station *self, connection *link, uint32_t reason, cadre_transport_event *event) {
    bool announced = announce_loss(self, link, reason, event);
    connection_drop(link);
    return announced;
}

/// Acts on the outcome of a step of the handshake.
static bool conclude(station *self, connection *link, closing_reason outcome,
                     cadre_transport_event *event) {
    if (outcome != NOT_CLOSED) {
        return refuse(self, link, outcome, event);
    }
    return link->stage == STAGE_OPEN &&
           announce(self, link, CADRE_PEER_CONNECTED, spell_address(self, link), event);
}

static bool hear_message(station *self, connection *link, const ENetEvent *heard,
                         cadre_transport_event *event) {
    ENetPacket *packet = heard->packet;
    bool reliable = heard->channelID == CADRE_RELIABLE;
    if (link->stage != STAGE_OPEN) {
        return reliable &&
               conclude(self, link, handshake_continue(&self->context->rules, link, packet), event);
    }
    event->message = cipher_open(&link->keys, heard->channelID, packet->data, packet->dataLength);
    if (!event->message) {
        // ENet has acknowledged a reliable message by now, so it would never be sent again.
        return reliable && refuse(self, link, CLOSED_FOR_TAMPERING, event);
    }
    event->message_size = (uint32_t)(packet->dataLength - SEAL_SIZE);
    return announce(self, link, CADRE_PEER_MESSAGE, NULL, event);
}

static bool hear(station *self, const ENetEvent *heard, cadre_transport_event *event) {
    connection *link = &self->connections[heard->peer - self->enet->peers];
    if (heard->type == ENET_EVENT_TYPE_RECEIVE) {
        return hear_message(self, link, heard, event);
    }
    if (heard->type != ENET_EVENT_TYPE_CONNECT) {
        return drop(self, link, heard->data, event);
    }
    if (link->stage != STAGE_CONNECTING) {
        begin_connection(self, heard->peer);
    }
    return conclude(self, link, handshake_begin(&self->context->rules, link, heard->data), event);
}

static bool poll_enet(station *self, cadre_transport_event *event) {
    uint64_t deadline = cadre_time_ns() + LONGEST_SEARCH;
    // ENet stops reading at an empty datagram, and fails at one that is too long.
    for (bool more = true; more;) {
        take_back_packet(self->context);
        set_enet_clock();
        ENetEvent heard;
        int outcome = enet_host_service(self->enet, &heard, 0);
        gather_traffic(self);
        if (outcome > 0) {
            self->context->lent = heard.packet;
            if (hear(self, &heard, event)) {
                return true;
            }
        }
        more = outcome > 0 || cadre_udp_wait(&self->enet->socket, 1, 0);
        more &= cadre_time_ns() < deadline;
    }
    return false;
}

static bool watch_time(station *self, size_t index, uint64_t now, cadre_transport_event *event) {
    ENetPeer *peer = &self->enet->peers[index];
    connection *link = &self->connections[index];
    if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
        return link->stage != STAGE_UNUSED && drop(self, link, CLOSED_SILENTLY, event);
    }
    if (link->stage == STAGE_UNUSED) {
        begin_connection(self, peer); // ENet reports nothing until its own handshake is over.
    }
    tune_peer(&link->tuning, peer, now);
    if (link->stage == STAGE_JUDGED && now >= link->verdict_ns) {
        return conclude(self, link, handshake_give_verdict(link), event);
    }
    if (link->stage != STAGE_OPEN && now >= link->deadline_ns) {
        return drop(self, link, CLOSED_SILENTLY, event);
    }
    return false;
}

bool station_next_event(station *self, cadre_transport_event *event) {
    if (poll_enet(self, event)) {
        return true;
    }
    uint64_t now = cadre_time_ns();
    for (size_t i = 0; i < self->enet->peerCount; i++) {
        if (watch_time(self, i, now, event)) {
            return true;
        }
    }
    return false;
}

// A station is one ENet host, so one socket at one address, with its connections. It turns what
// ENet reports, and the passing of time, into the transport's events.
#pragma once

#include "handshake.h"

#include <cadre/host.h>

/// What the stations of one transport share.
typedef struct station_context {
    const cadre_host *host;
    handshake_rules rules;
    uint32_t generations; ///< Of peers, handed out so far.
    cadre_traffic traffic;
    ENetPacket *lent; ///< The memory of the last event's message.
    char text[64];    ///< And of its address.
} station_context;

typedef struct station {
    station_context *context;
    ENetHost *enet;
    connection connections[MAX_CONNECTIONS]; ///< By the index of the ENet peer.
} station;

/// A client's has no address. With `shares_port`, another socket has the port already. Null on
/// failure, with errno set.
station *station_open(station_context *context, const ENetAddress *address, bool shares_port);

/// Drops the connections that are left, and ends the life of the last event's pointers.
void station_close(station *self);

/// False if there is no memory.
bool station_connect(station *self, const ENetAddress *server);

/// False if nothing has happened. The event's peer is an index in `connections`.
bool station_next_event(station *self, cadre_transport_event *event);

void station_flush(station *self);

/// Whether it has no connection, not even a half-open or a closing one.
bool station_is_idle(const station *self);

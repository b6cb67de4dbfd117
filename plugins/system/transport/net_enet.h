// The plugin's context.
#pragma once

#include "station.h"

enum {
    MAX_STATIONS = 16,
};

/// A socket that is bound to all addresses answers from whichever one the system prefers, and a
/// client takes that for a stranger. So such a socket only watches where datagrams are sent, and
/// each address that is asked for gets a station of its own.
typedef struct enet_transport {
    station_context shared;
    station *stations[MAX_STATIONS]; ///< Null in a free place.
    uint32_t turn;                   ///< The station that is polled first.
    ENetSocket all_addresses;        ///< Or ENET_SOCKET_NULL.
    bool in_use;
} enet_transport;

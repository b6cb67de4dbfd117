// Looks at each datagram before ENet does, and drops those that would pass a limit.
//
// ENet bounds the bytes that wait in a peer's queues, but not their number of empty messages, nor
// the tables of a message that claims a million fragments. Those never reach it.
#pragma once

#include "connection.h"

#define ANSWERING_TIME (3 * SECOND) ///< Before a stranger may lose its place to one of its address.

enum {
    MAX_HALF_OPEN = 32,
    MAX_HALF_OPEN_PER_ADDRESS = 16,
    DATAGRAMS_PER_SECOND = 1000, ///< From one client, besides its acknowledgements of a state.
};

/// Whether ENet may read the datagram that a host has just received. `connections` go with the
/// host's peers, and a half-open one may be dropped to make room.
bool filter_admits_datagram(ENetHost *enet, connection *connections, bool serving);

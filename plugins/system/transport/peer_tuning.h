// Adjusts how ENet sends reliable messages to one peer. ENet has no calls for this, so it is done
// in the peer's struct.
#pragma once

#include <cadre/base.h>

#include <enet/enet.h>

/// Zero it for a new peer.
typedef struct peer_tuning {
    uint64_t burst_bytes; ///< The reliable bytes queued since the queue was last empty.
    uint64_t tuned_ns;
    uint32_t shortest_trip_ms; ///< 0 until one is measured.
    bool has_spoken;           ///< A datagram has come from it since it was last tuned.
} peer_tuning;

/// Call it each time that the peer's host has been polled.
void tune_peer(peer_tuning *tuning, ENetPeer *peer, uint64_t now_ns);

// See peer_tuning.h.
#include "peer_tuning.h"

enum {
    FIRST_RESEND_MS = 250, ///< Until a round trip has been measured.
    POLLING_MS = 50,       ///< The other end may answer only once in a frame.
    BURST_TIME_MS = 16000, ///< For a large burst to cross a link that loses nothing.
    NEVER_MS = 3600000,
    LARGEST_WINDOW = 8 << 20,
};

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint32_t choose_resend_ms(const peer_tuning *tuning, const ENetPeer *peer) {
    // A request to connect may bear a false address, so it gets one answer for each datagram.
    if (peer->state == ENET_PEER_STATE_ACKNOWLEDGING_CONNECT) {
        return tuning->has_spoken ? 1 : NEVER_MS;
    }
    return peer->lastReceiveTime ? peer->roundTripTime * 3 / 2 + POLLING_MS : FIRST_RESEND_MS;
}

/// ENet doubles a command's timeout at each loss, so that four losses take longer than anyone waits
/// for a join. The window already limits how much is sent again.
static void set_resend_time(ENetPeer *peer, uint32_t timeout_ms) {
    ENetList *sent = &peer->sentReliableCommands;
    for (ENetListIterator at = enet_list_begin(sent); at != enet_list_end(sent);
         at = enet_list_next(at)) {
        ((ENetOutgoingCommand *)at)->roundTripTimeout = timeout_ms;
    }
    peer->nextTimeout = peer->host->serviceTime;
}

/// ENet sends at most 64 KiB in a round trip. A burst that needs more gets more, but no more than
/// it needs, since the link is shared. The window opens gradually, so that no router's queue is
/// flooded.
static void size_window(peer_tuning *tuning, ENetPeer *peer, uint64_t elapsed_ns) {
    if (peer->lastReceiveTime &&
        (!tuning->shortest_trip_ms || peer->roundTripTime < tuning->shortest_trip_ms)) {
        tuning->shortest_trip_ms = peer->roundTripTime;
    }
    if (enet_list_empty(&peer->outgoingCommands) && peer->reliableDataInTransit == 0) {
        tuning->burst_bytes = 0;
    }
    uint64_t bytes_per_ms = tuning->burst_bytes / BURST_TIME_MS;
    uint64_t needed = bytes_per_ms * (tuning->shortest_trip_ms + POLLING_MS);
    uint64_t growth = bytes_per_ms * elapsed_ns / 1000000;
    uint64_t window = peer->windowSize + smaller(growth, ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE);
    window = smaller(window, smaller(needed, LARGEST_WINDOW));
    peer->windowSize = window > ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE
                           ? (uint32_t)window
                           : ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE;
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

void tune_peer(peer_tuning *tuning, ENetPeer *peer, uint64_t now_ns) {
    set_resend_time(peer, choose_resend_ms(tuning, peer));
    size_window(tuning, peer, now_ns - tuning->tuned_ns);
    mend_waiting_count(peer);
    tuning->tuned_ns = now_ns;
    tuning->has_spoken = false;
}

// A client's connection to the server: what it hears, and what it tells.
#pragma once

#include "pace.h"
#include "replica.h"

typedef struct server_link {
    cadre_transport transport;
    cadre_peer server; ///< Null until it is connected.
    cadre_error loss;  ///< Why the connection has ended, or "".
    uint64_t opened_ns, heard_ns, told_ns;
    uint64_t stamp_us, echo_us; ///< The newest that was sent, and the newest that came back.
    cadre_bytes message_bytes, record_bytes;
    cadre_bytes parts; ///< Of a state that is still arriving.
} server_link;

void server_link_init(server_link *link, const cadre_transport *transport);
void server_link_free(server_link *link);

uint64_t server_link_now_ns(const server_link *link);

static inline bool server_link_is_lost(const server_link *link) {
    return *link->loss.message != '\0';
}

/// Gives the states and ticks that have arrived to the replica, and their timing to the pace. A
/// lost connection is no failure, since the match may be complete.
bool server_link_hear(server_link *link, replica *match, pace *timing, cadre_error *error);

/// Sends the intents and acknowledgements, unless the last left less than `gap_ns` ago.
void server_link_tell(server_link *link, const replica *match, uint64_t gap_ns);

/// Tells the server why, and disconnects.
void server_link_leave(server_link *link, const char *reason);

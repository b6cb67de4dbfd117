// The client of an online match: a driver that plays ahead of the server on guesses at the other
// players' inputs, and rolls back when one was wrong. docs/online.md has the whole model.
#pragma once

#include <cadre/transport.h>
#include <game/driver.h>

typedef struct cadre_client cadre_client;

typedef struct cadre_client_options {
    const uint32_t *player; ///< The seat to ask for; null for the first that is free.
    bool bot;               ///< A bot plays instead of the local controls.
} cadre_client_options;

typedef struct cadre_client_statistics {
    bool joined;     ///< It has been given the server's state.
    uint32_t player; ///< CADRE_NO_PLAYER for a spectator.
    uint64_t confirmed_tick;
    uint64_t rollbacks, ticks_rerun;
    uint64_t repairs;
    uint64_t stalls; ///< How often it had to wait for the server.
    double ping;     ///< Seconds for a round trip.
} cadre_client_statistics;

/// Adds the driver. A play with one local player takes a seat, and one with none spectates; it ends
/// when the match does, and a headless one keeps real time. The transport must be connecting, and
/// it and the play must outlive the result. A refusal is a failure of a frame. Null on failure.
cadre_client *cadre_client_open(cadre_play *play, const cadre_transport *transport,
                                const cadre_client_options *options, cadre_error *error);

/// After the last frame: puts the world back at the last tick that the server has confirmed.
bool cadre_client_finish(cadre_client *client, cadre_error *error);

/// No frame may be played after it. Leaves the transport open. Null is ignored.
void cadre_client_close(cadre_client *client);

cadre_client_statistics cadre_client_count(const cadre_client *client);

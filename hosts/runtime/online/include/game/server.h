// The server of an online match. It runs the game in real time on the inputs that have arrived,
// and relays them with each tick's hash. It waits for nobody. docs/online.md has the whole model.
#pragma once

#include <cadre/transport.h>
#include <game/recorder.h>

#define CADRE_MAX_SPECTATORS 16

typedef struct cadre_server cadre_server;

typedef struct cadre_server_options {
    uint32_t players;         ///< The match starts when this many are ready. More may join later.
    const uint64_t *ticks;    ///< Ends after this many updates. Copied.
    cadre_recorder *recorder; ///< Or null.
} cadre_server_options;

typedef struct cadre_server_statistics {
    uint64_t joins, repairs;
    uint64_t late_inputs; ///< Ticks that ran before a present player's input had come.
} cadre_server_statistics;

/// The transport must be listening. It, the game and the recorder must outlive the result. Joins
/// and leaves go to the game's log. Null on failure, as for a state that is too large to send.
cadre_server *cadre_server_open(cadre_game *game, const cadre_transport *transport,
                                const cadre_server_options *options, cadre_error *error);

/// Leaves the game and the transport open. Null is ignored.
void cadre_server_close(cadre_server *server);

/// Serves until it is over. `stop` may be null; once a signal handler sets it, the match ends.
bool cadre_server_run(cadre_server *server, const volatile sig_atomic_t *stop, cadre_error *error);

cadre_server_statistics cadre_server_count(const cadre_server *server);

// The parts of cadre_server_run, for a program with a loop of its own.

/// Reads what has arrived, runs the ticks that are due, and sends. No client can make it fail.
bool cadre_server_poll(cadre_server *server, cadre_error *error);

/// Makes the present tick the last.
void cadre_server_end_match(cadre_server *server);

/// The match has ended, and the clients have had their time to hear of it.
bool cadre_server_is_over(const cadre_server *server);

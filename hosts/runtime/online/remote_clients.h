// The clients as the server knows them: who is connected, who has which seat, and what each has
// been sent.
#pragma once

#include "intent_queue.h"

#include <cadre/host.h>

#define MAX_REMOTE_CLIENTS 64

typedef struct remote_client {
    cadre_peer peer; ///< Null in a free place.
    char address[48];
    bool joined;   ///< It has been given a seat.
    bool ready;    ///< It has taken its first state.
    uint32_t seat; ///< Or SEAT_SPECTATOR.
    uint64_t heard_ns, told_ns;
    uint64_t stamp_us, stamp_heard_ns;
    uint64_t acknowledged_tick, told_tick;

    uint64_t states_sent, states_taken;
    uint64_t state_sent_ns, state_bytes; ///< Of the last one.
    state_request request;
    uint64_t differs_at;
} remote_client;

typedef struct remote_clients {
    const cadre_host *host;
    cadre_transport transport;
    uint64_t now_ns, tick; ///< The server's time and tick, which it keeps up to date.
    remote_client items[MAX_REMOTE_CLIENTS];
    intent_queue queues[CADRE_MAX_PLAYERS]; ///< By seat.
    cadre_bytes scratch;
} remote_clients;

/// `clients` must be zero. Call remote_clients_free even after a failure.
bool remote_clients_init(remote_clients *clients, const cadre_host *host,
                         const cadre_transport *transport, uint32_t rate, cadre_error *error);
void remote_clients_free(remote_clients *clients);

/// Writes a line in the server's log.
CADRE_PRINTF(2) void remote_clients_note(const remote_clients *clients, const char *format, ...);

/// Null if there is none.
remote_client *remote_clients_find(remote_clients *clients, cadre_peer peer);

uint32_t remote_clients_count_ready_players(const remote_clients *clients);

/// Adds a new connection, which has no seat yet.
void remote_clients_add(remote_clients *clients, cadre_peer peer, const char *address);

/// Gives a client the seat that it wants, or fails with the reason.
bool remote_clients_seat(remote_clients *clients, remote_client *client, uint32_t wanted,
                         cadre_error *error);

void remote_clients_send(remote_clients *clients, const remote_client *client,
                         const any_message *said);

/// Frees the seat of a client that has left, and ends its connection.
void remote_clients_remove(remote_clients *clients, remote_client *client, const char *reason);

/// The same for one that has not left by itself, and is told the reason.
void remote_clients_dismiss(remote_clients *clients, remote_client *client, const char *reason);

static inline bool remote_client_plays(const remote_client *client) {
    return client->joined && client->seat != SEAT_SPECTATOR;
}

typedef struct client_name {
    char text[80];
} client_name;

/// "player 3 (127.0.0.1:4000)"
client_name remote_client_name(const remote_client *client);

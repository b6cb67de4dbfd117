// See remote_clients.h.
#include "remote_clients.h"

#include <game/server.h>

#include <inttypes.h>

bool remote_clients_init(remote_clients *clients, const cadre_host *host,
                         const cadre_transport *transport, uint32_t rate, cadre_error *error) {
    clients->host = host;
    clients->transport = *transport;
    for (uint32_t seat = 0; seat < CADRE_MAX_PLAYERS; seat++) {
        if (!intent_queue_init(&clients->queues[seat], rate, error)) {
            return false;
        }
    }
    return true;
}

void remote_clients_free(remote_clients *clients) {
    for (uint32_t seat = 0; seat < CADRE_MAX_PLAYERS; seat++) {
        intent_queue_free(&clients->queues[seat]);
    }
    cadre_bytes_free(&clients->scratch);
}

void remote_clients_note(const remote_clients *clients, const char *format, ...) {
    cadre_error line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    clients->host->log(clients->host, CADRE_LOG_NOTE, line.message);
}

client_name remote_client_name(const remote_client *client) {
    client_name name;
    if (!client->joined) {
        snprintf(name.text, sizeof name.text, "%s", client->address);
    } else if (client->seat == SEAT_SPECTATOR) {
        snprintf(name.text, sizeof name.text, "a spectator (%s)", client->address);
    } else {
        snprintf(name.text, sizeof name.text, "player %u (%s)", client->seat, client->address);
    }
    return name;
}

remote_client *remote_clients_find(remote_clients *clients, cadre_peer peer) {
    for (uint32_t i = 0; i < MAX_REMOTE_CLIENTS; i++) {
        if (cadre_peer_equal(clients->items[i].peer, peer)) {
            return &clients->items[i];
        }
    }
    return NULL;
}

uint32_t remote_clients_count_ready_players(const remote_clients *clients) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < MAX_REMOTE_CLIENTS; i++) {
        count += clients->items[i].ready && remote_client_plays(&clients->items[i]);
    }
    return count;
}

void remote_clients_send(remote_clients *clients, const remote_client *client,
                         const any_message *said) {
    message_send(&clients->transport, client->peer, said, &clients->scratch);
}

// Leaving

void remote_clients_remove(remote_clients *clients, remote_client *client, const char *reason) {
    remote_clients_note(clients, "%s %s at tick %" PRIu64 ": %.300s",
                        remote_client_name(client).text, client->ready ? "left" : "did not join",
                        clients->tick, reason);
    if (remote_client_plays(client)) {
        intent_queue_clear(&clients->queues[client->seat]);
    }
    clients->transport.disconnect(clients->transport.self, client->peer);
    *client = (remote_client){0};
}

void remote_clients_dismiss(remote_clients *clients, remote_client *client, const char *reason) {
    remote_clients_send(clients, client, &(any_message){MESSAGE_FAREWELL, .farewell = reason});
    remote_clients_remove(clients, client, reason);
}

// Joining

void remote_clients_add(remote_clients *clients, cadre_peer peer, const char *address) {
    remote_client *added = remote_clients_find(clients, (cadre_peer){0});
    if (!added) {
        clients->transport.disconnect(clients->transport.self, peer);
        return;
    }
    *added = (remote_client){.peer = peer, .heard_ns = clients->now_ns};
    snprintf(added->address, sizeof added->address, "%s", address);
}

static uint32_t count_holders(const remote_clients *clients, uint32_t seat) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < MAX_REMOTE_CLIENTS; i++) {
        count += clients->items[i].joined && clients->items[i].seat == seat;
    }
    return count;
}

/// False if there is none. SEAT_ANY becomes a player's number.
static bool find_free_seat(const remote_clients *clients, uint32_t *wanted) {
    if (*wanted != SEAT_ANY) {
        uint32_t room = *wanted == SEAT_SPECTATOR ? CADRE_MAX_SPECTATORS : 1;
        return count_holders(clients, *wanted) < room;
    }
    for (uint32_t seat = 0; seat < CADRE_MAX_PLAYERS; seat++) {
        if (count_holders(clients, seat) == 0) {
            *wanted = seat;
            return true;
        }
    }
    return false;
}

/// Of those who have such a seat, the one who has been absent longest. Null if none is absent.
static remote_client *find_absent_holder(remote_clients *clients, uint32_t wanted) {
    remote_client *found = NULL;
    for (uint32_t i = 0; i < MAX_REMOTE_CLIENTS; i++) {
        remote_client *client = &clients->items[i];
        bool holds = wanted == SEAT_ANY ? remote_client_plays(client)
                                        : client->joined && client->seat == wanted;
        bool absent = clients->now_ns - client->heard_ns >= ABSENCE_SECONDS * CADRE_NS_PER_SECOND;
        if (holds && absent && (!found || client->heard_ns < found->heard_ns)) {
            found = client;
        }
    }
    return found;
}

static bool choose_seat(remote_clients *clients, uint32_t *wanted, cadre_error *error) {
    if (find_free_seat(clients, wanted)) {
        return true;
    }
    // Nobody need wait for the connection of a client that has crashed to time out.
    remote_client *absent = find_absent_holder(clients, *wanted);
    if (absent) {
        *wanted = absent->seat;
        remote_clients_dismiss(clients, absent,
                               "it fell silent, and another connection took its seat");
        return true;
    }
    if (*wanted == SEAT_SPECTATOR) {
        return cadre_fail(error, "there are %d spectators already", CADRE_MAX_SPECTATORS);
    }
    if (*wanted == SEAT_ANY) {
        return cadre_fail(error, "there are %d players already", CADRE_MAX_PLAYERS);
    }
    return cadre_fail(error, "player %u is playing already", *wanted);
}

bool remote_clients_seat(remote_clients *clients, remote_client *client, uint32_t wanted,
                         cadre_error *error) {
    if (!choose_seat(clients, &wanted, error)) {
        return false;
    }
    client->joined = true;
    client->seat = wanted;
    client->request = WANTS_WHOLE_STATE;
    client->heard_ns = clients->now_ns;
    return true;
}

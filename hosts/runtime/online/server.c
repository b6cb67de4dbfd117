// The server's clock and its tick.
#include "server_messages.h"
#include "state_sender.h"

#include "drivers/recorder_private.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/// A server that falls further behind than this skips the rest of the lost time.
#define LONGEST_CATCH_UP_SECONDS 0.5

/// After the last tick, the server stays for the clients that may still lack it.
#define LONGEST_LINGER_NS (10 * CADRE_NS_PER_SECOND)
#define LINGER_SILENCE_NS (3 * CADRE_NS_PER_SECOND)

#define LONGEST_WAIT_NS (KEEP_ALIVE_NS / 4)

struct cadre_server {
    cadre_world *world;
    cadre_transport transport;
    cadre_recorder *recorder;
    uint32_t rate;
    uint32_t players_needed;

    uint64_t now_ns;
    bool started;
    uint64_t first_tick, last_tick;
    uint64_t started_ns; ///< When the lead-in began. It moves if the machine cannot keep up.
    uint64_t ended_ns;   ///< 0 until then.

    bool too_large; ///< The state was, after the last tick.
    tick_log log;
    recent_states states;
    remote_clients clients;
    cadre_server_statistics statistics;
};

cadre_server *cadre_server_open(cadre_game *game, const cadre_transport *transport,
                                const cadre_server_options *options, cadre_error *error) {
    if (!check_state_size(cadre_game_world(game), error)) {
        return NULL;
    }
    cadre_server *server = calloc(1, sizeof *server);
    if (!server) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    server->world = cadre_game_world(game);
    server->transport = *transport;
    server->recorder = options->recorder;
    server->players_needed = options->players;
    const cadre_world_header *header = cadre_world_header_of(server->world);
    server->rate = header->rate;
    server->first_tick = server->clients.tick = header->tick;
    uint64_t updates = options->ticks ? earlier(*options->ticks, NO_LAST_TICK) : NO_LAST_TICK;
    server->last_tick = earlier(header->tick + updates, NO_LAST_TICK);
    const cadre_host *host = cadre_registry_host(cadre_game_registry(game));
    if (!tick_log_init(&server->log, server->world, error) ||
        !recent_states_init(&server->states, game, error) ||
        !remote_clients_init(&server->clients, host, transport, server->rate, error)) {
        cadre_server_close(server);
        return NULL;
    }
    return server;
}

void cadre_server_close(cadre_server *server) {
    if (!server) {
        return;
    }
    if (server->recorder && server->log.tick == server->first_tick) {
        recorder_withdraw(server->recorder);
    }
    remote_clients_free(&server->clients);
    recent_states_free(&server->states);
    tick_log_free(&server->log);
    free(server);
}

// Time

static double seconds_since_start(const cadre_server *server) {
    return (double)(server->now_ns - server->started_ns) / CADRE_NS_PER_SECOND;
}

/// What a ticks_message calls `clock_us`.
static uint64_t clock_us(const cadre_server *server) {
    double seconds = (double)server->first_tick / server->rate + seconds_since_start(server);
    return server->started ? (uint64_t)(seconds * 1e6) + 1 : 0;
}

/// Negative once it is overdue.
static double seconds_to_next_tick(const cadre_server *server) {
    double due =
        LEAD_IN_SECONDS + (double)(server->log.tick + 1 - server->first_tick) / server->rate;
    return due - seconds_since_start(server);
}

static bool is_running(const cadre_server *server) {
    return server->started && server->log.tick < server->last_tick;
}

// The tick

static void gather_inputs(cadre_server *server, cadre_input *inputs) {
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        bool on_time =
            intent_queue_make_input(&server->clients.queues[player], server->log.tick + 1,
                                    &server->log.newest.inputs[player], &inputs[player]);
        server->statistics.late_inputs += !on_time;
    }
}

static void watch_state_size(cadre_server *server) {
    cadre_error excess;
    bool too_large = !check_state_size(server->world, &excess);
    if (too_large && !server->too_large) {
        cadre_warn(server->clients.host, "from tick %" PRIu64 " nobody can join or be repaired: %s",
                   server->clients.tick, excess.message);
    }
    server->too_large = too_large;
}

static bool run_tick(cadre_server *server, cadre_error *error) {
    cadre_recorder *recorder = server->recorder;
    tick_record record;
    gather_inputs(server, record.inputs);
    if (recorder && !cadre_recorder_begin_tick(recorder, record.inputs, error)) {
        return false;
    }
    if (!cadre_world_update(server->world, record.inputs, error)) {
        return false;
    }
    if (recorder && !cadre_recorder_end_tick(recorder, error)) {
        return false;
    }
    record.hash = (uint32_t)cadre_world_hash(server->world);
    server->clients.tick++;
    watch_state_size(server);
    return tick_log_add(&server->log, &record, error) && recent_states_add(&server->states, error);
}

static bool run_due_ticks(cadre_server *server, cadre_error *error) {
    double lost = is_running(server) ? -seconds_to_next_tick(server) - LONGEST_CATCH_UP_SECONDS : 0;
    server->started_ns += (uint64_t)(fmax(lost, 0) * CADRE_NS_PER_SECOND);
    // On a machine that is too slow, clients are still heard and told between the ticks.
    const cadre_transport *transport = &server->transport;
    while (is_running(server) && seconds_to_next_tick(server) <= 0 &&
           transport->now_ns(transport->self) - server->now_ns < KEEP_ALIVE_NS) {
        if (!run_tick(server, error)) {
            return false;
        }
    }
    return true;
}

static void note_end(cadre_server *server) {
    if (!server->ended_ns) {
        server->ended_ns = later(server->now_ns, 1);
        remote_clients_note(&server->clients, "the match ends at tick %" PRIu64, server->log.tick);
    }
}

bool cadre_server_poll(cadre_server *server, cadre_error *error) {
    remote_clients *clients = &server->clients;
    server->now_ns = clients->now_ns = server->transport.now_ns(server->transport.self);
    server_hear_clients(clients, server->ended_ns != 0, &server->statistics);
    if (!server->started && !server->ended_ns &&
        remote_clients_count_ready_players(clients) >= server->players_needed) {
        server->started = true;
        server->started_ns = server->now_ns;
        remote_clients_note(clients, "the match starts");
    }
    if (!run_due_ticks(server, error) ||
        !send_next_state(clients, &server->states, &server->log, &server->statistics, error)) {
        return false;
    }
    if (server->started && server->log.tick == server->last_tick) {
        note_end(server);
    }
    server_tell_clients(clients, &server->log, clock_us(server), server->last_tick);
    return true;
}

void cadre_server_end_match(cadre_server *server) {
    server->last_tick = server->log.tick;
    note_end(server);
}

bool cadre_server_is_over(const cadre_server *server) {
    bool awaited = false;
    for (uint32_t i = 0; i < MAX_REMOTE_CLIENTS; i++) {
        const remote_client *client = &server->clients.items[i];
        awaited |= client->joined && server->now_ns - client->heard_ns < LINGER_SILENCE_NS;
    }
    return server->ended_ns && (!awaited || server->now_ns > server->ended_ns + LONGEST_LINGER_NS);
}

static void wait_for_work(cadre_server *server) {
    const cadre_transport *transport = &server->transport;
    server->now_ns = transport->now_ns(transport->self);
    double wait_ns = is_running(server) ? seconds_to_next_tick(server) * 1e9 + 1 : INFINITY;
    if (transport->wait && wait_ns > 0) {
        transport->wait(transport->self, (uint64_t)fmin(wait_ns, LONGEST_WAIT_NS));
    }
}

bool cadre_server_run(cadre_server *server, const volatile sig_atomic_t *stop, cadre_error *error) {
    while (!cadre_server_is_over(server)) {
        wait_for_work(server);
        if (stop && *stop) {
            cadre_server_end_match(server);
        }
        if (!cadre_server_poll(server, error)) {
            return false;
        }
    }
    return true;
}

cadre_server_statistics cadre_server_count(const cadre_server *server) {
    return server->statistics;
}

// The server's clock and its tick.
#include "server_private.h"

#include "drivers/recorder_private.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/// Time that the machine has lost beyond this is not made up for.
#define LONGEST_CATCH_UP_SECONDS 0.5

/// After the last tick it goes on for the clients that still lack it, while any of them speaks.
#define LONGEST_LINGER_NS (10 * CADRE_NS_PER_SECOND)
#define LINGER_SILENCE_NS (3 * CADRE_NS_PER_SECOND)

#define LONGEST_WAIT_NS (KEEP_ALIVE_NS / 4)

void server_note(const cadre_server *server, const char *format, ...) {
    cadre_error line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.message, sizeof line.message, format, arguments);
    va_end(arguments);
    server->host->log(server->host, CADRE_LOG_NOTE, line.message);
}

static bool open_histories(cadre_server *server, cadre_error *error) {
    uint32_t length = history_length(server->rate);
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        if (!history_init(&server->seats[player].intents, length, sizeof(cadre_input), error)) {
            return false;
        }
    }
    length += STATE_TIME_LIMIT_SECONDS * server->rate;
    if (!history_init(&server->records, length, sizeof(cadre_bytes), error)) {
        return false;
    }
    history_add(&server->records, server->tick);
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        cadre_world_last_input(server->world, player, &server->record.inputs[player]);
    }
    return states_open(server, error);
}

cadre_server *cadre_server_open(cadre_game *game, const cadre_transport *transport,
                                const cadre_server_options *options, cadre_error *error) {
    cadre_server *server = calloc(1, sizeof *server);
    if (!server) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    server->game = game;
    server->world = cadre_game_world(game);
    server->host = cadre_registry_host(cadre_game_registry(game));
    server->transport = *transport;
    server->recorder = options->recorder;
    server->players_needed = options->players;
    const cadre_world_header *header = cadre_world_header_of(server->world);
    server->rate = header->rate;
    server->first_tick = server->tick = header->tick;
    uint64_t updates = options->ticks ? earlier(*options->ticks, NO_LAST_TICK) : NO_LAST_TICK;
    server->last_tick = earlier(server->tick + updates, NO_LAST_TICK);
    if (!open_histories(server, error)) {
        cadre_server_close(server);
        return NULL;
    }
    return server;
}

void cadre_server_close(cadre_server *server) {
    if (!server) {
        return;
    }
    if (server->recorder && server->tick == server->first_tick) {
        recorder_withdraw(server->recorder);
    }
    states_close(server);
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        history_free(&server->seats[player].intents);
    }
    for (uint32_t i = 0; i < server->records.length; i++) {
        cadre_bytes_free(history_place(&server->records, i));
    }
    history_free(&server->records);
    cadre_bytes_free(&server->message_bytes);
    cadre_bytes_free(&server->record_bytes);
    free(server);
}

// Time

static double seconds_since_start(const cadre_server *server) {
    return (double)(server->now_ns - server->started_ns) / CADRE_NS_PER_SECOND;
}

uint64_t server_clock_us(const cadre_server *server) {
    double seconds = (double)server->first_tick / server->rate + seconds_since_start(server);
    return server->started ? (uint64_t)(seconds * 1e6) + 1 : 0;
}

/// Negative once it is overdue.
static double seconds_to_next_tick(const cadre_server *server) {
    double due = LEAD_IN_SECONDS + (double)(server->tick + 1 - server->first_tick) / server->rate;
    return due - seconds_since_start(server);
}

static bool is_running(const cadre_server *server) {
    return server->started && server->tick < server->last_tick;
}

// The tick

static void gather_inputs(cadre_server *server, cadre_input *inputs) {
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        bool on_time = seat_make_input(&server->seats[player], server->tick + 1, server->rate,
                                       &server->record.inputs[player], &inputs[player]);
        server->statistics.late_inputs += !on_time;
    }
}

static bool run_tick(cadre_server *server, cadre_error *error) {
    cadre_recorder *recorder = server->recorder;
    tick_record record;
    gather_inputs(server, record.inputs);
    if ((recorder && !cadre_recorder_begin_tick(recorder, record.inputs, error)) ||
        !cadre_world_update(server->world, record.inputs, error) ||
        (recorder && !cadre_recorder_end_tick(recorder, error))) {
        return false;
    }
    record.hash = (uint32_t)cadre_world_hash(server->world);
    cadre_bytes *written = history_add(&server->records, ++server->tick);
    cadre_bytes_clear(written);
    tick_record_put(written, &server->record, &record);
    server->record = record;
    return cadre_bytes_are_sound(written, error) && states_remember(server, error);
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
        server_note(server, "the match ends at tick %" PRIu64, server->tick);
    }
}

bool cadre_server_poll(cadre_server *server, cadre_error *error) {
    server->now_ns = server->transport.now_ns(server->transport.self);
    guests_hear(server);
    if (!server->started && !server->ended_ns &&
        guests_count_ready_players(server) >= server->players_needed) {
        server->started = true;
        server->started_ns = server->now_ns;
        server_note(server, "the match starts");
    }
    if (!run_due_ticks(server, error) || !states_serve(server, error)) {
        return false;
    }
    if (server->started && server->tick == server->last_tick) {
        note_end(server);
    }
    guests_tell(server);
    return true;
}

void cadre_server_end_match(cadre_server *server) {
    server->last_tick = server->tick;
    note_end(server);
}

bool cadre_server_is_over(const cadre_server *server) {
    bool awaited = false;
    for (const guest *asked = server->guests; asked < server->guests + MAX_GUESTS; asked++) {
        awaited |= asked->joined && server->now_ns - asked->heard_ns < LINGER_SILENCE_NS;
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

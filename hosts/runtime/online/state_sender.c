// See state_sender.h.
#include "state_sender.h"

#include <inttypes.h>

#define STATE_INTERVAL_NS CADRE_NS_PER_SECOND ///< Between two states for one client.
#define STATE_TIME_LIMIT_NS (STATE_TIME_LIMIT_SECONDS * CADRE_NS_PER_SECOND)

static uint64_t size_of_table(const cadre_table *table) {
    uint64_t row_size = 0;
    for (uint32_t i = 0; i < table->column_count; i++) {
        row_size += table->columns[i].layout->size;
    }
    return row_size * table->count;
}

bool check_state_size(const cadre_world *world, cadre_error *error) {
    uint64_t total = 0, most = 0;
    const char *largest = "";
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        uint64_t size = size_of_table(table);
        total += size;
        if (size > most) {
            most = size;
            largest = table->name;
        }
    }
    return total <= LARGEST_STATE ||
           cadre_fail(error,
                      "the match's state is larger than the %zu MB that can be sent, with %" PRIu64
                      " MB in %s",
                      LARGEST_STATE >> 20, most >> 20, largest);
}

static bool needs_state(const remote_client *client, const tick_log *log, uint64_t now_ns) {
    if (!client->joined || client->states_taken < client->states_sent) {
        return false;
    }
    if (client->states_sent > 0 && now_ns - client->state_sent_ns < STATE_INTERVAL_NS) {
        return false;
    }
    return client->request != WANTS_NOTHING ||
           !tick_log_reaches_back_to(log, client->acknowledged_tick);
}

/// The transport holds a copy for each client, so large states take turns.
static bool is_much_on_its_way(const remote_clients *clients) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < MAX_REMOTE_CLIENTS; i++) {
        const remote_client *client = &clients->items[i];
        bytes += client->states_taken < client->states_sent ? client->state_bytes : 0;
    }
    return bytes > LARGEST_STATE;
}

/// Null if nobody needs a state.
static remote_client *choose_client(remote_clients *clients, const tick_log *log) {
    remote_client *chosen = NULL;
    for (uint32_t i = 0; i < MAX_REMOTE_CLIENTS; i++) {
        remote_client *client = &clients->items[i];
        if (client->states_taken < client->states_sent &&
            clients->now_ns - client->state_sent_ns > STATE_TIME_LIMIT_NS) {
            remote_clients_dismiss(clients, client, "it took too long to receive the state");
        } else if (needs_state(client, log, clients->now_ns) &&
                   (!chosen || client->state_sent_ns < chosen->state_sent_ns)) {
            chosen = client;
        }
    }
    return chosen;
}

static void send_state(remote_clients *clients, remote_client *client, const tick_log *log,
                       const state_message *images) {
    any_message said = {MESSAGE_STATE, .state = *images};
    said.state.seat = client->seat;
    said.state.tick = log->tick;
    cadre_copy_inputs(said.state.inputs, log->newest.inputs);
    remote_clients_send(clients, client, &said);
    if (!client->ready || !tick_log_reaches_back_to(log, client->acknowledged_tick)) {
        client->acknowledged_tick = log->tick;
    }
    client->states_sent++;
    client->state_bytes = images->disputed.size + images->image.size;
    client->state_sent_ns = clients->now_ns;
    client->request = WANTS_NOTHING;
}

bool send_next_state(remote_clients *clients, recent_states *states, const tick_log *log,
                     cadre_server_statistics *statistics, cadre_error *error) {
    remote_client *client = choose_client(clients, log);
    if (!client || is_much_on_its_way(clients)) {
        return true;
    }
    cadre_error excess;
    if (!check_state_size(cadre_game_world(states->game), &excess)) {
        remote_clients_dismiss(clients, client, excess.message);
        return true;
    }
    if (client->request == WANTS_REPAIR) {
        statistics->repairs++;
        remote_clients_note(clients, "%s differs at tick %" PRIu64 ", and is sent a repair",
                            remote_client_name(client).text, client->differs_at);
    } else if (client->request == WANTS_NOTHING) {
        remote_clients_note(clients, "%s has fallen too far behind, and is sent the state",
                            remote_client_name(client).text);
    }
    state_message images = {0};
    bool repairs =
        client->request == WANTS_REPAIR && recent_states_can_repair(states, client->differs_at);
    bool made = repairs ? recent_states_make_repair(states, client->differs_at, &images, error)
                        : recent_states_make_whole(states, &images, error);
    if (made) {
        send_state(clients, client, log, &images);
    }
    return made;
}

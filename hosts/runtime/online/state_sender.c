// See state_sender.h.
#include "state_sender.h"

#include <inttypes.h>

#define STATE_INTERVAL_NS CADRE_NS_PER_SECOND ///< Between two states for one client.
#define STATE_TIME_LIMIT_NS (STATE_TIME_LIMIT_SECONDS * CADRE_NS_PER_SECOND)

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
    const size_t room_for_inputs = 16 << 10;
    if (images->disputed.size + images->image.size > CADRE_LARGE_MESSAGE - room_for_inputs) {
        remote_clients_dismiss(clients, client, "the match's state is too large to send");
        return;
    }
    any_message said = {MESSAGE_STATE, .state = *images};
    said.state.seat = client->seat;
    said.state.tick = log->tick;
    memcpy(said.state.inputs, log->newest.inputs, sizeof said.state.inputs);
    remote_clients_send(clients, client, &said);
    if (!client->ready || !tick_log_reaches_back_to(log, client->acknowledged_tick)) {
        client->acknowledged_tick = log->tick;
    }
    client->states_sent++;
    client->state_sent_ns = clients->now_ns;
    client->request = WANTS_NOTHING;
}

bool send_next_state(remote_clients *clients, recent_states *states, const tick_log *log,
                     cadre_server_statistics *statistics, cadre_error *error) {
    remote_client *client = choose_client(clients, log);
    if (!client) {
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

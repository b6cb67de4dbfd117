// See server_messages.h.
#include "server_messages.h"

#include <inttypes.h>

#define SHORTEST_GAP_NS (CADRE_NS_PER_SECOND / 64)

enum {
    MAX_EVENTS_PER_POLL = 1024, ///< So that no flood keeps a tick from running.
    MAX_MESSAGES_AT_ONCE = 8,
};

// Hearing

typedef struct listener {
    remote_clients *clients;
    bool match_is_over;
    cadre_server_statistics *statistics;
} listener;

static bool hear_join(const listener *self, remote_client *sender, const join_message *join,
                      cadre_error *error) {
    if (sender->joined) {
        return cadre_fail(error, "it asked to join twice");
    }
    if (join->version != PROTOCOL_VERSION) {
        return cadre_fail(error, "the server speaks protocol %d, and the client %" PRIu64,
                          PROTOCOL_VERSION, join->version);
    }
    if (self->match_is_over) {
        return cadre_fail(error, "the match is over");
    }
    return remote_clients_seat(self->clients, sender, (uint32_t)join->seat, error);
}

static bool hear_intents(const listener *self, remote_client *sender, const intents_message *heard,
                         cadre_error *error) {
    remote_clients *clients = self->clients;
    if (!sender->joined || heard->stamp_us <= sender->stamp_us) {
        return true; // It has overtaken the join, or been overtaken by a newer one.
    }
    if (heard->states_taken > sender->states_sent || heard->received_tick > clients->tick) {
        return cadre_fail(error, "it acknowledged what was never sent");
    }
    sender->stamp_us = heard->stamp_us;
    sender->stamp_heard_ns = sender->heard_ns = clients->now_ns;
    sender->states_taken = later(sender->states_taken, heard->states_taken);
    if (sender->states_taken == 0) {
        return true;
    }
    if (!sender->ready) {
        sender->ready = true;
        self->statistics->joins++;
        remote_clients_note(clients, "%s joined at tick %" PRIu64, remote_client_name(sender).text,
                            clients->tick);
    }
    sender->acknowledged_tick = later(sender->acknowledged_tick, heard->received_tick);
    if (heard->states_taken == sender->states_sent) {
        // A state that was long on its way takes a client back behind what it had acknowledged.
        sender->acknowledged_tick = heard->received_tick;
        sender->request = (state_request)heard->request;
        sender->differs_at = heard->differs_at;
    }
    if (remote_client_plays(sender) &&
        !intent_queue_add(&clients->queues[sender->seat], heard, clients->tick)) {
        return cadre_fail(error, "it sent a malformed input");
    }
    return true;
}

static bool hear_message(const listener *self, remote_client *sender,
                         const cadre_transport_event *event, cadre_error *error) {
    any_message heard;
    if (event->message_size > CADRE_SMALL_MESSAGE ||
        !message_read(event->message, event->message_size, &heard)) {
        return cadre_fail(error, "it sent a malformed message");
    }
    switch (heard.kind) {
    case MESSAGE_JOIN:
        return hear_join(self, sender, &heard.join, error);
    case MESSAGE_INTENTS:
        return hear_intents(self, sender, &heard.intents, error);
    case MESSAGE_FAREWELL:
        remote_clients_remove(self->clients, sender, heard.farewell);
        return true;
    default:
        return cadre_fail(error, "it sent a message that only a server may");
    }
}

static void hear_event(const listener *self, const cadre_transport_event *event) {
    if (event->kind == CADRE_PEER_CONNECTED) {
        remote_clients_add(self->clients, event->peer, event->text);
        return;
    }
    remote_client *sender = remote_clients_find(self->clients, event->peer);
    if (!sender) {
        return;
    }
    cadre_error offence;
    if (event->kind == CADRE_PEER_LOST) {
        remote_clients_remove(self->clients, sender, event->text);
    } else if (event->kind == CADRE_PEER_MESSAGE && !hear_message(self, sender, event, &offence)) {
        remote_clients_dismiss(self->clients, sender, offence.message);
    }
}

void server_hear_clients(remote_clients *clients, bool match_is_over,
                         cadre_server_statistics *statistics) {
    const listener self = {clients, match_is_over, statistics};
    const cadre_transport *transport = &clients->transport;
    cadre_transport_event event = {.size = sizeof event};
    for (uint32_t i = 0; i < MAX_EVENTS_PER_POLL && transport->next_event(transport->self, &event);
         i++) {
        hear_event(&self, &event);
    }
    for (uint32_t i = 0; i < MAX_REMOTE_CLIENTS; i++) {
        remote_client *client = &clients->items[i];
        if (client->peer.generation && clients->now_ns - client->heard_ns > SILENCE_LIMIT_NS) {
            remote_clients_dismiss(clients, client, "it was silent for too long");
        }
    }
}

// Telling

static void tell_ticks(remote_clients *clients, remote_client *client, const tick_log *log,
                       ticks_message ticks) {
    ticks.echo_us = client->stamp_us;
    ticks.held_us = (clients->now_ns - client->stamp_heard_ns) / 1000;
    ticks.first_tick = client->acknowledged_tick + 1;
    if (remote_client_plays(client)) {
        ticks.received_intent = clients->queues[client->seat].received;
        ticks.applied_intent = clients->queues[client->seat].applied;
    }
    bool can_follow = client->ready && tick_log_reaches_back_to(log, client->acknowledged_tick);
    cadre_bytes records = {0};
    for (uint32_t i = 0; i < MAX_MESSAGES_AT_ONCE; i++) {
        cadre_bytes_clear(&records);
        uint64_t count = can_follow ? tick_log_put(log, ticks.first_tick, &records) : 0;
        ticks.records = cadre_reader_of(&records);
        remote_clients_send(clients, client, &(any_message){MESSAGE_TICKS, .ticks = ticks});
        ticks.first_tick += count;
        if (count == 0 || ticks.first_tick > log->tick) {
            break;
        }
    }
    cadre_bytes_free(&records);
    client->told_ns = clients->now_ns;
    client->told_tick = log->tick;
}

void server_tell_clients(remote_clients *clients, const tick_log *log, uint64_t clock_us,
                         uint64_t last_tick) {
    for (uint32_t i = 0; i < MAX_REMOTE_CLIENTS; i++) {
        remote_client *client = &clients->items[i];
        uint64_t gap = client->told_tick < log->tick ? SHORTEST_GAP_NS : KEEP_ALIVE_NS;
        if (client->stamp_us && clients->now_ns - client->told_ns >= gap) {
            tell_ticks(clients, client, log,
                       (ticks_message){.clock_us = clock_us, .last_tick = last_tick});
        }
    }
    clients->transport.flush(clients->transport.self);
}

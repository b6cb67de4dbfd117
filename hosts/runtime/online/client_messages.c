// What a client hears from the server, and what it tells it.
#include "client_private.h"

enum {
    MAX_EVENTS_PER_POLL = 1024, ///< So that no flood keeps a frame from being drawn.
};

static uint64_t read_time(const cadre_client *client) {
    return client->transport.now_ns(client->transport.self);
}

static uint64_t stamp_of(const cadre_client *client, uint64_t ns) {
    return (ns - client->opened_ns) / 1000;
}

static void hear_time(cadre_client *client, const ticks_message *heard) {
    if (heard->echo_us <= client->echo_us || heard->echo_us > client->stamp_us) {
        return;
    }
    client->echo_us = heard->echo_us;
    double sent = (double)heard->echo_us / 1e6;
    double held = (double)heard->held_us / 1e6;
    double trip = (double)stamp_of(client, client->heard_ns) / 1e6 - sent - held;
    pace_measure_trip(&client->pace, trip > 0 ? trip : 0);
    if (heard->clock_us) {
        double arrived = (double)heard->clock_us / 1e6 - LEAD_IN_SECONDS - held;
        pace_sight_server(&client->pace, sent, arrived);
    }
}

/// Records that follow a lost message cannot be read yet. They will be sent again.
static bool hear_records(cadre_client *client, const ticks_message *heard) {
    const tick_record *base =
        heard->first_tick ? history_find(&client->records, heard->first_tick - 1) : NULL;
    if (!base) {
        return true;
    }
    tick_record record = *base;
    cadre_reader records = heard->records;
    uint64_t furthest = client->confirmed + client->records.length - 1;
    for (uint64_t tick = heard->first_tick; records.size > 0 && tick <= furthest; tick++) {
        tick_record_take(&records, &record);
        if (!records.failed && tick > client->received) {
            *(tick_record *)history_add(&client->records, tick) = record;
            client->received = tick;
            client->has_news = true;
        }
    }
    return !records.failed;
}

static bool hear_ticks(cadre_client *client, const ticks_message *heard) {
    hear_time(client, heard);
    client->last_tick = earlier(client->last_tick, heard->last_tick);
    client->received_intent = later(client->received_intent, heard->received_intent);
    client->applied_intent = later(client->applied_intent, heard->applied_intent);
    uint64_t had = client->received;
    if (!hear_records(client, heard)) {
        return false;
    }
    if (client->received > later(had, client->received_intent) &&
        history_find(&client->intents, client->received)) {
        pace_note_late(&client->pace);
    }
    return true;
}

static bool hear_message(cadre_client *client, const cadre_transport_event *event,
                         cadre_error *error) {
    any_message heard;
    bool sound = message_read(event->message, event->message_size, &heard);
    if (sound && heard.kind == MESSAGE_STATE) {
        return client_take_state(client, &heard.state, error);
    }
    if (sound && heard.kind == MESSAGE_FAREWELL) {
        cadre_fail(&client->loss, "the server %s: %s",
                   client->statistics.joined ? "dropped this client" : "refused", heard.farewell);
        return true;
    }
    return (sound && heard.kind == MESSAGE_TICKS && hear_ticks(client, &heard.ticks)) ||
           cadre_fail(error, "the server sent a malformed message");
}

static bool hear_event(cadre_client *client, const cadre_transport_event *event,
                       cadre_error *error) {
    client->heard_ns = read_time(client);
    if (event->kind == CADRE_PEER_CONNECTED) {
        client->server = event->peer;
        message_send(&client->transport, client->server,
                     &(any_message){MESSAGE_JOIN, .join = {PROTOCOL_VERSION, client->seat}},
                     &client->message_bytes);
    } else if (event->kind == CADRE_PEER_LOST) {
        cadre_fail(&client->loss, "%s: %s",
                   client->server.generation ? "the server is gone" : "cannot connect",
                   event->text);
    }
    return event->kind != CADRE_PEER_MESSAGE || hear_message(client, event, error);
}

bool client_hear(cadre_client *client, cadre_error *error) {
    const cadre_transport *transport = &client->transport;
    uint64_t began_ns = read_time(client);
    cadre_transport_event event = {.size = sizeof event};
    for (uint32_t i = 0; i < MAX_EVENTS_PER_POLL && !*client->loss.message &&
                         transport->next_event(transport->self, &event);
         i++) {
        if (!hear_event(client, &event, error)) {
            client_say_farewell(client, error->message);
            return false;
        }
    }
    if (client->server.generation && !*client->loss.message &&
        began_ns > client->heard_ns + SILENCE_LIMIT_NS) {
        cadre_fail(&client->loss, "the server is gone: it has been silent for too long");
    }
    return true;
}

/// Writes the oldest intents that the server lacks, and returns the tick of the first.
static uint64_t put_intents(cadre_client *client) {
    uint64_t first = client->present + 1;
    while (first - 1 > client->received_intent && history_find(&client->intents, first - 1)) {
        first--;
    }
    cadre_bytes *bytes = &client->record_bytes;
    cadre_bytes_clear(bytes);
    const cadre_input *before = &(const cadre_input){0};
    for (uint64_t tick = first; tick <= client->present; tick++) {
        const cadre_input *intent = history_place(&client->intents, tick);
        size_t size = bytes->size;
        cadre_put_input(bytes, before, intent);
        if (bytes->size > RECORDS_ROOM) {
            bytes->size = size;
            break;
        }
        before = intent;
    }
    return first;
}

void client_tell(cadre_client *client, uint64_t gap_ns) {
    uint64_t now_ns = read_time(client);
    if (!client->server.generation || now_ns - client->told_ns < gap_ns) {
        return;
    }
    client->told_ns = now_ns;
    client->stamp_us = later(stamp_of(client, now_ns), client->stamp_us + 1);
    any_message said = {MESSAGE_INTENTS, .intents = {
                                             .stamp_us = client->stamp_us,
                                             .states_taken = client->states_taken,
                                             .received_tick = client->received,
                                             .request = client->desync.request,
                                             .differs_at = client->desync.tick,
                                             .first_tick = put_intents(client),
                                         }};
    said.intents.records = cadre_reader_of(&client->record_bytes);
    message_send(&client->transport, client->server, &said, &client->message_bytes);
    client->transport.flush(client->transport.self);
}

void client_say_farewell(cadre_client *client, const char *reason) {
    if (client->server.generation) {
        message_send(&client->transport, client->server,
                     &(any_message){MESSAGE_FAREWELL, .farewell = reason}, &client->message_bytes);
        client->transport.disconnect(client->transport.self, client->server);
        client->transport.flush(client->transport.self);
        client->server = (cadre_peer){0};
    }
}

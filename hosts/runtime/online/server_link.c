// See server_link.h.
#include "server_link.h"

enum {
    MAX_EVENTS_PER_POLL = 1024, ///< So that no flood keeps a frame from being drawn.
};

void server_link_init(server_link *link, const cadre_transport *transport) {
    *link = (server_link){.transport = *transport};
    link->opened_ns = server_link_now_ns(link);
}

void server_link_free(server_link *link) {
    cadre_bytes_free(&link->message_bytes);
    cadre_bytes_free(&link->record_bytes);
    cadre_bytes_free(&link->parts);
}

uint64_t server_link_now_ns(const server_link *link) {
    return link->transport.now_ns(link->transport.self);
}

static uint64_t stamp_of(const server_link *link, uint64_t ns) {
    return (ns - link->opened_ns) / 1000;
}

static void send_message(server_link *link, const any_message *said) {
    message_send(&link->transport, link->server, said, &link->message_bytes);
}

static void hear_time(server_link *link, pace *timing, const ticks_message *heard) {
    if (heard->echo_us <= link->echo_us || heard->echo_us > link->stamp_us) {
        return;
    }
    link->echo_us = heard->echo_us;
    double sent = (double)heard->echo_us / 1e6;
    double held = (double)heard->held_us / 1e6;
    double trip = (double)stamp_of(link, link->heard_ns) / 1e6 - sent - held;
    pace_measure_trip(timing, trip > 0 ? trip : 0);
    if (heard->clock_us) {
        double arrived = (double)heard->clock_us / 1e6 - LEAD_IN_SECONDS - held;
        pace_measure_offset(timing, sent, arrived);
    }
}

static bool hear_ticks(server_link *link, replica *match, pace *timing,
                       const ticks_message *heard) {
    const known_inputs *known = &match->known;
    uint64_t had = known->received;
    hear_time(link, timing, heard);
    if (!replica_take_ticks(match, heard)) {
        return false;
    }
    bool ran_without_intent = known->received > later(had, known->received_intent);
    if (ran_without_intent && tick_ring_find(&known->intents, known->received)) {
        pace_note_late(timing);
    }
    return true;
}

static bool take_joined_parts(cadre_reader whole, replica *match, cadre_error *error) {
    any_message heard;
    if (!message_read(whole.data, whole.size, &heard) || heard.kind != MESSAGE_STATE) {
        return cadre_fail(error, "the server sent a malformed message");
    }
    return replica_take_state(match, &heard.state, error);
}

static bool hear_part(server_link *link, replica *match, const part_message *part,
                      cadre_error *error) {
    if (link->parts.size + part->bytes.size > 2 * LARGEST_IMAGE) { // A repair has two images.
        return cadre_fail(error, "the server sent a state that is too large");
    }
    cadre_put(&link->parts, part->bytes.data, part->bytes.size);
    if (!cadre_bytes_are_sound(&link->parts, error)) {
        return false;
    }
    if (!part->is_last) {
        return true;
    }
    bool taken = take_joined_parts(cadre_reader_of(&link->parts), match, error);
    cadre_bytes_free(&link->parts);
    return taken;
}

static bool hear_message(server_link *link, replica *match, pace *timing,
                         const cadre_transport_event *event, cadre_error *error) {
    any_message heard;
    if (message_read(event->message, event->message_size, &heard)) {
        if (heard.kind == MESSAGE_STATE) {
            return replica_take_state(match, &heard.state, error);
        }
        if (heard.kind == MESSAGE_PART) {
            return hear_part(link, match, &heard.part, error);
        }
        if (heard.kind == MESSAGE_FAREWELL) {
            cadre_fail(&link->loss, "the server %s: %s",
                       match->joined ? "dropped this client" : "refused", heard.farewell);
            return true;
        }
        if (heard.kind == MESSAGE_TICKS && hear_ticks(link, match, timing, &heard.ticks)) {
            return true;
        }
    }
    return cadre_fail(error, "the server sent a malformed message");
}

static bool hear_event(server_link *link, replica *match, pace *timing,
                       const cadre_transport_event *event, cadre_error *error) {
    link->heard_ns = server_link_now_ns(link);
    if (event->kind == CADRE_PEER_MESSAGE) {
        return hear_message(link, match, timing, event, error);
    }
    if (event->kind == CADRE_PEER_CONNECTED) {
        link->server = event->peer;
        send_message(link,
                     &(any_message){MESSAGE_JOIN, .join = {PROTOCOL_VERSION, match->known.seat}});
    } else if (event->kind == CADRE_PEER_LOST) {
        cadre_fail(&link->loss, "%s: %s",
                   link->server.generation ? "the server is gone" : "cannot connect", event->text);
    }
    return true;
}

bool server_link_hear(server_link *link, replica *match, pace *timing, cadre_error *error) {
    const cadre_transport *transport = &link->transport;
    uint64_t began_ns = server_link_now_ns(link);
    cadre_transport_event event = {.size = sizeof event};
    for (uint32_t i = 0; i < MAX_EVENTS_PER_POLL && !server_link_is_lost(link); i++) {
        if (!transport->next_event(transport->self, &event)) {
            break;
        }
        if (!hear_event(link, match, timing, &event, error)) {
            server_link_leave(link, error->message);
            return false;
        }
    }
    if (link->server.generation && !server_link_is_lost(link) &&
        began_ns > link->heard_ns + SILENCE_LIMIT_NS) {
        cadre_fail(&link->loss, "the server is gone: it has been silent for too long");
    }
    return true;
}

void server_link_tell(server_link *link, const replica *match, uint64_t gap_ns) {
    uint64_t now_ns = server_link_now_ns(link);
    if (!link->server.generation || now_ns - link->told_ns < gap_ns) {
        return;
    }
    link->told_ns = now_ns;
    link->stamp_us = later(stamp_of(link, now_ns), link->stamp_us + 1);
    intents_message said = {.stamp_us = link->stamp_us,
                            .states_taken = match->states_taken,
                            .received_tick = match->known.received,
                            .request = match->prediction.desync.request,
                            .differs_at = match->prediction.desync.tick};
    cadre_bytes_clear(&link->record_bytes);
    said.first_tick =
        known_inputs_put_intents(&match->known, match->prediction.present, &link->record_bytes);
    said.records = cadre_reader_of(&link->record_bytes);
    send_message(link, &(any_message){MESSAGE_INTENTS, .intents = said});
    link->transport.flush(link->transport.self);
}

void server_link_leave(server_link *link, const char *reason) {
    if (link->server.generation) {
        send_message(link, &(any_message){MESSAGE_FAREWELL, .farewell = reason});
        link->transport.disconnect(link->transport.self, link->server);
        link->transport.flush(link->transport.self);
        link->server = (cadre_peer){0};
    }
}

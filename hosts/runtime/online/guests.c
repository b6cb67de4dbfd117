// The server's connections: lets them in, reads their messages, and sends each the ticks it lacks.
#include "server_private.h"

#include <inttypes.h>

#define SHORTEST_GAP_NS (CADRE_NS_PER_SECOND / 64)

enum {
    MAX_EVENTS_PER_POLL = 1024, ///< So that no flood keeps a tick from running.
    MAX_MESSAGES_AT_ONCE = 8,
};

guest_name guest_name_of(const guest *named) {
    guest_name name;
    if (!named->joined) {
        snprintf(name.text, sizeof name.text, "%s", named->address);
    } else if (named->seat == SEAT_SPECTATOR) {
        snprintf(name.text, sizeof name.text, "a spectator (%s)", named->address);
    } else {
        snprintf(name.text, sizeof name.text, "player %u (%s)", named->seat, named->address);
    }
    return name;
}

static bool is_player(const guest *asked) {
    return asked->joined && asked->seat != SEAT_SPECTATOR;
}

uint32_t guests_count_ready_players(const cadre_server *server) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < MAX_GUESTS; i++) {
        count += server->guests[i].ready && is_player(&server->guests[i]);
    }
    return count;
}

// Leaving

static void let_go(cadre_server *server, guest *leaver, const char *reason) {
    server_note(server, "%s %s at tick %" PRIu64 ": %.300s", guest_name_of(leaver).text,
                leaver->ready ? "left" : "did not join", server->tick, reason);
    if (is_player(leaver)) {
        server->seats[leaver->seat].taken = false;
    }
    server->transport.disconnect(server->transport.self, leaver->peer);
    *leaver = (guest){0};
}

void guest_dismiss(cadre_server *server, guest *dismissed, const char *reason) {
    message_send(&server->transport, dismissed->peer,
                 &(any_message){MESSAGE_FAREWELL, .farewell = reason}, &server->message_bytes);
    let_go(server, dismissed, reason);
}

// Joining

static guest *find_guest(cadre_server *server, cadre_peer peer) {
    for (guest *found = server->guests; found < server->guests + MAX_GUESTS; found++) {
        if (cadre_peer_equal(found->peer, peer)) {
            return found;
        }
    }
    return NULL;
}

static void greet(cadre_server *server, const cadre_transport_event *event) {
    guest *newcomer = find_guest(server, (cadre_peer){0});
    if (!newcomer) {
        server->transport.disconnect(server->transport.self, event->peer);
        return;
    }
    *newcomer = (guest){.peer = event->peer, .heard_ns = server->now_ns};
    snprintf(newcomer->address, sizeof newcomer->address, "%s", event->text);
}

/// Returns how many have a seat, and one of them.
static uint32_t find_holders(cadre_server *server, uint32_t place, guest **holder) {
    uint32_t count = 0;
    for (guest *other = server->guests; other < server->guests + MAX_GUESTS; other++) {
        if (other->joined && other->seat == place) {
            *holder = other;
            count++;
        }
    }
    return count;
}

static bool choose_seat(cadre_server *server, uint32_t *wanted, cadre_error *error) {
    guest *holder = NULL;
    uint32_t holders = find_holders(server, *wanted, &holder);
    if (*wanted == SEAT_SPECTATOR) {
        return holders < CADRE_MAX_SPECTATORS ||
               cadre_fail(error, "there are %d spectators already", CADRE_MAX_SPECTATORS);
    }
    if (*wanted == SEAT_ANY) {
        for (*wanted = 0; *wanted < CADRE_MAX_PLAYERS && server->seats[*wanted].taken;) {
            ++*wanted;
        }
        return *wanted < CADRE_MAX_PLAYERS ||
               cadre_fail(error, "there are %d players already", CADRE_MAX_PLAYERS);
    }
    // Whoever comes back from a crash need not wait for the old connection to time out.
    if (holder && server->now_ns - holder->heard_ns < ABSENCE_SECONDS * CADRE_NS_PER_SECOND) {
        return cadre_fail(error, "player %u is playing already", *wanted);
    }
    if (holder) {
        guest_dismiss(server, holder, "it fell silent, and another connection took its seat");
    }
    return true;
}

static bool hear_join(cadre_server *server, guest *asker, const join_message *join,
                      cadre_error *error) {
    uint32_t place = (uint32_t)join->seat;
    if (asker->joined) {
        return cadre_fail(error, "it asked to join twice");
    }
    if (join->version != PROTOCOL_VERSION) {
        return cadre_fail(error, "the server speaks protocol %d, and the client %" PRIu64,
                          PROTOCOL_VERSION, join->version);
    }
    if (server->ended_ns) {
        return cadre_fail(error, "the match is over");
    }
    if (!choose_seat(server, &place, error)) {
        return false;
    }
    asker->joined = true;
    asker->seat = place;
    asker->request = WANTS_WHOLE_STATE;
    asker->heard_ns = server->now_ns;
    if (is_player(asker)) {
        seat_take(&server->seats[place]);
    }
    return true;
}

// Playing

static bool hear_intents(cadre_server *server, guest *sender, const intents_message *heard,
                         cadre_error *error) {
    if (!sender->joined || heard->stamp_us <= sender->stamp_us) {
        return true; // It has overtaken the join, or been overtaken by a newer one.
    }
    if (heard->states_taken > sender->states_sent || heard->received_tick > server->tick) {
        return cadre_fail(error, "it acknowledged what was never sent");
    }
    sender->stamp_us = heard->stamp_us;
    sender->stamp_heard_ns = sender->heard_ns = server->now_ns;
    sender->states_taken = later(sender->states_taken, heard->states_taken);
    if (sender->states_taken == 0) {
        return true;
    }
    if (!sender->ready) {
        sender->ready = true;
        server->statistics.joins++;
        server_note(server, "%s joined at tick %" PRIu64, guest_name_of(sender).text, server->tick);
    }
    sender->acknowledged_tick = later(sender->acknowledged_tick, heard->received_tick);
    if (heard->states_taken == sender->states_sent) {
        // A state that was long on its way takes a client back behind what it had acknowledged.
        sender->acknowledged_tick = heard->received_tick;
        sender->request = (state_request)heard->request;
        sender->differs_at = heard->differs_at;
    }
    return !is_player(sender) ||
           seat_hear(&server->seats[sender->seat], heard, server->tick, server->rate) ||
           cadre_fail(error, "it sent a malformed input");
}

static bool hear_message(cadre_server *server, guest *sender, const cadre_transport_event *event,
                         cadre_error *error) {
    any_message heard;
    if (event->message_size > CADRE_SMALL_MESSAGE ||
        !message_read(event->message, event->message_size, &heard)) {
        return cadre_fail(error, "it sent a malformed message");
    }
    switch (heard.kind) {
    case MESSAGE_JOIN:
        return hear_join(server, sender, &heard.join, error);
    case MESSAGE_INTENTS:
        return hear_intents(server, sender, &heard.intents, error);
    case MESSAGE_FAREWELL:
        let_go(server, sender, heard.farewell);
        return true;
    default:
        return cadre_fail(error, "it sent a message that only a server may");
    }
}

static void hear_event(cadre_server *server, const cadre_transport_event *event) {
    guest *sender = find_guest(server, event->peer);
    cadre_error offence;
    if (event->kind == CADRE_PEER_CONNECTED) {
        greet(server, event);
    } else if (sender && event->kind == CADRE_PEER_LOST) {
        let_go(server, sender, event->text);
    } else if (sender && event->kind == CADRE_PEER_MESSAGE &&
               !hear_message(server, sender, event, &offence)) {
        guest_dismiss(server, sender, offence.message);
    }
}

void guests_hear(cadre_server *server) {
    const cadre_transport *transport = &server->transport;
    cadre_transport_event event = {.size = sizeof event};
    for (uint32_t i = 0; i < MAX_EVENTS_PER_POLL && transport->next_event(transport->self, &event);
         i++) {
        hear_event(server, &event);
    }
    for (guest *quiet = server->guests; quiet < server->guests + MAX_GUESTS; quiet++) {
        if (quiet->peer.generation && server->now_ns - quiet->heard_ns > SILENCE_LIMIT_NS) {
            guest_dismiss(server, quiet, "it was silent for too long");
        }
    }
}

/// Writes as many ticks from `first` on as travel in one piece, or else one. Returns how many.
static uint64_t put_records(cadre_server *server, uint64_t first) {
    cadre_bytes *bytes = &server->record_bytes;
    uint64_t tick = first;
    for (; tick <= server->tick; tick++) {
        const cadre_bytes *record = history_place(&server->records, tick);
        if (bytes->size + record->size > RECORDS_ROOM && tick > first) {
            break;
        }
        cadre_put(bytes, record->data, record->size);
    }
    return tick - first;
}

static void tell_ticks(cadre_server *server, guest *listener) {
    const seat *place = is_player(listener) ? &server->seats[listener->seat] : &(const seat){0};
    any_message said = {MESSAGE_TICKS,
                        .ticks = {
                            .echo_us = listener->stamp_us,
                            .held_us = (server->now_ns - listener->stamp_heard_ns) / 1000,
                            .clock_us = server_clock_us(server),
                            .last_tick = server->last_tick,
                            .received_intent = place->received,
                            .applied_intent = place->applied,
                            .first_tick = listener->acknowledged_tick + 1,
                        }};
    bool can_follow =
        listener->ready && history_find(&server->records, listener->acknowledged_tick);
    for (uint32_t i = 0; i < MAX_MESSAGES_AT_ONCE; i++) {
        cadre_bytes_clear(&server->record_bytes);
        uint64_t count = can_follow ? put_records(server, said.ticks.first_tick) : 0;
        said.ticks.records = cadre_reader_of(&server->record_bytes);
        message_send(&server->transport, listener->peer, &said, &server->message_bytes);
        said.ticks.first_tick += count;
        if (count == 0 || said.ticks.first_tick > server->tick) {
            break;
        }
    }
    listener->told_ns = server->now_ns;
    listener->told_tick = server->tick;
}

void guests_tell(cadre_server *server) {
    for (guest *listener = server->guests; listener < server->guests + MAX_GUESTS; listener++) {
        uint64_t gap = listener->told_tick < server->tick ? SHORTEST_GAP_NS : KEEP_ALIVE_NS;
        if (listener->stamp_us && server->now_ns - listener->told_ns >= gap) {
            tell_ticks(server, listener);
        }
    }
    server->transport.flush(server->transport.self);
}

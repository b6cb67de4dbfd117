// See protocol.h.
#include "protocol.h"

#include <string.h>

static const cadre_input nobody[CADRE_MAX_PLAYERS];

static void put_rest(cadre_bytes *bytes, cadre_reader rest) {
    cadre_put(bytes, rest.data, rest.size);
    bytes->failed |= rest.failed;
}

static cadre_reader take_rest(cadre_reader *reader) {
    return cadre_take_part(reader, reader->size);
}

static uint64_t take_count(cadre_reader *reader) {
    return cadre_take_number(reader, LARGEST_COUNT);
}

static void put_intents(cadre_bytes *bytes, const intents_message *said) {
    cadre_put_number(bytes, said->stamp_us);
    cadre_put_number(bytes, said->states_taken);
    cadre_put_number(bytes, said->received_tick);
    cadre_put_number(bytes, said->request);
    cadre_put_number(bytes, said->differs_at);
    cadre_put_number(bytes, said->first_tick);
    put_rest(bytes, said->records);
}

static void take_intents(cadre_reader *reader, intents_message *heard) {
    heard->stamp_us = take_count(reader);
    heard->states_taken = take_count(reader);
    heard->received_tick = take_count(reader);
    heard->request = cadre_take_number(reader, WANTS_WHOLE_STATE);
    heard->differs_at = take_count(reader);
    heard->first_tick = take_count(reader);
    heard->records = take_rest(reader);
}

static void put_state(cadre_bytes *bytes, const state_message *said) {
    cadre_put_number(bytes, said->seat);
    cadre_put_number(bytes, said->tick);
    cadre_put_inputs(bytes, nobody, said->inputs);
    cadre_put_number(bytes, said->disputed.size);
    put_rest(bytes, said->disputed);
    put_rest(bytes, said->image);
}

static void take_state(cadre_reader *reader, state_message *heard) {
    heard->seat = cadre_take_number(reader, SEAT_SPECTATOR);
    reader->failed |= heard->seat == SEAT_ANY;
    heard->tick = cadre_take_number(reader, LARGEST_COUNT / 2);
    memcpy(heard->inputs, nobody, sizeof nobody);
    cadre_take_inputs(reader, heard->inputs);
    heard->disputed = cadre_take_part(reader, take_count(reader));
    heard->image = take_rest(reader);
}

static void put_ticks(cadre_bytes *bytes, const ticks_message *said) {
    cadre_put_number(bytes, said->echo_us);
    cadre_put_number(bytes, said->held_us);
    cadre_put_number(bytes, said->clock_us);
    cadre_put_number(bytes, said->last_tick < NO_LAST_TICK ? said->last_tick + 1 : 0);
    cadre_put_number(bytes, said->received_intent);
    cadre_put_number(bytes, said->applied_intent);
    cadre_put_number(bytes, said->first_tick);
    put_rest(bytes, said->records);
}

static void take_ticks(cadre_reader *reader, ticks_message *heard) {
    heard->echo_us = take_count(reader);
    heard->held_us = take_count(reader);
    heard->clock_us = take_count(reader);
    uint64_t after_last = take_count(reader);
    heard->last_tick = after_last ? after_last - 1 : NO_LAST_TICK;
    heard->received_intent = take_count(reader);
    heard->applied_intent = take_count(reader);
    heard->first_tick = take_count(reader);
    heard->records = take_rest(reader);
}

void message_write(const any_message *said, cadre_bytes *bytes) {
    cadre_bytes_clear(bytes);
    cadre_put_number(bytes, said->kind);
    switch (said->kind) {
    case MESSAGE_JOIN:
        cadre_put_number(bytes, said->join.version);
        cadre_put_number(bytes, said->join.seat);
        break;
    case MESSAGE_FAREWELL:
        cadre_put_text(bytes, said->farewell);
        break;
    case MESSAGE_INTENTS:
        put_intents(bytes, &said->intents);
        break;
    case MESSAGE_STATE:
        put_state(bytes, &said->state);
        break;
    case MESSAGE_TICKS:
        put_ticks(bytes, &said->ticks);
        break;
    case MESSAGE_PART:
        cadre_put_number(bytes, said->part.is_last);
        put_rest(bytes, said->part.bytes);
        break;
    }
}

bool message_read(const uint8_t *bytes, size_t size, any_message *heard) {
    cadre_reader reader = {bytes, size, false};
    heard->kind = (message_kind)cadre_take_number(&reader, MESSAGE_PART);
    switch (heard->kind) {
    case MESSAGE_JOIN:
        heard->join = (join_message){.version = take_count(&reader)};
        if (heard->join.version != PROTOCOL_VERSION) {
            return !reader.failed;
        }
        heard->join.seat = cadre_take_number(&reader, SEAT_SPECTATOR);
        break;
    case MESSAGE_FAREWELL:
        heard->farewell = cadre_take_text(&reader);
        break;
    case MESSAGE_INTENTS:
        take_intents(&reader, &heard->intents);
        break;
    case MESSAGE_STATE:
        take_state(&reader, &heard->state);
        break;
    case MESSAGE_TICKS:
        take_ticks(&reader, &heard->ticks);
        break;
    case MESSAGE_PART:
        heard->part.is_last = cadre_take_number(&reader, 1);
        heard->part.bytes = take_rest(&reader);
        break;
    default:
        return false;
    }
    return !reader.failed && reader.size == 0;
}

static void send_in_parts(const cadre_transport *transport, cadre_peer to, cadre_reader whole) {
    cadre_bytes written = {0};
    while (whole.size > 0 && !written.failed) {
        bool is_last = whole.size <= PART_SIZE;
        part_message part = {is_last, cadre_take_part(&whole, is_last ? whole.size : PART_SIZE)};
        message_write(&(any_message){MESSAGE_PART, .part = part}, &written);
        if (!written.failed) {
            transport->send(transport->self, to, CADRE_RELIABLE, written.data,
                            (uint32_t)written.size);
        }
    }
    cadre_bytes_free(&written);
}

void message_send(const cadre_transport *transport, cadre_peer to, const any_message *said,
                  cadre_bytes *scratch) {
    bool repeated = said->kind == MESSAGE_INTENTS || said->kind == MESSAGE_TICKS;
    message_write(said, scratch);
    if (scratch->failed) {
        return;
    }
    if (scratch->size > PART_SIZE) {
        send_in_parts(transport, to, cadre_reader_of(scratch));
        cadre_bytes_free(scratch);
        return;
    }
    transport->send(transport->self, to, repeated ? CADRE_UNRELIABLE : CADRE_RELIABLE,
                    scratch->data, (uint32_t)scratch->size);
}

void tick_record_copy(tick_record *copy, const tick_record *record) {
    cadre_copy_inputs(copy->inputs, record->inputs);
    copy->hash = record->hash;
}

void tick_record_put(cadre_bytes *bytes, const tick_record *before, const tick_record *record) {
    cadre_put_inputs(bytes, before->inputs, record->inputs);
    cadre_put(bytes, &record->hash, sizeof record->hash);
}

void tick_record_take(cadre_reader *reader, tick_record *before) {
    cadre_take_inputs(reader, before->inputs);
    const uint8_t *hash = cadre_take(reader, sizeof before->hash);
    if (hash) {
        memcpy(&before->hash, hash, sizeof before->hash);
    }
}

bool fold_intent(cadre_input *input, const cadre_input *intent) {
    if (!intent->present) {
        return true;
    }
    if (input->command_count + intent->command_count > CADRE_MAX_INPUT_COMMANDS) {
        return false;
    }
    input->present = true;
    memcpy(input->values, intent->values, sizeof input->values);
    for (uint32_t slot = 0; slot < CADRE_MAX_GAME_ACTIONS; slot++) {
        input->presses[slot] += intent->presses[slot];
    }
    for (uint32_t i = 0; i < intent->command_count; i++) {
        input->commands[input->command_count++] = intent->commands[i];
    }
    return true;
}

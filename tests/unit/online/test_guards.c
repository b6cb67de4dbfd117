// What either end does with messages that no sound peer would send.
#include "match.h"
#include "protocol.h"

#include <game/world.h>

/// A client whose every message is the test's own.
typedef struct rogue {
    match *played;
    cadre_transport transport;
    cadre_peer server;
    cadre_bytes bytes;
    intents_message next;
    uint32_t states;
    cadre_error farewell;
} rogue;

static void listen_for(rogue *self, double seconds) {
    match_pass(self->played, seconds);
    cadre_transport_event event;
    for (any_message heard; self->transport.next_event(self->transport.self, &event);) {
        self->server = event.peer;
        if (event.kind != CADRE_PEER_MESSAGE) {
            continue;
        }
        ck_assert(message_read(event.message, event.message_size, &heard));
        self->states += heard.kind == MESSAGE_STATE;
        if (heard.kind == MESSAGE_FAREWELL) {
            cadre_fail(&self->farewell, "%s", heard.farewell);
        }
    }
}

static void say(rogue *self, any_message said) {
    message_send(&self->transport, self->server, &said, &self->bytes);
    listen_for(self, 0.1);
}

static void intend(rogue *self) {
    self->next.stamp_us++;
    say(self, (any_message){MESSAGE_INTENTS, .intents = self->next});
}

/// The match is under way, with an idle player 0.
static rogue connect_rogue(void) {
    rogue self = {.played = match_open((match_options){.players = 1, .ticks = 10000})};
    match_join(self.played, idle_hands, NULL);
    match_run_to(self.played, 5);
    self.transport = link_add_client(&self.played->link);
    listen_for(&self, 0.1);
    return self;
}

static rogue seat_rogue(void) {
    rogue self = connect_rogue();
    say(&self, (any_message){MESSAGE_JOIN, .join = {PROTOCOL_VERSION, SEAT_ANY}});
    ck_assert_uint_eq(self.states, 1);
    self.next.states_taken = 1;
    intend(&self);
    return self;
}

static void expect_an_undisturbed_match(rogue *self) {
    match_pass(self->played, 2);
    cadre_server_end_match(self->played->server);
    self->played->options.ticks = tick_of(&self->played->at);
    match_finish(self->played);
    cadre_client_statistics counted = cadre_client_count(self->played->visitors[0].client);
    ck_assert_uint_eq(counted.stalls + counted.repairs, 0);
    ck_assert_float_eq(x_of(&self->played->at, 0), 0);
    cadre_bytes_free(&self->bytes);
    match_close(self->played);
}

#define BYTES(text) text, sizeof(text) - 1

static const struct {
    const char *bytes;
    uint32_t size;
    const char *reason;
} offences[] = {
    {BYTES(""), "malformed message"},
    {BYTES("\x09"), "malformed message"},
    {BYTES("\x01\x02\x12"), "malformed message"},
    {BYTES("\x01\x02\x00\x00"), "malformed message"},
    {BYTES("\x02no end"), "malformed message"},
    {BYTES("\x03\x7f\x01"), "malformed message"},
    {BYTES("\x03\x7f\x01\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"),
     "malformed message"},
    {BYTES("\x03\x7f\x01\x00\x00\x00\x09\x29"), "malformed input"}, // Five commands.
    {BYTES("\x03\x7f\x02\x00\x00\x00\x09"), "never sent"},
    {BYTES("\x03\x7f\x01\x7f\x00\x00\x09"), "never sent"},
    {BYTES("\x01\x02\x00"), "twice"},
    {BYTES("\x05\x00\x00\x00\x00\x00\x00\x00"), "only a server"},
    {BYTES("\x06\x00part"), "only a server"},
};

START_TEST(a_client_that_sends_nonsense_is_dropped_and_told_why) {
    rogue self = seat_rogue();
    self.transport.send(self.transport.self, self.server, CADRE_RELIABLE, offences[_i].bytes,
                        offences[_i].size);
    listen_for(&self, 0.1);
    assert_holds(self.farewell.message, offences[_i].reason);
    assert_holds(self.played->at.log, "player 1 (simulated) left");
    expect_an_undisturbed_match(&self);
}
END_TEST

START_TEST(another_version_of_the_protocol_is_refused_by_number) {
    rogue self = connect_rogue();
    say(&self, (any_message){MESSAGE_JOIN, .join = {99, 1000}});
    assert_holds(self.farewell.message, "protocol 2, and the client 99");
    expect_an_undisturbed_match(&self);
}
END_TEST

START_TEST(a_connection_that_never_joins_is_dropped_however_much_it_says) {
    rogue self = connect_rogue();
    for (int i = 0; i < 105; i++) {
        intend(&self);
    }
    assert_holds(self.farewell.message, "silent");
    ck_assert_uint_eq(self.states, 0);
    expect_an_undisturbed_match(&self);
}
END_TEST

START_TEST(a_client_sets_only_its_own_controller_and_only_within_range) {
    rogue self = seat_rogue();
    cadre_input intent = {.present = true};
    intent.values[STEER] = INT16_MIN;
    intent.values[CADRE_MAX_GAME_ACTIONS - 1] = 5;
    add_call(&intent, 200);
    add_call(&intent, 3);
    intent.commands[intent.command_count++] = (cadre_command){cadre_name_of("undeclared"), {1}};
    cadre_bytes records = {0};
    cadre_put_input(&records, &(cadre_input){0}, &intent);
    self.next.records = cadre_reader_of(&records);
    self.next.first_tick = 1000000; // Ignored, or nothing earlier would count after it.
    intend(&self);
    self.next.first_tick = tick_of(&self.played->at) + 1;
    intend(&self);
    intend(&self);
    cadre_bytes_free(&records);

    cadre_input taken;
    cadre_world_last_input(self.played->at.world, 1, &taken);
    ck_assert_int_eq(taken.values[STEER], -CADRE_ACTION_FULL);
    ck_assert_float_lt(x_of(&self.played->at, 1), 0);
    ck_assert_int_eq(counter_of(&self.played->at, "called"), 3);
    expect_an_undisturbed_match(&self);
}
END_TEST

START_TEST(a_client_gets_at_most_one_state_a_second_and_none_before_it_has_the_last) {
    rogue self = seat_rogue();
    self.next.request = WANTS_REPAIR;
    for (int i = 0; i < 50; i++) {
        self.next.states_taken = self.states;
        self.next.differs_at = i % 2 ? 0 : LARGEST_COUNT;
        intend(&self);
    }
    ck_assert_uint_ge(self.states, 5);
    ck_assert_uint_le(self.states, 6);
    uint32_t had = self.states;
    for (int i = 0; i < 50; i++) {
        intend(&self);
    }
    ck_assert_uint_le(self.states, had + 1);
    expect_an_undisturbed_match(&self);
}
END_TEST

START_TEST(a_client_that_is_behind_all_the_history_is_sent_the_state) {
    rogue self = seat_rogue();
    for (int i = 0; i < 770; i++) {
        ck_assert(i > 750 || self.states == 1);
        intend(&self);
    }
    ck_assert_uint_eq(self.states, 2);
    assert_holds(self.played->at.log, "too far behind");
    expect_an_undisturbed_match(&self);
}
END_TEST

static const struct {
    const char *bytes;
    uint32_t size;
    const char *reason;
} server_offences[] = {
    {BYTES(""), "malformed"},
    {BYTES("\x01\x02\x00"), "malformed"},
    {BYTES("\x04\x10\x00\x00\x00"), "malformed"},
    {BYTES("\x04\x00\x00\x00\x7f"), "malformed"},
    {BYTES("\x04\x00\x00\x00\x01x"), "not asked for"},
    {BYTES("\x04\x11\x00\x00\x00"), "not asked for"},
    {BYTES("\x04\x00\x00\x00\x00\0\0\0\0\0\0\0\0rubbish"), "damaged"},
    // A zstd frame that claims to hold a terabyte.
    {BYTES("\x04\x00\x00\x00\x00\0\0\0\0\0\0\0\0\x28\xb5\x2f\xfd\xc0\x00\0\0\0\0\0\x01\0\0"),
     "past the limit"},
    {BYTES("\x05\x00\x00\x00\x00\x00\x00\x01\x01"), "malformed"},
};

START_TEST(a_server_that_sends_nonsense_is_left_with_an_error) {
    match *played = match_open((match_options){.players = 1, .ticks = 100});
    visitor *player = match_join(played, NULL, NULL);
    match_run_to(played, 5);
    cadre_transport server = link_server(&played->link);
    server.send(server.self, (cadre_peer){1, 1}, CADRE_RELIABLE, server_offences[_i].bytes,
                server_offences[_i].size);
    match_pass(played, 0.1);
    assert_holds(player->failure.message, server_offences[_i].reason);
    match_close(played);
}
END_TEST

void add_guard_tests(Suite *suite) {
    add_loop_test(suite, a_client_that_sends_nonsense_is_dropped_and_told_why,
                  CADRE_COUNT(offences));
    add_test(suite, another_version_of_the_protocol_is_refused_by_number);
    add_test(suite, a_connection_that_never_joins_is_dropped_however_much_it_says);
    add_test(suite, a_client_sets_only_its_own_controller_and_only_within_range);
    add_test(suite, a_client_gets_at_most_one_state_a_second_and_none_before_it_has_the_last);
    add_test(suite, a_client_that_is_behind_all_the_history_is_sent_the_state);
    add_loop_test(suite, a_server_that_sends_nonsense_is_left_with_an_error,
                  CADRE_COUNT(server_offences));
}

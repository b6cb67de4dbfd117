// Finding, naming and repairing a state that differs from the server's.
#include "match.h"

#define SCENERY ",{\"type\": \"prop\", \"count\": 200, \"scatter\": [50, 50, 50]}"
#define NAMED "desync at tick 100: runner \"runner0\" (0:1): score: 9 against 8 on the server"

static void never_rest(uint64_t tick, cadre_input *input) {
    input->values[STEER] = (int16_t)(tick * 7919 % 20000);
    input->presses[FIRE] += tick % 5 == 0 && tick < 140;
}

START_TEST(a_flipped_bit_is_named_and_repaired_by_a_delta_and_nothing_else_is) {
    match *played = match_open(
        (match_options){.players = 2, .ticks = 160, .round_trip = 0.3, .more_entities = SCENERY});
    visitor *player = match_join(played, never_rest, NULL);
    visitor *sound = match_join(played, never_rest, NULL);
    visitor *flawed = _i ? match_watch(played) : player;
    flawed->at.tag->glitch_tick = 100;
    match_run_to(played, 99);
    ck_assert_str_eq(flawed->at.log, "");
    uint32_t whole_state = flawed->end->largest_received;
    flawed->end->largest_received = 0;

    match_finish(played);
    ck_assert_str_eq(flawed->at.log, NAMED "\n");
    ck_assert_uint_lt(flawed->end->largest_received, whole_state / 2);
    ck_assert_uint_eq(cadre_client_count(flawed->client).repairs, 1);
    ck_assert_uint_eq(cadre_client_count(sound->client).repairs, 0);
    ck_assert_uint_eq(cadre_client_count(player->client).stalls, 0);
    ck_assert_int_eq(player->at.tag->shots_heard, counter_of(&played->at, "shots"));
    assert_holds(played->at.log, "differs at tick 100");
    match_close(played);
}
END_TEST

START_TEST(a_desync_in_the_last_tick_is_repaired_before_the_client_leaves) {
    match *played = match_open((match_options){.players = 1, .ticks = 100, .round_trip = 0.3});
    visitor *flawed = match_join(played, never_rest, NULL);
    flawed->at.tag->glitch_tick = 100;
    match_finish(played);
    assert_holds(flawed->at.log, NAMED);
    match_close(played);
}
END_TEST

START_TEST(a_desync_that_is_reported_late_is_repaired_by_a_whole_state) {
    match *played = match_open((match_options){.players = 1, .ticks = 300, .round_trip = 0.1});
    visitor *flawed = match_join(played, never_rest, NULL);
    flawed->at.tag->glitch_tick = 100;
    match_run_to(played, 98);
    flawed->frozen = true;
    match_pass(played, 6);
    flawed->frozen = false;
    match_finish(played);
    assert_holds(flawed->at.log, "desync at tick 100; the states that would name the field");
    ck_assert_uint_eq(cadre_client_count(flawed->client).repairs, 1);
    match_close(played);
}
END_TEST

/// From well within the ticks that a client keeps, to far beyond them.
static const uint64_t repair_seconds[] = {5, 15, 16, 17, 40};

START_TEST(a_client_goes_on_from_a_repair_however_long_it_was_on_its_way) {
    match *played = match_open((match_options){.players = 1, .ticks = 800, .round_trip = 0.1});
    visitor *flawed = match_join(played, never_rest, NULL);
    flawed->at.tag->glitch_tick = 100;
    match_run_to(played, 98);
    link_hold_up(flawed->end, repair_seconds[_i]);
    match_run_to(played, 790);
    ck_assert_uint_gt(tick_of(&flawed->at), 790);
    match_finish(played);
    ck_assert_str_eq(strstr(flawed->at.log, "desync"), NAMED "\n");
    ck_assert_int_eq(flawed->at.tag->shots_heard, counter_of(&played->at, "shots"));
    match_close(played);
}
END_TEST

START_TEST(a_client_that_always_differs_gets_one_repair_a_second_and_plays_on) {
    match *played = match_open((match_options){.players = 1, .ticks = 300, .round_trip = 0.1});
    visitor *flawed = match_join(played, never_rest, NULL);
    while (tick_of(&played->at) < 150) {
        flawed->at.tag->glitch_tick = tick_of(&flawed->at);
        flawed->at.tag->glitch_tick += flawed->at.tag->glitch_tick > 0;
        match_step(played);
    }
    match_finish(played);
    ck_assert_uint_ge(cadre_client_count(flawed->client).repairs, 5);
    ck_assert_uint_le(cadre_client_count(flawed->client).repairs, 12);
    match_close(played);
}
END_TEST

void add_desync_tests(Suite *suite) {
    add_loop_test(suite, a_flipped_bit_is_named_and_repaired_by_a_delta_and_nothing_else_is, 2);
    add_test(suite, a_desync_in_the_last_tick_is_repaired_before_the_client_leaves);
    add_test(suite, a_desync_that_is_reported_late_is_repaired_by_a_whole_state);
    add_loop_test(suite, a_client_goes_on_from_a_repair_however_long_it_was_on_its_way,
                  CADRE_COUNT(repair_seconds));
    add_test(suite, a_client_that_always_differs_gets_one_repair_a_second_and_plays_on);
}

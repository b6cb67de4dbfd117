// Joining, leaving, falling silent and coming back.
#include "match.h"

static void tap_every_tick(uint64_t tick, cadre_input *input) {
    (void)tick;
    input->presses[FIRE]++;
}

START_TEST(the_match_starts_when_enough_players_are_ready) {
    match *played = match_open((match_options){.players = 2, .ticks = 30, .round_trip = 0.1});
    visitor *first = match_join(played, NULL, NULL);
    match_watch(played);
    match_pass(played, 20);
    ck_assert_uint_eq(tick_of(&played->at), 0);
    ck_assert_uint_eq(tick_of(&first->at), 0);
    assert_holds(first->driver.below->caption, "waiting for the other players");
    match_join(played, NULL, NULL);
    match_finish(played);
    ck_assert_uint_eq(cadre_server_count(played->server).late_inputs, 0);
    assert_holds(played->at.log, "player 1 (simulated) joined at tick 0");
    assert_holds(played->at.log, "a spectator (simulated) left at tick 30");
    match_close(played);
}
END_TEST

START_TEST(a_player_and_a_spectator_join_late) {
    match *played =
        match_open((match_options){.players = 1, .ticks = 400, .round_trip = 0.3, .loss = 0.2});
    match_join(played, NULL, NULL);
    match_run_to(played, 300);
    ck_assert_uint_eq(players_of(&played->at), 1);
    visitor *second = match_join(played, NULL, NULL);
    visitor *watcher = match_watch(played);
    match_run_to(played, 380);
    ck_assert_uint_eq(players_of(&played->at), 3);
    ck_assert_uint_gt(tick_of(&second->at), 380);
    ck_assert_uint_lt(tick_of(&watcher->at), 380);
    ck_assert_uint_gt(tick_of(&watcher->at), 380 - 15);
    match_finish(played);
    match_close(played);
}
END_TEST

START_TEST(a_state_that_takes_most_of_a_minute_is_sent_once_and_its_client_catches_up) {
    match *played = match_open((match_options){.players = 1, .ticks = 950, .round_trip = 0.3});
    match_join(played, NULL, NULL);
    match_run_to(played, 15);
    visitor *slow = _i ? match_watch(played) : match_join(played, NULL, NULL);
    link_hold_up(slow->end, 50);
    match_pass(played, 45);
    ck_assert(!cadre_client_count(slow->client).joined);
    match_run_to(played, 940);
    ck_assert_uint_gt(tick_of(&slow->at), 940 - 15);
    ck_assert_ptr_null(strstr(played->at.log, "too far behind"));
    match_finish(played);
    match_close(played);
}
END_TEST

START_TEST(a_silent_player_stalls_nobody_and_is_absent_until_it_speaks_again) {
    match *played = match_open((match_options){.players = 2, .ticks = 200, .round_trip = 0.1});
    visitor *steady = match_join(played, idle_hands, &(uint32_t){0});
    visitor *silent = match_join(played, tap_every_tick, &(uint32_t){1});
    match_run_to(played, 60);
    silent->frozen = true;
    match_pass(played, 4);
    ck_assert_uint_eq(tick_of(&played->at), 120);
    ck_assert_uint_eq(players_of(&played->at), 1);

    silent->frozen = false;
    while (tick_of(&played->at) < 190) {
        int64_t shots = counter_of(&played->at, "shots");
        match_step(played);
        ck_assert_int_lt(counter_of(&played->at, "shots") - shots, 31); // Not all 60 again.
    }
    ck_assert_uint_eq(players_of(&played->at), 3);
    match_finish(played);
    ck_assert_uint_eq(cadre_client_count(steady->client).stalls, 0);
    match_close(played);
}
END_TEST

START_TEST(a_crashed_player_gets_its_seat_back_but_a_live_one_keeps_it) {
    match *played = match_open((match_options){.players = 2, .ticks = 150, .round_trip = 0.1});
    visitor *crashed = match_join(played, NULL, &(uint32_t){1});
    match_join(played, NULL, NULL);
    match_run_to(played, 15);
    visitor *usurper = match_join(played, NULL, &(uint32_t){1});
    match_pass(played, 1);
    assert_holds(usurper->failure.message, "the server refused: player 1 is playing already");
    usurper->frozen = crashed->frozen = true;
    match_pass(played, 3);
    visitor *returned = match_join(played, NULL, &(uint32_t){1});
    match_finish(played);
    ck_assert_uint_eq(cadre_client_count(returned->client).player, 1);
    ck_assert_uint_eq(players_of(&played->at), 3);
    match_close(played);
}
END_TEST

START_TEST(both_ends_give_up_after_ten_seconds_of_silence) {
    match *played = match_open((match_options){.players = 1, .ticks = 1000, .round_trip = 0.1});
    visitor *player = match_join(played, NULL, NULL);
    match_run_to(played, 15);
    player->end->cut = true;
    match_pass(played, 9.5);
    ck_assert(!player->done && !strstr(played->at.log, "left"));
    match_pass(played, 1);
    assert_holds(player->failure.message, "the server is gone");
    assert_holds(played->at.log, "it was silent for too long");
    match_close(played);
}
END_TEST

START_TEST(a_match_that_is_ended_early_ends_at_one_tick_for_all) {
    match *played =
        match_open((match_options){.players = 2, .ticks = 1000, .round_trip = 0.3, .loss = 0.2});
    match_join(played, NULL, NULL);
    match_join(played, NULL, NULL);
    match_watch(played);
    match_run_to(played, 50);
    cadre_server_end_match(played->server);
    played->options.ticks = 50;
    match_finish(played);
    match_close(played);
}
END_TEST

START_TEST(the_seventeenth_player_and_spectator_are_refused) {
    match *played = match_open((match_options){.players = 16, .ticks = 5, .round_trip = 0.02});
    for (int i = 0; i < 16; i++) {
        match_join(played, idle_hands, NULL);
        match_watch(played);
    }
    match_pass(played, 0.1);
    visitor *player = match_join(played, idle_hands, NULL);
    visitor *watcher = match_watch(played);
    match_pass(played, 0.3);
    assert_holds(player->failure.message, "16 players already");
    assert_holds(watcher->failure.message, "16 spectators already");
    player->frozen = watcher->frozen = true;
    match_finish(played);
    match_close(played);
}
END_TEST

START_TEST(a_newcomer_to_a_full_match_gets_the_seat_that_has_been_silent_longest) {
    match *played = match_open((match_options){.players = !_i, .ticks = 75, .round_trip = 0.02});
    for (int i = 0; i < 16; i++) {
        _i ? match_watch(played) : match_join(played, idle_hands, NULL);
    }
    match_pass(played, 0.5);
    played->visitors[9].frozen = true;
    match_pass(played, 0.3);
    played->visitors[4].frozen = true;
    match_pass(played, 2.2);
    visitor *newcomers[3];
    for (int i = 0; i < 3; i++) {
        newcomers[i] = _i ? match_watch(played) : match_join(played, idle_hands, NULL);
        match_pass(played, 0.2);
    }
    assert_holds(newcomers[2]->failure.message,
                 _i ? "16 spectators already" : "16 players already");
    newcomers[2]->frozen = true;
    match_finish(played);
    ck_assert_uint_eq(cadre_client_count(newcomers[0]->client).player, _i ? CADRE_NO_PLAYER : 9);
    ck_assert_uint_eq(cadre_client_count(newcomers[1]->client).player, _i ? CADRE_NO_PLAYER : 4);
    match_close(played);
}
END_TEST

void add_seat_tests(Suite *suite) {
    add_loop_test(suite, a_newcomer_to_a_full_match_gets_the_seat_that_has_been_silent_longest, 2);
    add_test(suite, the_match_starts_when_enough_players_are_ready);
    add_test(suite, a_player_and_a_spectator_join_late);
    add_loop_test(suite, a_state_that_takes_most_of_a_minute_is_sent_once_and_its_client_catches_up,
                  2);
    add_test(suite, a_silent_player_stalls_nobody_and_is_absent_until_it_speaks_again);
    add_test(suite, a_crashed_player_gets_its_seat_back_but_a_live_one_keeps_it);
    add_test(suite, both_ends_give_up_after_ten_seconds_of_silence);
    add_test(suite, a_match_that_is_ended_early_ends_at_one_tick_for_all);
    add_test(suite, the_seventeenth_player_and_spectator_are_refused);
}

// Prediction, rollback and the clock, as a player feels them.
#include "match.h"

#include <game/comparison.h>

#define STEP (6.0f / 15) ///< A steered runner's, in a tick.

// The long run takes minutes under AddressSanitizer, so there it is shortened.
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define LONG_RUN 500
#else
#define LONG_RUN 10000
#endif

START_TEST(sixteen_players_on_a_bad_link_have_one_hash_after_ten_thousand_ticks) {
    match *played = match_open((match_options){.runners = 16,
                                               .players = 16,
                                               .ticks = LONG_RUN,
                                               .fps = 15,
                                               .round_trip = 0.3,
                                               .jitter = 0.03,
                                               .loss = 0.2});
    for (int i = 0; i < 16; i++) {
        match_join(played, NULL, NULL);
    }
    match_finish(played);
    for (int i = 0; i < 16; i++) {
        cadre_client_statistics counted = cadre_client_count(played->visitors[i].client);
        ck_assert_uint_gt(counted.rollbacks, LONG_RUN / 2);
        ck_assert_uint_eq(counted.repairs, 0);
    }
    ck_assert_uint_eq(players_of(&played->at), 0xffff);
    ck_assert_int_gt(counter_of(&played->at, "shots"), LONG_RUN / 10);
    ck_assert_int_gt(counter_of(&played->at, "called"), LONG_RUN / 10);
    ck_assert_uint_lt(cadre_server_count(played->server).late_inputs, 16 * LONG_RUN / 20);
    match_close(played);
}
END_TEST

START_TEST(a_fast_game_sends_more_ticks_at_once_than_one_message_holds) {
    match *played = match_open((match_options){.runners = 8,
                                               .players = 8,
                                               .ticks = 200,
                                               .tick_rate = 120,
                                               .round_trip = 0.4,
                                               .loss = 0.1});
    for (int i = 0; i < 8; i++) {
        match_join(played, NULL, NULL);
    }
    match_run_to(played, 1);
    played->visitors[0].end->largest_received = 0;
    match_finish(played);
    ck_assert_uint_gt(played->visitors[0].end->largest_received, CADRE_SMALL_MESSAGE - 100);
    ck_assert_uint_le(played->visitors[0].end->largest_received, CADRE_SMALL_MESSAGE);
    ck_assert_uint_eq(cadre_client_count(played->visitors[0].client).stalls, 0);
    match_close(played);
}
END_TEST

static void steer_from_30_to_44(uint64_t tick, cadre_input *input) {
    input->values[STEER] = tick >= 30 && tick < 45 ? CADRE_ACTION_FULL : 0;
}

START_TEST(the_local_input_takes_effect_on_the_next_tick_and_needs_no_rollback) {
    match *played = match_open((match_options){.players = 1, .ticks = 60, .round_trip = 0.3});
    visitor *player = match_join(played, steer_from_30_to_44, NULL);
    while (tick_of(&player->at) < 30) {
        ck_assert_float_eq(x_of(&player->at, 0), 0);
        match_step(played);
    }
    ck_assert_float_eq_tol(x_of(&player->at, 0), STEP, 1e-6f);
    ck_assert_float_eq(x_of(&played->at, 0), 0);
    match_finish(played);
    ck_assert_float_eq_tol(x_of(&played->at, 0), 15 * STEP, 1e-5f);
    ck_assert_uint_eq(cadre_client_count(player->client).rollbacks, 0);
    match_close(played);
}
END_TEST

START_TEST(a_wrong_guess_glides_away) {
    match *played = match_open((match_options){.players = 2, .ticks = 75, .round_trip = 0.3});
    visitor *guesser = match_join(played, idle_hands, &(uint32_t){0});
    match_join(played, steer_from_30_to_44, &(uint32_t){1});
    float largest_correction = 0, largest_glide = 0;
    while (tick_of(&played->at) < 70) {
        float actual = x_of(&guesser->at, 1), drawn = guesser->at.tag->drawn_x[1];
        match_step(played);
        largest_correction = fmaxf(largest_correction, fabsf(x_of(&guesser->at, 1) - actual));
        largest_glide = fmaxf(largest_glide, fabsf(guesser->at.tag->drawn_x[1] - drawn));
    }
    ck_assert_float_gt(largest_correction, 4 * STEP);
    ck_assert_float_lt(largest_glide, largest_correction * 0.4f);
    ck_assert_float_eq_tol(guesser->at.tag->drawn_x[1], 15 * STEP, 0.01f);
    match_close(played);
}
END_TEST

static void spray_in_bursts(uint64_t tick, cadre_input *input) {
    input->values[SPRAY] = tick % 20 >= 10 && tick % 20 < 15 ? CADRE_ACTION_FULL : 0;
}

static uint32_t count_sparks(const machine *at) {
    cadre_entity found[8];
    return cadre_search(cadre_world_editor(at->world),
                        (cadre_query){.type = cadre_name_of("spark")}, found, CADRE_COUNT(found));
}

START_TEST(a_spawn_and_a_death_that_were_only_guessed_leave_no_trace) {
    match *played = match_open((match_options){.players = 2, .ticks = 100, .round_trip = 0.3});
    visitor *guesser = match_join(played, idle_hands, NULL);
    match_join(played, spray_in_bursts, NULL);
    visitor *watcher = match_watch(played);
    bool has_guessed_one = false;
    const cadre_tick *editor = cadre_world_editor(guesser->at.world);
    while (!guesser->done) {
        match_step(played);
        ck_assert_uint_eq(guesser->at.tag->sparks_shown, count_sparks(&guesser->at));
        cadre_entity spark;
        cadre_batch one;
        if (cadre_search(editor, (cadre_query){.type = cadre_name_of("spark")}, &spark, 1) &&
            cadre_look_up(editor, spark, &one)) {
            has_guessed_one |= one.identities->spawn_tick % 20 >= 15;
        }
    }
    match_finish(played);
    ck_assert(has_guessed_one);
    ck_assert_uint_eq(cadre_client_count(watcher->client).rollbacks, 0);
    ck_assert_uint_eq(watcher->at.tag->sparks_made, 5 * 5);

    cadre_image *guessed, *watched;
    cadre_comparison comparison;
    assert_ok(guessed = cadre_image_capture(guesser->at.game, &error));
    assert_ok(watched = cadre_image_capture(watcher->at.game, &error));
    assert_ok(cadre_image_compare(guessed, watched, CADRE_COMPARE_ALL_FIELDS, &comparison, &error));
    ck_assert_uint_eq(comparison.count, 0);
    cadre_image_free(guessed);
    cadre_image_free(watched);
    match_close(played);
}
END_TEST

/// 100 shots and calls, while looking about so that the other player rolls back in every tick.
static void shoot_and_call(uint64_t tick, cadre_input *input) {
    input->values[LOOK] = (int16_t)(tick * 37);
    if (tick > 30 && tick <= 330 && tick % 3 == 0) {
        input->presses[FIRE]++;
        add_call(input, 2);
    }
}

START_TEST(each_shot_happens_once_and_is_heard_once_however_late_it_arrives) {
    match *played = match_open((match_options){
        .players = 2, .ticks = 360, .round_trip = 0.3, .jitter = 0.04, .loss = _i ? 0.3 : 0});
    match_join(played, shoot_and_call, NULL);
    match_join(played, shoot_and_call, NULL);
    for (uint64_t tick = 40; _i && tick < 320; tick += 40) {
        match_run_to(played, tick);
        played->visitors[0].end->cut = true;
        match_pass(played, 0.25);
        played->visitors[0].end->cut = false;
    }
    match_finish(played);
    ck_assert(!_i || cadre_server_count(played->server).late_inputs > 10);
    ck_assert_int_eq(counter_of(&played->at, "shots"), 200);
    ck_assert_int_eq(counter_of(&played->at, "called"), 400);
    for (int i = 0; i < 2; i++) {
        ck_assert_uint_gt(cadre_client_count(played->visitors[i].client).rollbacks, 150);
        ck_assert_uint_eq(played->visitors[i].at.tag->shots_heard, 200);
    }
    match_close(played);
}
END_TEST

START_TEST(the_clock_follows_a_changing_delay_without_a_jump) {
    match *played = match_open((match_options){.players = 1, .ticks = 1000, .round_trip = 0.05});
    visitor *player = match_join(played, idle_hands, NULL);
    const cadre_clock *clock = cadre_play_clock(player->play);
    match_run_to(played, 30);
    for (const double *delay = (const double[]){0.2, 0.05, 0}; *delay > 0; delay++) {
        played->link.delay = *delay;
        uint64_t late = 0;
        for (int frame = 0; frame < 12 * 30; frame++) {
            late = frame == 6 * 30 ? cadre_server_count(played->server).late_inputs : late;
            uint64_t before = cadre_clock_ns(clock);
            match_step(played);
            double speed = (double)(cadre_clock_ns(clock) - before) * 30 / CADRE_NS_PER_SECOND;
            ck_assert_double_eq_tol(speed, 1, frame < 6 * 30 ? 0.35 : 0.02);
        }
        ck_assert_uint_eq(cadre_server_count(played->server).late_inputs, late);
        ck_assert_double_eq_tol(cadre_client_count(player->client).ping, 2 * *delay + 0.025, 0.03);
        ck_assert_uint_le(tick_of(&player->at), tick_of(&played->at) + (uint64_t)(*delay * 15) + 4);
    }
    match_close(played);
}
END_TEST

/// In steps of 1/120 s, over and over.
static const uint32_t frame_lengths[][3] = {{6, 6, 6}, {12, 12, 12}, {30, 30, 30}, {2, 3, 14}};

static void play_frames(match *played, const uint32_t lengths[3], uint64_t last_tick) {
    for (uint32_t frame = 0; tick_of(&played->at) < last_tick; frame++) {
        for (uint32_t left = lengths[frame % 3]; left > 0; left--) {
            played->visitors->frozen = left > 1;
            match_step(played);
        }
    }
}

START_TEST(a_client_with_slow_frames_runs_further_ahead_for_as_long_as_they_last) {
    const uint32_t quick[3] = {2, 2, 2};
    match *played = match_open((match_options){
        .players = 1, .ticks = 1500, .tick_rate = 60, .fps = 120, .round_trip = 0.001});
    visitor *player = match_join(played, NULL, NULL);
    play_frames(played, frame_lengths[_i], 180);
    uint64_t late = cadre_server_count(played->server).late_inputs;
    play_frames(played, frame_lengths[_i], 600);
    ck_assert_uint_eq(cadre_server_count(played->server).late_inputs, late);
    play_frames(played, quick, 900);
    ck_assert_uint_le(tick_of(&player->at), tick_of(&played->at) + 4);
    match_close(played);
}
END_TEST

START_TEST(beyond_the_window_a_client_waits_and_says_so) {
    match *played = match_open((match_options){.players = 1, .ticks = 200, .round_trip = 0.1});
    visitor *player = match_join(played, NULL, NULL);
    const char *caption = player->driver.below->caption;
    match_run_to(played, 30);
    assert_holds(caption, " ms, 0 rollbacks\n");
    ck_assert_ptr_null(strstr(caption, "waiting"));

    player->end->cut = true;
    match_pass(played, 4);
    ck_assert_uint_eq(tick_of(&player->at), cadre_client_count(player->client).confirmed_tick + 15);
    assert_holds(caption, "waiting for the server");
    assert_holds(player->at.log, "waiting for the server");

    player->end->cut = false;
    match_pass(played, 3);
    ck_assert_ptr_null(strstr(caption, "waiting"));
    ck_assert_uint_gt(tick_of(&player->at), tick_of(&played->at));
    match_finish(played);
    match_close(played);
}
END_TEST

START_TEST(a_menu_is_told_that_it_cannot_pause) {
    match *played = match_open((match_options){.players = 1, .ticks = 5});
    const tag_context *seen = match_join(played, idle_hands, NULL)->at.tag;
    match_finish(played);
    ck_assert_uint_gt(seen->frames_shown, 0);
    ck_assert_uint_eq(seen->pauses_offered, 0);
    match_close(played);
}
END_TEST

static void steer_and_start_again(uint64_t tick, cadre_input *input) {
    input->values[STEER] = CADRE_ACTION_FULL;
    if (tick == 40) {
        add_call(input, 9);
    }
}

START_TEST(everyone_follows_a_change_of_level) {
    match *played = match_open((match_options){.players = 2, .ticks = 90, .round_trip = 0.3});
    match_join(played, steer_and_start_again, &(uint32_t){0});
    match_join(played, idle_hands, &(uint32_t){1});
    match_run_to(played, 38);
    match_watch(played);
    match_finish(played);
    ck_assert_uint_eq(cadre_world_header_of(played->at.world)->level_tick, 40);
    ck_assert_float_eq_tol(x_of(&played->visitors[1].at, 0), 50 * STEP, 1e-4f);
    ck_assert_uint_eq(cadre_server_count(played->server).repairs, 0);
    match_close(played);
}
END_TEST

START_TEST(traffic_does_not_grow_with_the_entities) {
    const char *crowd = ",{\"type\": \"prop\", \"count\": 300, \"velocity\": [1, 0, 0]}";
    uint64_t bytes[2];
    for (int crowded = 0; crowded < 2; crowded++) {
        match *played = match_open((match_options){
            .players = 2, .ticks = 75, .round_trip = 0.15, .more_entities = crowded ? crowd : ""});
        visitor *player = match_join(played, NULL, NULL);
        match_join(played, NULL, NULL);
        match_run_to(played, 1);
        player->end->bytes_received = 0;
        match_finish(played);
        bytes[crowded] = player->end->bytes_received;
        match_close(played);
    }
    ck_assert_uint_eq(bytes[1], bytes[0]);
}
END_TEST

void add_tests(Suite *suite) {
    add_test(suite, the_local_input_takes_effect_on_the_next_tick_and_needs_no_rollback);
    add_test(suite, a_wrong_guess_glides_away);
    add_test(suite, a_spawn_and_a_death_that_were_only_guessed_leave_no_trace);
    add_loop_test(suite, each_shot_happens_once_and_is_heard_once_however_late_it_arrives, 2);
    add_test(suite, the_clock_follows_a_changing_delay_without_a_jump);
    add_loop_test(suite, a_client_with_slow_frames_runs_further_ahead_for_as_long_as_they_last,
                  CADRE_COUNT(frame_lengths));
    add_test(suite, beyond_the_window_a_client_waits_and_says_so);
    add_test(suite, a_menu_is_told_that_it_cannot_pause);
    add_test(suite, everyone_follows_a_change_of_level);
    add_test(suite, traffic_does_not_grow_with_the_entities);
    add_test(suite, a_fast_game_sends_more_ticks_at_once_than_one_message_holds);
    add_seat_tests(suite);
    add_desync_tests(suite);
    add_event_tests(suite);
    add_table_tests(suite);
    add_guard_tests(suite);
    add_mishap_tests(suite);
    add_test(suite, sixteen_players_on_a_bad_link_have_one_hash_after_ten_thousand_ticks);
}

// Each event is played once, whatever ids a correction hands out.
#include "match.h"

enum {
    OWN_TICK = 40,
};

static uint64_t other_tick;

static void fire_at_own_tick(uint64_t tick, cadre_input *input) {
    input->presses[FIRE] += tick == OWN_TICK;
}

static void fire_at_other_tick(uint64_t tick, cadre_input *input) {
    input->presses[FIRE] += tick == other_tick;
}

static const float gaps[] = {50, 3, 0.5f};

/// Two launchers, a gap apart, fire in one tick or in neighbouring ones. Each player guesses that
/// its own rocket gets the next id.
START_TEST(each_player_hears_each_launch_once_and_where_it_was) {
    float gap = gaps[_i % 3];
    other_tick = OWN_TICK + (uint64_t)_i / 3 % 3;
    int kind = 1 + _i / 9;
    char launchers[512];
    snprintf(launchers, sizeof launchers,
             ",{\"type\": \"runner\", \"rocket\": %d, \"controller\": {\"players\": 1}},"
             "{\"type\": \"runner\", \"rocket\": %d, \"controller\": {\"players\": 2},"
             " \"position\": [%g, 0, 0]}",
             kind, kind, gap);
    match *played = match_open(
        (match_options){.players = 2, .ticks = 60, .round_trip = 0.3, .more_entities = launchers});
    match_join(played, fire_at_own_tick, &(uint32_t){0});
    match_join(played, fire_at_other_tick, &(uint32_t){1});
    match_finish(played);
    for (int player = 0; player < 2; player++) {
        const tag_context *heard = played->visitors[player].at.tag;
        ck_assert_uint_gt(cadre_client_count(played->visitors[player].client).rollbacks, 0);
        ck_assert_uint_eq(heard->launch_count, 2);
        // In different ticks, a launch nearby cannot be told from one that a correction has moved.
        bool is_clear = other_tick == OWN_TICK || gap > (kind == TAG_LASTING_ROCKET ? 1 : 8);
        if (is_clear) {
            ck_assert_float_eq(heard->launch_x[player], 0);
            ck_assert_float_eq(heard->launch_x[!player], gap);
        }
    }
    match_close(played);
}
END_TEST

static void weave_and_spray(uint64_t tick, cadre_input *input) {
    input->values[STEER] = tick / 6 % 2 ? CADRE_ACTION_FULL : -CADRE_ACTION_FULL;
    input->values[SPRAY] = tick >= 20 ? CADRE_ACTION_FULL : 0;
}

START_TEST(a_launch_that_a_correction_moves_by_metres_is_not_played_again) {
    match *played = match_open((match_options){
        .players = 2,
        .ticks = 90,
        .round_trip = 0.3,
        .more_entities =
            ",{\"type\": \"runner\", \"rocket\": 1, \"controller\": {\"players\": 2}}"});
    const visitor *guesser = match_join(played, idle_hands, &(uint32_t){0});
    match_join(played, weave_and_spray, &(uint32_t){1});
    match_finish(played);
    ck_assert_uint_gt(cadre_client_count(guesser->client).rollbacks, 10);
    ck_assert_uint_eq(guesser->at.tag->launch_count, 90 - 20); // The last rocket never flies.
    match_close(played);
}
END_TEST

void add_event_tests(Suite *suite) {
    add_loop_test(suite, each_player_hears_each_launch_once_and_where_it_was, 27);
    add_test(suite, a_launch_that_a_correction_moves_by_metres_is_not_played_again);
}

// The rules: teams, spawning, scores and rounds.
#include "range.h"

#define MATCH "{'type': 'match', 'soldier_prefab': 'trooper'"
#define WEST "{'type': 'spawn_point', 'position': [-30, 0, 0], 'rotation': [0, 0.7071, 0, 0.7071]}"
#define DUEL                                                                                       \
    WEST ", {'type': 'spawn_point', 'team': 1, 'position': [30, 0, 0]}, " MATCH ", 'team_size': 1"

static combat_match match_now(void) {
    combat_match match;
    ck_assert(combat_match_read(world(), &match));
    return match;
}

START_TEST(an_unmarked_level_gets_two_distant_teams_with_every_player_in_them) {
    open_range(MATCH "}");
    combat_match match = match_now();
    ck_assert_float_gt(cadre_distance(match.bases[0], match.bases[1]), 60);
    ck_assert_uint_eq(count_tagged(COMBAT_TARGET), 16);
    run_ticks(TICK_RATE);
    cadre_batch batches[COMBAT_TEAMS];
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        cadre_entity soldier = combat_fighter_of(world(), player);
        uint32_t team = player % 2;
        ck_assert_uint_eq(cadre_controller_of(world(), soldier)->players, 1u << player);
        ck_assert_int_eq(combat_target_of(world(), soldier).team, team);
        ck_assert_float_lt(cadre_distance(position_of(soldier), match.bases[team]), 5);
        ck_assert_float_eq_tol(position_of(soldier).y, 0, 0.01f);
        ck_assert(cadre_look_up(world(), soldier, &batches[team]));
    }
    ck_assert(batches[0].models->hash != batches[1].models->hash);
    close_range();
}

START_TEST(the_dead_respawn_armed_shielded_and_facing_the_right_way) {
    open_range(DUEL "}");
    cadre_entity me = named("player0");
    hold("look_yaw", 2.5f);
    hold("move_y", 1);
    run_ticks(TICK_RATE);
    hold("move_y", 0);
    hurt(me, 100, named("player1"));
    ck_assert_uint_eq(match_now().scores[1], 1);
    ck_assert_int_eq(counter("kills"), 1);
    run_ticks(4 * TICK_RATE - 1);
    ck_assert_float_eq(health_of("player0"), 0);
    run_ticks(2);
    assert_near(position_of(me), -30, 0, 0, 0.01f);
    ck_assert_float_eq_tol(combat_look_of(world(), me).yaw, CADRE_PI / 2, 1e-3f);
    hurt(me, 50, named("player1"));
    ck_assert_float_eq(health_of("player0"), 100);
    tap("fire");
    run_ticks(1);
    ck_assert_int_eq(counter("shots"), 1);
    hurt(me, 50, named("player1"));
    ck_assert_float_eq(health_of("player0"), 50);
    close_range();
}

START_TEST(the_score_limit_ends_a_round_and_the_next_starts_afresh) {
    open_range(DUEL ", 'score_limit': 1, 'break_time': 1}");
    hurt(named("player1"), 100, named("player0"));
    hold("move_y", 1);
    run_ticks(TICK_RATE / 2);
    hurt(named("player0"), 100, named("player1"));
    combat_match match = match_now();
    ck_assert(match.over && match.winner == 0 && match.wins[0] == 1 && match.scores[1] == 0);
    ck_assert_uint_eq(heard.round_ends, 1);
    hold("move_y", 0);
    run_ticks(TICK_RATE);
    match = match_now();
    ck_assert(!match.over && match.round == 2 && match.scores[0] == 0 && match.wins[0] == 1);
    assert_near(position_of(named("player0")), -30, 0, 0, 0.01f);
    ck_assert_float_eq(health_of("player1"), 100);
    close_range();
}

START_TEST(level_scores_at_the_time_limit_are_a_draw) {
    open_range(DUEL ", 'round_time': 2}");
    run_ticks(2 * TICK_RATE - 1);
    ck_assert(!match_now().over);
    run_ticks(2);
    combat_match match = match_now();
    ck_assert(match.over && match.winner == COMBAT_NO_TEAM && match.wins[0] + match.wins[1] == 0);
    close_range();
}

START_TEST(a_spawn_point_for_only_one_team_is_refused) {
    assert_refused(try_range(WEST ", " MATCH "}", &error), "only one team has a spawn_point");
}

void add_match_tests(Suite *suite) {
    add_test(suite, an_unmarked_level_gets_two_distant_teams_with_every_player_in_them);
    add_test(suite, the_dead_respawn_armed_shielded_and_facing_the_right_way);
    add_test(suite, the_score_limit_ends_a_round_and_the_next_starts_afresh);
    add_test(suite, level_scores_at_the_time_limit_are_a_draw);
    add_test(suite, a_spawn_point_for_only_one_team_is_refused);
}

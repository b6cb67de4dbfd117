// What a mind notices, how soon, and how well it shoots.
#include "battlefield.h"

#define HOLDS_STILL ", 'order': {'task': 'defend', 'radius': 0}"

static bool knows_the_foe(void) {
    return cadre_entity_equal(status().target, named("foe"));
}

START_TEST(an_enemy_in_view_is_shot_only_after_the_reaction_time) {
    open_field(BLOCKS(FLOOR),
               ME("[0, 0, 0]", "", HOLDS_STILL ", 'character': {'reaction_time': 1}")
                   FOE("[2, 0, 15]"),
               1);
    run_seconds(0.95f);
    ck_assert(knows_the_foe());
    ck_assert_int_eq(counter("shots"), 0);
    run_seconds(1);
    ck_assert_int_gt(counter("shots"), 0);
    close_game();
}

static const char *const unseen[] = {
    ME("[0, 0, 0]", "", HOLDS_STILL) FOE("[0, 0, -15]"),
    ME("[0, 0, 0]", "", HOLDS_STILL ", 'character': {'sight_range': 12}") FOE("[0, 0, 15]"),
    ME("[0, 0, 0]", "", HOLDS_STILL) FOE("[12, 0, 15]"),
};

START_TEST(a_silent_enemy_behind_out_of_range_or_past_a_wall_goes_unnoticed) {
    open_field(BLOCKS(FLOOR, {6, 14, 12, 13, 3}), unseen[_i], 1);
    for (int tick = 0; tick < 5 * TICK_RATE; tick++) {
        run_tick();
        ck_assert(!knows_the_foe());
    }
    close_game();
}

START_TEST(a_shot_is_heard_from_behind_unless_he_is_deaf) {
    open_field(BLOCKS(FLOOR),
               _i ? ME("[0, 0, 0]", "", HOLDS_STILL) FOE("[0, 0, -15]")
                  : ME("[0, 0, 0]", "", HOLDS_STILL ", 'character': {'hearing': 0}")
                        FOE("[0, 0, -15]"),
               1);
    cadre_action_set(world(), cadre_drive(world(), named("foe")), "fire", 1);
    run_seconds(1);
    ck_assert_int_eq(knows_the_foe(), _i);
    close_game();
}

START_TEST(what_one_sees_his_team_knows_and_the_enemy_does_not) {
    open_field(
        BLOCKS(FLOOR, {-5, 5, 3, 4, 3}, {15, 30, 3, 4, 3}),
        ME("[0, 0, 0]", "", HOLDS_STILL)
            FOE("[10, 0, 20]") "{'type': 'trooper', 'name': 'scout', 'position': [10, 0, 8], "
                               "'weapon_prefab': ''},"
                               "{'type': 'mind', 'body': 'scout', 'order': {'task': 'defend', "
                               "'place': [10, 0, 8], 'radius': 0}},"
                               "{'type': 'trooper', 'name': 'other', 'team': 1, 'position': [25, "
                               "0, -20], 'rotation': [0, 1, 0, 0]},"
                               "{'type': 'mind', 'name': 'other_mind', 'body': 'other', 'order': "
                               "{'task': 'defend', 'place': [25, 0, -20], 'radius': 0}},",
        1);
    run_seconds(1);
    ck_assert(!foe_sees(combat_above(world(), named("me"), 1.7f)));
    ck_assert(knows_the_foe());
    ck_assert(cadre_entity_is_null(ai_status_of(world(), named("other_mind")).target));
    close_game();
}

START_TEST(a_target_that_vanishes_is_forgotten_and_a_mind_goes_with_its_body) {
    open_field(BLOCKS(FLOOR), ME("[0, 0, 0]", "", "") FOE("[0, 0, 15]"), 1);
    run_seconds(2);
    ck_assert(knows_the_foe());
    cadre_destroy(world(), named("foe"));
    run_seconds(0.2f);
    ck_assert(cadre_entity_is_null(status().target));
    ck_assert(!is_held(named("me"), "fire"));
    cadre_destroy(world(), named("me"));
    run_seconds(0.2f);
    ck_assert(cadre_entity_is_null(named("mind")));
    close_game();
}

// Five hits kill. A person needs about a second to notice fire and to get out of it.
START_TEST(a_man_in_the_open_at_25_m_has_more_than_a_second_but_not_long) {
    int ticks = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        open_field(BLOCKS({-3, 3, -3, 30, 1}), ME("[0, 0, 0]", "", HOLDS_STILL) FOE("[0, 0, 25]"),
                   seed);
        int before = ticks;
        for (; counter("hits") < 5 && ticks < before + 20 * TICK_RATE; ticks++) {
            run_tick();
        }
        ck_assert_int_gt(ticks - before, TICK_RATE);
        close_game();
    }
    ck_assert_int_lt(ticks, 8 * 5 * TICK_RATE);
}

START_TEST(he_holds_his_fire_while_a_friend_is_in_the_way) {
    open_field(BLOCKS(FLOOR),
               ME("[0, 0, 0]", "", HOLDS_STILL)
                   FOE("[0, 0, 15]") "{'type': 'trooper', 'name': 'mate', 'position': [0, 0, 5]},",
               1);
    run_seconds(4);
    ck_assert(knows_the_foe());
    ck_assert_int_eq(counter("shots"), 0);
    cadre_destroy(world(), named("mate"));
    run_seconds(1);
    ck_assert_int_gt(counter("shots"), 0);
    close_game();
}

void add_sense_tests(Suite *suite) {
    add_test(suite, an_enemy_in_view_is_shot_only_after_the_reaction_time);
    add_loop_test(suite, a_silent_enemy_behind_out_of_range_or_past_a_wall_goes_unnoticed,
                  CADRE_COUNT(unseen));
    add_loop_test(suite, a_shot_is_heard_from_behind_unless_he_is_deaf, 2);
    add_test(suite, what_one_sees_his_team_knows_and_the_enemy_does_not);
    add_test(suite, a_target_that_vanishes_is_forgotten_and_a_mind_goes_with_its_body);
    add_test(suite, a_man_in_the_open_at_25_m_has_more_than_a_second_but_not_long);
    add_test(suite, he_holds_his_fire_while_a_friend_is_in_the_way);
}

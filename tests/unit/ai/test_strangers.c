// The AI among types that it has never heard of, and another AI in its place.
#include "battlefield.h"

#include <cadre/combat_use.h>

START_TEST(it_drives_a_strangers_robot_round_a_wall_and_into_a_fight) {
    open_field(
        BLOCKS(FLOOR, {-10, 10, -1, 1, 3}),
        "{'type': 'robot', 'name': 'me', 'position': [0, 0, -10]},"
        "{'type': 'mind', 'body': 'me', 'order': {'task': 'advance', 'place': [0, 0, 10]}}," FOE(
            "[0, 0, 20]"),
        1);
    for (int tick = 0; tick < 15 * TICK_RATE; tick++) {
        run_tick();
        ck_assert(fabsf(position_of("me").x) > 10 || fabsf(position_of("me").z) > 1);
    }
    ck_assert_int_gt(counter("zaps"), 10);
    close_game();
}

START_TEST(he_walks_around_a_strangers_jeep_without_touching_it) {
    open_field(
        BLOCKS(FLOOR),
        ME("[0, 0, -10]", "",
           ", 'order': {'task': 'advance', 'place': [0, 0, 10], 'radius': 1}") "{'type': 'jeep', "
                                                                               "'scale': [3, 1, "
                                                                               "1]},",
        1);
    run_seconds(0.5f);
    for (int tick = 0; position_of("me").z < 8; tick++) {
        ck_assert_int_lt(tick, 4 * TICK_RATE);
        ck_assert_float_gt(cadre_length(figures_of("me").velocity), 4);
        run_tick();
    }
    ck_assert_int_eq(counter("shots"), 0);
    close_game();
}

START_TEST(he_takes_cover_behind_it) {
    open_field(BLOCKS(FLOOR),
               ME("[0, 0, 0]", "", "") FOE("[4, 0, 22]") "{'type': 'jeep', 'position': [4, 0, 0]},",
               1);
    shoot_at("foe", "me");
    run_seconds(5);
    ck_assert_float_lt(position_of("me").z, -2);
    ck_assert_float_lt(fabsf(position_of("me").x - 4), 1.2f);
    close_game();
}

// It is long and slow, and the way was clear when he set out.
START_TEST(he_gets_past_one_that_drives_across_his_way) {
    open_field(
        BLOCKS(FLOOR),
        "{'type': 'jeep', 'position': [-7, 0, 0], 'scale': [6, 1, 1], 'velocity': [0.7, 0, 0]}," ME(
            "[0, 0, -20]", "", ", 'order': {'task': 'advance', 'place': [0, 0, 10], 'radius': 1}"),
        1);
    await_behaviour(AI_DEFEND, 8);
    close_game();
}

// The driver sits inside, out of sight.
START_TEST(he_shoots_at_it_only_while_an_enemy_rides_it) {
    open_field(
        BLOCKS(FLOOR),
        "{'type': 'jeep', 'name': 'jeep', 'position': [0, 0, 20], 'velocity': [0.5, 0, 0]}," ME(
            "[0, 0, 0]", "", ", 'order': {'task': 'defend', 'radius': 0}") FOE("[0, 0, -29]"),
        1);
    run_seconds(2);
    ck_assert_int_eq(counter("shots"), 0);
    cadre_send(world(), named("jeep"), &combat_use_message, &(combat_use){named("foe")});
    run_seconds(4);
    ck_assert_float_lt(figures_of("jeep").health, 900);
    cadre_destroy(world(), named("foe"));
    run_seconds(0.3f);
    ck_assert(cadre_entity_is_null(status().target));
    close_game();
}

START_TEST(he_mans_the_gun_on_its_back) {
    open_field(
        BLOCKS(FLOOR),
        ME("[5, 0, -8]", "", ", 'character': {'gunning': 1, 'sight_range': 30}")
            FOE("[0, 0, 28]") "{'type': 'jeep', 'name': 'jeep'},"
                              "{'type': 'mounted_gun', 'name': 'gun', 'position': [0, 1.2, -1]},",
        1);
    cadre_attach(world(), named("gun"),
                 (cadre_attachment){.parent = named("jeep"), .position = {0, 1.2f, -1}});
    run_seconds(6);
    ck_assert(combat_rides(world(), named("me"), named("gun")));
    ck_assert_int_gt(counter("hits"), 0);
    close_game();
}

START_TEST(another_ai_takes_its_place_through_providers) {
    open_mod("'providers': {'cadre.ai': 'hunter'}", 1, NULL);
    ck_assert_ptr_null(cadre_registry_named(cadre_game_registry(game), "ai"));
    run_seconds(30);
    combat_match match;
    ck_assert(combat_match_read(world(), &match));
    ck_assert_uint_gt(match.scores[0], 0);
    ck_assert_uint_gt(match.scores[1], 0);
    close_game();
}

void add_stranger_tests(Suite *suite) {
    add_test(suite, it_drives_a_strangers_robot_round_a_wall_and_into_a_fight);
    add_test(suite, he_walks_around_a_strangers_jeep_without_touching_it);
    add_test(suite, he_takes_cover_behind_it);
    add_test(suite, he_gets_past_one_that_drives_across_his_way);
    add_test(suite, he_shoots_at_it_only_while_an_enemy_rides_it);
    add_test(suite, he_mans_the_gun_on_its_back);
    add_test(suite, another_ai_takes_its_place_through_providers);
}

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

START_TEST(he_shoots_at_it_when_it_is_the_enemys) {
    open_field(BLOCKS(FLOOR),
               ME("[0, 0, 0]", "",
                  "") "{'type': 'jeep', 'name': 'jeep', 'team': 1, 'position': [0, 0, 20]},",
               1);
    run_seconds(4);
    ck_assert_float_lt(figures_of("jeep").health, 900);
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

void add_stranger_tests(Suite *suite) {
    add_test(suite, it_drives_a_strangers_robot_round_a_wall_and_into_a_fight);
    add_test(suite, he_walks_around_a_strangers_jeep_without_touching_it);
    add_test(suite, he_takes_cover_behind_it);
    add_test(suite, he_shoots_at_it_when_it_is_the_enemys);
    add_test(suite, he_mans_the_gun_on_its_back);
}

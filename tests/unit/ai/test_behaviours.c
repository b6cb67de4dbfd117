// Each behaviour, on a level small enough to say where the soldier must end up. `_i` is the seed.
#include "battlefield.h"

#include <cadre/combat_use.h>

#define PLAIN "'flanking': 0, 'suppressing': 0, 'grenading': 0"
#define CHARACTER(traits) ", 'character': {" traits "}"

static bool is_hidden(void) {
    return !foe_sees(combat_above(world(), named("me"), 1));
}

static void give_order(ai_order order) {
    cadre_send(world(), named("mind"), &ai_order_message, &order);
}

START_TEST(a_soldier_under_fire_ends_behind_the_wall_not_in_front_of_it) {
    open_field(BLOCKS(FLOOR, {2, 6, -1.5f, -1, 1.2f}),
               ME("[0, 0, 0]", ", 'rotation': [0, 1, 0, 0]", CHARACTER(PLAIN)) FOE("[0, 0, 22]"),
               _i);
    shoot_at("foe", "me");
    await_behaviour(AI_TAKE_COVER, 1);
    run_seconds(5);
    cadre_vec3 end = position_of("me");
    ck_assert_msg(end.z < -1.5f && end.z > -3.5f && end.x > 2 && end.x < 6.5f, "at %g, %g",
                  (double)end.x, (double)end.z);
    ck_assert(is_hidden());
    ck_assert_int_gt(counter("cover_taken"), 0);
    close_game();
}

START_TEST(behind_low_cover_he_stands_to_fire_and_crouches_to_reload) {
    open_field(BLOCKS(FLOOR, {-2, 2, 1, 1.5f, 1.2f}),
               ME("[0, 0, 0]", "", CHARACTER(PLAIN)) FOE("[0, 0, 20]"), _i);
    int firing = 0;
    int reloading = 0;
    for (int tick = 0; tick < 20 * TICK_RATE; tick++) {
        run_tick();
        combat_gun rifle = combat_gun_of(world(), combat_arms_of(world(), named("me")).weapon);
        if (rifle.reloading > 0 && rifle.reloading < 1) {
            reloading++;
            ck_assert(!foe_sees(combat_above(world(), named("me"), figures_of("me").eye_height)));
        }
        firing += is_held(named("me"), "fire") && !is_held(named("me"), "crouch");
    }
    ck_assert_int_gt(reloading, TICK_RATE);
    ck_assert_int_gt(firing, 5 * TICK_RATE);
    ck_assert_int_gt(counter("hits"), 20);
    close_game();
}

// The nearest cover is in a pen. Its west side is a wall, which makes it an island of the navmesh,
// or else an entity, which only a search for a path finds out.
START_TEST(cover_that_cannot_be_reached_gives_way_to_the_next_best_without_replanning) {
    cuboid west_side = {1, 1.2f, -30, 1, _i % 2 ? 0 : 0.6f};
    open_field(BLOCKS(FLOOR, {-8, -5, -3.5f, -3, 1.2f}, {1, 30, 1, 1.5f, 1.2f}, west_side),
               ME("[-0.5, 0, 0]", "", CHARACTER(PLAIN))
                   FOE("[0, 0, 22]") "{'type': 'jeep', 'position': [1.1, 0, -14.5], 'scale': [0.1, "
                                     "0.5, 7.8]},",
               _i);
    shoot_at("foe", "me");
    run_seconds(10);
    ck_assert_float_lt(position_of("me").x, -5);
    ck_assert(is_hidden());
    ck_assert_int_le(counter("paths"), 8);
    close_game();
}

START_TEST(an_attacker_leaves_a_blind_spot_for_cover_with_a_line_of_fire) {
    open_field(BLOCKS(FLOOR, {-4, 4, 12, 13, 3}, {7, 11, 2, 2.5f, 1.2f}),
               ME("[2, 0, 0]", "", CHARACTER(PLAIN)) FOE("[0, 0, 28]"), _i);
    cadre_action_set(world(), cadre_drive(world(), named("foe")), "fire", 1);
    combat_drive_look(world(), named("foe"), (combat_look){0, 1});
    await_behaviour(AI_ATTACK, 2);
    run_seconds(15);
    ck_assert_int_gt(counter("hits"), 0);
    ck_assert_int_gt(counter("cover_taken"), 0);
    close_game();
}

START_TEST(a_game_file_sets_the_range_from_which_he_attacks) {
    ck_assert(blocks_write_level(scratch_path("").text, BLOCKS(FLOOR)));
    char keys[1024];
    snprintf(keys, sizeof keys,
             "'settings': {'ai': {'attack': {'range': 20, 'best_range': %d}}},"
             "'entities': [%s {'name': 'match', 'count': 0}]",
             _i ? 25 : 8, ME("[0, 0, 0]", "", CHARACTER(PLAIN)) FOE("[0, 0, 20]"));
    open_mod(keys, 1, scratch_path(BLOCKS_LEVEL).text);
    run_seconds(15);
    ck_assert_float_eq_tol(cadre_distance(position_of("me"), position_of("foe")), _i ? 25 : 8, 2);
    close_game();
}

START_TEST(squad_mates_take_posts_apart) {
    open_field(BLOCKS(FLOOR, {-7, 7, 2, 2.5f, 1.2f}),
               ME("[0, 0, 0]", "", CHARACTER(PLAIN))
                   FOE("[0, 0, 22]") "{'type': 'trooper', 'name': 'mate', 'position': [0.8, 0, 0]},"
                                     "{'type': 'mind', 'body': 'mate'" CHARACTER(PLAIN) "},",
               _i);
    run_seconds(5);
    ck_assert_float_gt(cadre_distance(position_of("me"), position_of("mate")), 2);
    ck_assert(is_hidden());
    close_game();
}

START_TEST(an_advance_reaches_its_place_and_then_defends_it) {
    open_field(BLOCKS(FLOOR, {-20, 20, -1, 1, 3}), ME("[0, 0, -20]", "", ""), _i);
    cadre_vec3 place = {5, 0, 20};
    give_order((ai_order){AI_TASK_ADVANCE, place, 3});
    await_behaviour(AI_DEFEND, 20);
    run_seconds(10);
    ck_assert_float_lt(cadre_distance(position_of("me"), place), 3.5f);
    close_game();
}

START_TEST(a_defender_fights_from_the_cover_in_his_area_and_never_leaves_it) {
    open_field(
        BLOCKS(FLOOR, {1, 4, 2, 2.5f, 1.2f}, {-3, 3, 10, 10.5f, 1.2f}),
        ME("[-2, 0, -2]", "", ", 'order': {'task': 'defend', 'radius': 5}") FOE("[0, 0, 28]"), _i);
    for (int tick = 0; tick < 20 * TICK_RATE; tick++) {
        run_tick();
        ck_assert_float_lt(cadre_length(position_of("me")), 5.5f);
    }
    ck_assert(is_hidden());
    ck_assert_int_gt(counter("hits"), 0);
    close_game();
}

// The foe looks over his wall at open ground. A long wall screens a lane to the west of it, and
// ends beside him. The straight way there is on the open side.
static const cuboid *const lane = BLOCKS(FLOOR, {-2, 2, 14, 14.5f, 1.2f}, {-9, -8.5f, -8, 12, 3},
                                         {-9, 3, -8.5f, -8, 3}, {9, 30, -5, 30, 3});

START_TEST(a_flanker_takes_the_covered_route) {
    open_field(lane,
               ME("[-4, 0, -11]", "", CHARACTER("'flanking': 1, 'suppressing': 0, 'grenading': 0"))
                   FOE("[0, 0, 16]") "{'type': 'trooper', 'name': 'mate', 'position': [6, 0, -7]},"
                                     "{'type': 'mind', 'body': 'mate', 'order': {'task': 'defend', "
                                     "'place': [6, 0, -7], 'radius': 0}" CHARACTER(PLAIN) "},",
               _i);
    await_behaviour(AI_FLANK, 3);
    for (int tick = 0; position_of("me").z < 9; tick++) {
        ck_assert_int_lt(tick, 15 * TICK_RATE);
        ck_assert(!foe_sees(combat_above(world(), named("me"), 1.5f)));
        run_tick();
    }
    ck_assert_float_lt(position_of("me").x, -9);
    int firing = 0;
    for (int tick = 0; tick < 6 * TICK_RATE; tick++) {
        run_tick();
        firing += is_held(named("me"), "fire");
    }
    ck_assert_int_gt(firing, 0);
    close_game();
}

// Round the back of the wall is longer than along its front. The foe is too far off to be fought,
// and is known only if he makes a noise.
START_TEST(a_path_avoids_a_known_line_of_fire_and_otherwise_goes_straight) {
    open_field(BLOCKS({-30, 30, -10, 50, 1}, {-14, 14, -2, -1.5f, 3}, {-30, -9, 3, 4, 3},
                      {9, 30, 3, 4, 3}),
               ME("[-20, 0, 0]", "",
                  ", 'order': {'task': 'defend', 'place': [-20, 0, 0], 'radius': 0}" CHARACTER(
                      "'hearing': 2, 'field_of_view': 0")) FOE("[0, 0, 46]"),
               1);
    combat_drive_look(world(), named("foe"), (combat_look){0, 1});
    cadre_action_set(world(), cadre_drive(world(), named("foe")), "fire", (float)_i);
    run_seconds(1);
    give_order((ai_order){AI_TASK_ADVANCE, {20, 0, 0}, 1});
    for (int tick = 0; position_of("me").x < 0; tick++) {
        ck_assert_int_lt(tick, 10 * TICK_RATE);
        run_tick();
    }
    ck_assert_int_eq(position_of("me").z < -2, _i);
    close_game();
}

static void let_the_foe_be_seen_and_duck(void) {
    run_seconds(2);
    cadre_action_set(world(), cadre_drive(world(), named("foe")), "crouch", 1);
    run_seconds(0.5f);
    ck_assert(!foe_sees(combat_above(world(), named("me"), 1.7f)));
}

static const cuboid *const two_walls =
    BLOCKS(FLOOR, {-2, 2, 1, 1.5f, 1.2f}, {-3, 3, 17, 17.5f, 1.3f});

START_TEST(a_suppressor_keeps_firing_where_the_enemy_ducked) {
    open_field(two_walls,
               ME("[0, 0, 0]", "", CHARACTER("'flanking': 0, 'suppressing': 1, 'grenading': 0"))
                   FOE("[0, 0, 18.2]"),
               _i);
    let_the_foe_be_seen_and_duck();
    int64_t shots = counter("shots");
    await_behaviour(AI_SUPPRESS, 3);
    run_seconds(3);
    ck_assert_int_gt(counter("shots"), shots + 4);
    ck_assert_float_lt(figures_of("foe").since_attacked, 2);
    close_game();
}

START_TEST(an_enemy_behind_cover_gets_a_grenade) {
    open_field(two_walls,
               ME("[0, 0, 0]", "", CHARACTER("'flanking': 0, 'suppressing': 0, 'grenading': 1"))
                   FOE("[0, 0, 18.2]"),
               _i);
    let_the_foe_be_seen_and_duck();
    float health = figures_of("foe").health;
    run_seconds(4.5f);
    ck_assert_int_eq(counter("grenades"), 1);
    ck_assert_float_lt(figures_of("foe").health, health - 20);
    close_game();
}

START_TEST(a_wounded_soldier_retreats_to_cover_further_back) {
    open_field(BLOCKS(FLOOR, {-6, -1, -9, -8.5f, 3}, {2, 5, 6, 6.5f, 1.2f}),
               ME("[0, 0, 0]", ", 'health': 2e4", "") FOE("[0, 0, 22]"), _i);
    await_behaviour(AI_RETREAT, 1);
    run_seconds(5);
    ck_assert_float_lt(position_of("me").z, -6);
    ck_assert(is_hidden());
    close_game();
}

START_TEST(a_free_gun_that_faces_the_enemy_is_manned_and_fired) {
    open_field(BLOCKS(FLOOR),
               ME("[0, 0, -8]", "", CHARACTER("'gunning': 1, 'sight_range': 30")) FOE(
                   "[3, 0, 28]") "{'type': 'mounted_gun', 'name': 'gun', 'position': [3, 0, 0]},",
               _i);
    run_seconds(5);
    ck_assert(combat_rides(world(), named("me"), named("gun")));
    ck_assert_int_gt(counter("hits"), 0);
    cadre_destroy(world(), named("foe"));
    run_seconds(9);
    ck_assert(!combat_rides(world(), named("me"), named("gun")));
    close_game();
}

START_TEST(he_runs_from_a_live_grenade_even_against_orders_and_comes_back) {
    open_field(
        BLOCKS(FLOOR),
        ME("[0, 0, 0]", "",
           ", 'order': {'task': 'defend', 'radius': 1}") "{'type': 'grenade', 'name': 'grenade', "
                                                         "'position': [1, 0.1, 1]},",
        _i);
    run_seconds(1);
    cadre_send(world(), named("grenade"), &combat_throw_message, &(combat_throw){0});
    await_behaviour(AI_FLEE, 1);
    run_seconds(8);
    ck_assert(cadre_entity_is_null(named("grenade")));
    ck_assert_float_eq(figures_of("me").since_hurt, COMBAT_LONG_AGO);
    ck_assert_float_lt(cadre_length(position_of("me")), 1.5f);
    close_game();
}

void add_behaviour_tests(Suite *suite) {
    const TTest *const tests[] = {
        a_soldier_under_fire_ends_behind_the_wall_not_in_front_of_it,
        behind_low_cover_he_stands_to_fire_and_crouches_to_reload,
        cover_that_cannot_be_reached_gives_way_to_the_next_best_without_replanning,
        an_attacker_leaves_a_blind_spot_for_cover_with_a_line_of_fire,
        squad_mates_take_posts_apart,
        an_advance_reaches_its_place_and_then_defends_it,
        a_defender_fights_from_the_cover_in_his_area_and_never_leaves_it,
        a_flanker_takes_the_covered_route,
        a_suppressor_keeps_firing_where_the_enemy_ducked,
        an_enemy_behind_cover_gets_a_grenade,
        a_wounded_soldier_retreats_to_cover_further_back,
        a_free_gun_that_faces_the_enemy_is_manned_and_fired,
        he_runs_from_a_live_grenade_even_against_orders_and_comes_back,
    };
    for (uint32_t i = 0; i < CADRE_COUNT(tests); i++) {
        add_loop_test(suite, tests[i], seeds_or(4));
    }
    add_loop_test(suite, a_game_file_sets_the_range_from_which_he_attacks, 2);
    add_loop_test(suite, a_path_avoids_a_known_line_of_fire_and_otherwise_goes_straight, 2);
}

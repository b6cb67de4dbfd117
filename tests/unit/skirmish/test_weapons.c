// Rifles, grenades and barrels.
#include "range.h"

static cadre_entity my_weapon(void) {
    return combat_arms_of(world(), named("me")).weapon;
}

START_TEST(a_tap_between_ticks_fires_one_shot_from_the_muzzle) {
    open_range(ME "}");
    tap("fire");
    run_ticks(1);
    // Where the art puts it while he aims.
    assert_near(heard.muzzle, -0.135f, 1.46f, 0.91f, 0.03f);
    ck_assert_float_eq(combat_target_of(world(), named("me")).noise, 45);
    run_ticks(TICK_RATE);
    ck_assert_int_eq(counter("shots"), 1);
    ck_assert_uint_eq(heard.shots, 1);
    close_range();
}

START_TEST(a_held_trigger_empties_the_magazine_and_goes_on_after_a_reload) {
    open_range(ME "}");
    hold("fire", 1);
    run_ticks(2 * TICK_RATE);
    ck_assert_int_eq(counter("shots"), 15);
    run_ticks(3 * TICK_RATE);
    ck_assert_int_eq(counter("shots"), 30);
    ck_assert_float_gt(combat_gun_of(world(), my_weapon()).reloading, 0);
    run_ticks(TICK_RATE);
    ck_assert_int_gt(counter("shots"), 30);
    hold("fire", 0);
    tap("reload");
    run_ticks(2 * TICK_RATE);
    ck_assert_uint_eq(combat_gun_of(world(), my_weapon()).ammunition, 30);
    close_range();
}

START_TEST(five_bullets_kill_an_enemy_through_a_team_mate) {
    open_range(ME "}, " MATE ", 'position': [0, 0, 10]}, " FOE ", 'position': [0, 0, 20]}");
    look_at(cadre_vec3_of(0, 1.2f, 20));
    hold("fire", 1);
    run_ticks(8);
    ck_assert_float_eq(health_of("foe"), 20);
    run_ticks(4);
    ck_assert_float_eq(health_of("foe"), 0);
    ck_assert_float_eq(health_of("mate"), 100);
    ck_assert_int_eq(counter("hits"), 5);
    ck_assert_uint_eq(heard.hits, 5);
    close_range();
}

START_TEST(a_near_miss_tells_him_who_shot) {
    open_range(ME "}, " FOE ", 'position': [0, 0, 20]}");
    look_at(cadre_vec3_of(4, 1, 20));
    tap("fire");
    run_ticks(2);
    ck_assert(cadre_entity_is_null(combat_target_of(world(), named("foe")).attacker));
    look_at(cadre_vec3_of(1, 1, 20));
    tap("fire");
    run_ticks(1);
    combat_target foe = combat_target_of(world(), named("foe"));
    ck_assert(cadre_entity_equal(foe.attacker, named("me")));
    ck_assert_float_eq(foe.since_attacked, 0);
    ck_assert_float_eq(foe.health, 100);
    close_range();
}

START_TEST(a_muzzle_that_sticks_through_a_wall_shoots_the_wall) {
    open_range(ME ", 'position': [15, 0, 4.6]}, " FOE ", 'position': [14.6, 0, 8]}");
    tap("fire");
    run_ticks(1);
    ck_assert_float_gt(heard.muzzle.z, 5.2f);
    ck_assert_float_eq_tol(heard.shot_end.z, 5, 1e-3f);
    ck_assert_uint_eq(heard.impacts, 1);
    ck_assert_float_eq(health_of("foe"), 100);
    close_range();
}

START_TEST(he_hits_what_he_sees_over_cover_that_hides_it_from_his_muzzle) {
    open_range(ME ", 'position': [-10, 0, -0.5]}, " FOE ", 'position': [-10, 0, 10]}");
    look_at(cadre_vec3_of(-10, 1, 10));
    tap("fire");
    run_ticks(1);
    ck_assert_float_lt(heard.muzzle.y, 1.45f);
    ck_assert_float_eq(health_of("foe"), 80);
    close_range();
}

// The mean angle by which a magazine of single shots misses the line of sight.
static float mean_error(const char *button, float move) {
    open_range("{'type': 'recruit', 'name': 'me', 'controller': {'players': 1}}");
    hold("look_pitch", 1);
    hold("move_y", move);
    hold(button, 1);
    float total = 0;
    for (int shot = 0; shot < 30; shot++) {
        run_ticks(4);
        tap("fire");
        run_ticks(1);
        cadre_vec3 flight = cadre_sub(heard.shot_end, combat_sight_origin(world(), named("me"), 0));
        total += cadre_distance(cadre_normalize(flight), cadre_vec3_of(0, sinf(1), cosf(1)));
    }
    close_range();
    return total / 30;
}

START_TEST(aiming_and_crouching_tighten_the_spread_and_moving_widens_it) {
    float standing = mean_error("run", 0);
    ck_assert_float_lt(mean_error("aim", 0), 0.7f * standing);
    ck_assert_float_lt(mean_error("crouch", 0), 0.8f * standing);
    ck_assert_float_gt(mean_error("run", 0.8f), 1.4f * standing);
}

START_TEST(a_dropped_rifle_is_picked_up_with_what_was_left_in_it) {
    open_range(ME "}");
    cadre_entity rifle = my_weapon();
    tap("fire");
    run_ticks(2);
    tap("drop");
    run_ticks(TICK_RATE);
    tap("fire");
    run_ticks(1);
    ck_assert_int_eq(counter("shots"), 1);
    ck_assert_float_lt(position_of(rifle).y, 0.1f);
    tap("use");
    run_ticks(1);
    ck_assert(cadre_entity_equal(my_weapon(), rifle));
    ck_assert_float_gt(position_of(rifle).y, 0.8f);
    ck_assert_uint_eq(combat_gun_of(world(), rifle).ammunition, 29);
    close_range();
}

START_TEST(a_dropped_rifle_goes_in_time_and_a_placed_one_stays) {
    open_range(ME "}, {'type': 'rifle', 'name': 'prize', 'position': [9, 1, 0]}");
    cadre_entity rifle = my_weapon();
    run_ticks(1);
    tap("drop");
    run_ticks(21 * TICK_RATE);
    ck_assert(!cadre_exists(world(), rifle));
    ck_assert(cadre_exists(world(), named("prize")));
    close_range();
}

START_TEST(only_one_of_two_gets_a_grenade) {
    open_range(ME "}, " MATE ", 'position': [1, 0, 0]}, "
                  "{'type': 'grenade', 'position': [0.5, 0.1, 0]}");
    run_ticks(2);
    tap("use");
    combat_drive_tap(world(), named("mate"), "use");
    run_ticks(1);
    ck_assert_uint_eq(combat_arms_of(world(), named("me")).grenades +
                          combat_arms_of(world(), named("mate")).grenades,
                      2 + 2 + 1);
    ck_assert_uint_eq(count_tagged(COMBAT_GRENADE), 0);
    close_range();
}

START_TEST(a_grenade_lands_where_it_is_thrown_and_spares_team_mates) {
    open_range(ME "}, " FOE ", 'position': [1, 0, -17]}, " MATE ", 'position': [-1, 0, -17]}");
    combat_look look;
    ck_assert(!combat_look_to_throw(world(), named("me"), cadre_vec3_of(0, 0, -40), &look));
    ck_assert(combat_look_to_throw(world(), named("me"), cadre_vec3_of(0, 0, -12), &look));
    hold("look_yaw", look.yaw);
    hold("look_pitch", look.pitch);
    run_ticks(TICK_RATE);
    tap("grenade");
    run_ticks(3);
    cadre_entity grenade = first_tagged(COMBAT_GRENADE);
    ck_assert(cadre_entity_equal(combat_root_of(world(), grenade), named("me")));
    ck_assert_float_eq(combat_hazard_of(world(), grenade).hazard_radius, 0);
    while (!heard.bounces) {
        run_ticks(1);
    }
    assert_near(position_of(grenade), 0, 0, -12.5f, 1.2f);
    ck_assert_float_eq(combat_hazard_of(world(), grenade).hazard_radius, 6);
    run_ticks(2 * TICK_RATE);
    ck_assert_uint_eq(heard.explosions, 1);
    ck_assert_float_eq(health_of("foe"), 0);
    ck_assert_float_eq(health_of("mate"), 100);
    ck_assert_int_eq(counter("grenades"), 1);
    ck_assert_uint_eq(combat_arms_of(world(), named("me")).grenades, 1);
    close_range();
}

START_TEST(a_grenade_comes_back_off_a_wall_that_he_leans_on) {
    open_range(ME ", 'position': [15, 0, 4.64]}, " FOE ", 'position': [15, 0, 6]}");
    tap("grenade");
    run_ticks(4 * TICK_RATE);
    ck_assert_float_lt(heard.explosion.z, 5);
    ck_assert_float_lt(health_of("me"), 100);
    ck_assert_float_eq(health_of("foe"), 100);
    close_range();
}

START_TEST(a_shot_barrel_burns_sets_off_its_neighbour_and_comes_back) {
    open_range(ME ", 'position': [0, 0, -20]}, " FOE ", 'position': [8, 0, 0]}, "
                  "{'type': 'barrel', 'name': 'first'}, "
                  "{'type': 'barrel', 'position': [4, 0, 0], 'rigid': {'motion': 'static'}}, "
                  "{'type': 'barrel', 'name': 'far', 'position': [-9, 0, -4]}");
    look_at(cadre_vec3_of(0, 0.5f, 0));
    hold("fire", 1);
    run_ticks(3);
    hold("fire", 0);
    ck_assert_float_eq(combat_hazard_of(world(), named("first")).hazard_time, 2);
    run_ticks(2 * TICK_RATE + 1);
    ck_assert_uint_eq(heard.explosions, 1);
    ck_assert(!cadre_body_of(world(), named("first"), &(cadre_body){0}));
    run_ticks(TICK_RATE / 2);
    ck_assert_uint_eq(heard.explosions, 2);
    // 3.65 m from the blast to his side.
    ck_assert_float_eq_tol(health_of("foe"), 100 - 220 * (1 - 3.65f / 6.5f), 0.1f);
    ck_assert(cadre_entity_equal(combat_target_of(world(), named("foe")).attacker, named("me")));
    ck_assert_float_eq(health_of("far"), 40);
    run_ticks(45 * TICK_RATE);
    ck_assert_float_eq(health_of("first"), 40);
    ck_assert(cadre_body_of(world(), named("first"), &(cadre_body){0}));
    close_range();
}

void add_weapon_tests(Suite *suite) {
    add_test(suite, a_tap_between_ticks_fires_one_shot_from_the_muzzle);
    add_test(suite, a_held_trigger_empties_the_magazine_and_goes_on_after_a_reload);
    add_test(suite, five_bullets_kill_an_enemy_through_a_team_mate);
    add_test(suite, a_near_miss_tells_him_who_shot);
    add_test(suite, a_muzzle_that_sticks_through_a_wall_shoots_the_wall);
    add_test(suite, he_hits_what_he_sees_over_cover_that_hides_it_from_his_muzzle);
    add_test(suite, aiming_and_crouching_tighten_the_spread_and_moving_widens_it);
    add_test(suite, a_dropped_rifle_is_picked_up_with_what_was_left_in_it);
    add_test(suite, a_dropped_rifle_goes_in_time_and_a_placed_one_stays);
    add_test(suite, only_one_of_two_gets_a_grenade);
    add_test(suite, a_grenade_lands_where_it_is_thrown_and_spares_team_mates);
    add_test(suite, a_grenade_comes_back_off_a_wall_that_he_leans_on);
    add_test(suite, a_shot_barrel_burns_sets_off_its_neighbour_and_comes_back);
}

// The mounted gun, and a stranger's vehicle.
#include "range.h"

#define AT_THE_GUN ME ", 'position': [0.5, 0, -1.3]}, {'type': 'mounted_gun', 'name': 'gun'}"
#define CART "{'type': 'cart', 'name': 'cart'}"

static void use(void) {
    tap("use");
    run_ticks(1);
}

START_TEST(the_gun_takes_over_its_rider_and_swings_him_round) {
    open_range(AT_THE_GUN ", " FOE ", 'position': [20, 0, 0]}");
    cadre_entity rifle = combat_arms_of(world(), named("me")).weapon;
    use();
    ck_assert(combat_rides(world(), named("me"), named("gun")));
    ck_assert_int_eq(counter("mounts"), 1);
    hold("move_y", 1);
    hold("look_yaw", CADRE_PI / 2);
    run_ticks(1);
    assert_near(position_of(named("me")), -0.9f, 0, 0, 1e-3f);
    look_at(cadre_vec3_of(20, 1, 0));
    tap("fire");
    run_ticks(1);
    assert_near(heard.muzzle, 1, 1.25f, 0, 0.06f);
    ck_assert_float_eq(health_of("foe"), 70);
    ck_assert_uint_eq(combat_gun_of(world(), rifle).ammunition, 30);

    use();
    ck_assert(cadre_entity_is_null(cadre_updater_of(world(), named("me"))));
    ck_assert(cadre_entity_equal(combat_arms_of(world(), named("me")).weapon, rifle));
    close_range();
}

START_TEST(a_gun_has_one_rider_until_he_dies) {
    open_range(AT_THE_GUN ", " MATE ", 'position': [-1, 0, 0]}");
    combat_drive_tap(world(), named("mate"), "use");
    use();
    ck_assert(combat_rides(world(), named("me"), named("gun")));
    ck_assert(!combat_rides(world(), named("mate"), named("gun")));
    ck_assert(!combat_usable_of(world(), named("gun")).available);
    hurt(named("me"), 100, (cadre_entity){0});
    run_ticks(1);
    combat_drive_tap(world(), named("mate"), "use");
    run_ticks(1);
    ck_assert(combat_rides(world(), named("mate"), named("gun")));
    close_range();
}

START_TEST(a_rider_walks_away_from_a_destroyed_gun) {
    open_range(AT_THE_GUN);
    use();
    cadre_destroy(world(), named("gun"));
    hold("move_y", 1);
    run_ticks(TICK_RATE);
    ck_assert_float_gt(position_of(named("me")).z, 1.5f);
    tap("fire");
    run_ticks(1);
    ck_assert_int_eq(counter("shots"), 1);
    close_range();
}

START_TEST(a_strangers_vehicle_is_driven_and_its_gun_is_manned) {
    open_range(ME ", 'position': [0, 0, -2.6]}, " MATE ", 'position': [1.5, 0, 1]}, " FOE
                  ", 'position': [0, 0, 30]}, " CART);
    combat_drive_tap(world(), named("mate"), "use");
    use();
    ck_assert(combat_rides(world(), named("mate"), named("cart")));
    ck_assert(cadre_entity_equal(combat_root_of(world(), named("me")), named("cart")));
    combat_drive_move(world(), named("mate"), cadre_vec3_of(0, 0, 1));
    run_ticks(TICK_RATE);
    assert_near(position_of(named("mate")), 0.3f, 0.5f, 6.8f, 0.01f);
    assert_near(position_of(named("me")), 0, 1, 6 - 1.2f - 0.9f, 0.01f);
    assert_near(combat_target_of(world(), named("me")).velocity, 0, 0, 6, 0.01f);
    look_at(cadre_vec3_of(0, 1, 30));
    tap("fire");
    run_ticks(1);
    ck_assert_float_eq(health_of("foe"), 70);
    ck_assert_float_eq(health_of("cart"), 500);

    combat_drive_move(world(), named("mate"), cadre_vec3_of(0, 0, 0));
    combat_drive_tap(world(), named("mate"), "use");
    run_ticks(TICK_RATE);
    ck_assert_float_eq_tol(position_of(named("mate")).x, 1.5f, 0.01f);
    ck_assert_float_eq_tol(position_of(named("mate")).y, 0, 0.01f);
    close_range();
}

START_TEST(a_strangers_vehicle_takes_bullets_and_gives_cover_from_a_blast) {
    open_range(ME ", 'position': [-9, 0, -9]}, " FOE ", 'position': [1.2, 0, 1]}, " CART ", "
                  "{'type': 'barrel', 'name': 'barrel', 'position': [-1.3, 0, 1]}");
    cadre_action_set(world(), cadre_drive(world(), named("foe")), "crouch", 1);
    look_at(cadre_vec3_of(0, 0.5f, -2));
    tap("fire");
    run_ticks(1);
    ck_assert_float_eq(health_of("cart"), 480);
    hurt(named("barrel"), 100, named("me"));
    run_ticks(2);
    ck_assert_float_lt(health_of("cart"), 300);
    ck_assert_float_eq(health_of("foe"), 100);
    close_range();
}

void add_seat_tests(Suite *suite) {
    add_test(suite, the_gun_takes_over_its_rider_and_swings_him_round);
    add_test(suite, a_gun_has_one_rider_until_he_dies);
    add_test(suite, a_rider_walks_away_from_a_destroyed_gun);
    add_test(suite, a_strangers_vehicle_is_driven_and_its_gun_is_manned);
    add_test(suite, a_strangers_vehicle_takes_bullets_and_gives_cover_from_a_blast);
}

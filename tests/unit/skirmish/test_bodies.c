// What the solver moves: grenades, barrels, crates and the dead.
#include "range.h"

#include <cadre/physics.h>

#define CRATE "{'type': 'supply_crate', 'name': 'crate'"
#define BOMB "{'type': 'barrel', 'name': 'bomb', 'fuse': 0"

static const cadre_rigid *rigid_named(const char *name) {
    return cadre_rigid_of(world(), named(name));
}

static uint32_t find_all(const char *type, cadre_entity *found) {
    return cadre_search(world(), (cadre_query){.type = cadre_name_of(type)}, found, 256);
}

static uint32_t count_of(const char *type) {
    cadre_entity found[256];
    return find_all(type, found);
}

static cadre_vec3 joint_of(cadre_entity entity, const char *joint) {
    cadre_transform place;
    ck_assert(cadre_joint(world(), entity, cadre_name_of(joint), &place));
    return place.position;
}

START_TEST(a_grenade_falls_under_combat_gravity_and_bounces_by_its_bounciness) {
    open_range("{'type': 'grenade', 'name': 'egg', 'position': [0, 6.06, 0], "
               "'item': {'bounciness': 0.5}}");
    run_ticks(9);
    ck_assert_float_eq_tol(position_of(named("egg")).y, 6.06f - 12 * 0.6f * 0.6f / 2, 0.03f);
    run_ticks(7);
    ck_assert_uint_eq(heard.bounces, 1);
    float peak = 0;
    for (int i = 0; i < TICK_RATE; i++) {
        run_ticks(1);
        peak = cadre_max(peak, position_of(named("egg")).y);
    }
    ck_assert_float_eq_tol(peak, 0.06f + 6 * 0.5f * 0.5f, 0.1f);
    run_ticks(4 * TICK_RATE);
    ck_assert(rigid_named("egg")->asleep);
    close_range();
}

START_TEST(a_blast_throws_a_crate_by_its_nearness_and_not_through_a_wall) {
    open_range(BOMB ", 'position': [15, 0, 3]}, " CRATE ", 'position': [15, 0.06, -0.65]}, "
                    "{'type': 'supply_crate', 'name': 'hidden', 'position': [15, 0, 6]}");
    hurt(named("bomb"), 100, named("bomb"));
    run_ticks(2);
    // Its near side is at half the radius, and its mean silhouette is a quarter of its surface.
    float speed = 3.5f * 110 * (6 * 0.8f * 0.8f / 4) / 45;
    ck_assert_float_eq_tol(rigid_named("crate")->velocity.z, -speed / sqrtf(1.49f), 0.3f);
    ck_assert_float_gt(cadre_length(rigid_named("crate")->spin), 1);
    run_ticks(5 * TICK_RATE);
    ck_assert(rigid_named("crate")->asleep);
    ck_assert_float_lt(position_of(named("crate")).z, -5);
    assert_near(position_of(named("hidden")), 15, 0, 6, 0.01f);
    close_range();
}

START_TEST(a_thrown_barrel_explodes_where_it_gets_to_and_comes_back_upright_at_home) {
    open_range(BOMB "}, {'type': 'barrel', 'name': 'next', 'position': [2, 0, 0], "
                    "'model': 'models/barrel.glb', 'restock_time': 1}");
    hurt(named("bomb"), 100, named("bomb"));
    run_ticks(TICK_RATE / 2);
    ck_assert_uint_eq(heard.explosions, 2);
    ck_assert_float_gt(heard.explosion.x, 3);
    ck_assert_float_gt(heard.explosion.y, 0.8f);
    run_ticks(2 * TICK_RATE);
    assert_near(position_of(named("next")), 2, 0, 0, 0.02f);
    ck_assert_float_gt(cadre_locate(world(), named("next")).rotation.w, 0.999f);
    close_range();
}

START_TEST(a_crate_that_was_placed_for_another_level_is_left_out) {
    open_range(CRATE ", 'only_in': 'village.glb'}");
    ck_assert_uint_eq(count_of("supply_crate"), 0);
    close_range();
}

START_TEST(he_pushes_a_crate_but_not_one_that_weighs_five_tonnes) {
    open_range(_i ? ME "}, " CRATE ", 'position': [0, 0, 2], 'rigid': {'mass': 5000}}"
                  : ME "}, " CRATE ", 'position': [0, 0, 2]}");
    hold("move_y", 1);
    run_ticks(2 * TICK_RATE);
    float moved = position_of(named("crate")).z - 2;
    ck_assert_msg(_i ? moved < 0.02f : moved > 1, "it moved %g m", (double)moved);
    close_range();
}

START_TEST(he_stands_on_a_body_and_goes_with_it) {
    open_range(ME ", 'position': [0, 0.8, 0]}, " CRATE
                  ", 'rigid': {'motion': 'kinematic', 'velocity': [1, 0, 0]}}");
    run_ticks(2 * TICK_RATE);
    assert_near(position_of(named("me")), 2, 0.8f, 0, 0.15f);
    close_range();
}

START_TEST(a_sliding_load_pushes_him_along) {
    open_range(ME "}, " CRATE ", 'position': [-2, 0, 0], "
                  "'rigid': {'mass': 2000, 'friction': 0, 'velocity': [4, 0, 0]}}");
    run_ticks(TICK_RATE);
    ck_assert_float_gt(position_of(named("me")).x, 1.5f);
    ck_assert_float_le(combat_target_of(world(), named("me")).velocity.x, 4.2f);
    close_range();
}

static const char *const moving_joints[] = {"hips",   "spine",  "head",        "thigh_l",
                                            "shin_r", "shin_l", "upper_arm_l", "upper_arm_r"};

static float distance_to_a_limb(cadre_vec3 point) {
    cadre_entity limbs[256];
    float nearest = INFINITY;
    for (uint32_t i = find_all("soldier.limb", limbs); i-- > 0;) {
        nearest = cadre_min(nearest, cadre_distance(point, position_of(limbs[i])));
    }
    return nearest;
}

START_TEST(a_ragdoll_starts_in_his_pose_is_drawn_on_its_limbs_and_comes_to_lie_asleep) {
    open_range(ME ", 'position': [0, 0, -20]}");
    hold("look_yaw", (float)_i);
    hold("move_y", (float)(_i % 2));
    hold("crouch", _i == 2);
    run_ticks(TICK_RATE);
    cadre_vec3 knee = joint_of(named("me"), "shin_l");
    hurt(named("me"), 100, named("me"));
    cadre_entity corpse[256];
    ck_assert_uint_eq(find_all("soldier.corpse", corpse), 1);
    ck_assert_float_lt(cadre_distance(joint_of(*corpse, "shin_l"), knee), 0.05f);
    for (int tick = 0; tick < 4 * TICK_RATE; tick++) {
        run_ticks(1);
        for (uint32_t i = 0; i < CADRE_COUNT(moving_joints); i++) {
            ck_assert_float_lt(distance_to_a_limb(joint_of(*corpse, moving_joints[i])), 0.05f);
        }
    }
    for (uint32_t i = 0; i < CADRE_COUNT(moving_joints); i++) {
        ck_assert_float_eq_tol(joint_of(*corpse, moving_joints[i]).y, 0.25f, 0.25f);
    }
    cadre_entity limbs[256];
    for (uint32_t i = find_all("soldier.limb", limbs); i-- > 0;) {
        ck_assert(cadre_rigid_of(world(), limbs[i])->asleep);
    }
    close_range();
}

START_TEST(a_blast_throws_those_whom_it_kills) {
    open_range(BOMB "}, " FOE ", 'position': [-2, 0, 0]}");
    hurt(named("bomb"), 100, named("bomb"));
    run_ticks(2 * TICK_RATE);
    cadre_entity corpse[256];
    ck_assert_uint_eq(find_all("soldier.corpse", corpse), 1);
    ck_assert_float_lt(joint_of(*corpse, "hips").x, -6);
    ck_assert_float_lt(cadre_distance(joint_of(*corpse, "hips"), position_of(named("foe"))), 2);
    close_range();
}

START_TEST(ragdolls_are_limited_though_all_die_at_once_and_go_once_their_soldiers_are_back) {
    open_range("{'type': 'trooper', 'count': 20, 'scatter': [5, 0, 3], 'corpse_time': 2}, " BOMB
               ", 'blast_damage': 1e5, 'blast_radius': 50, 'position': [0, 0, -9]}");
    hurt(named("bomb"), 100, named("bomb"));
    run_ticks(3 * TICK_RATE);
    ck_assert_uint_eq(heard.deaths, 20);
    ck_assert_uint_eq(count_of("soldier.corpse"), 6);
    ck_assert_uint_eq(count_of("soldier.limb"), 6 * 9);
    cadre_entity soldiers[256];
    for (uint32_t i = find_all("soldier", soldiers); i-- > 0;) {
        cadre_send(world(), soldiers[i], &combat_deploy_message,
                   &(combat_deploy){.place = {(float)i, 0, -30}});
    }
    run_ticks(TICK_RATE + 4);
    ck_assert_uint_eq(
        count_of("soldier.corpse") + count_of("soldier.limb") + count_of("physics.joint"), 0);
    close_range();
}

START_TEST(a_model_without_the_joints_leaves_no_ragdoll) {
    open_range("{'type': 'soldier', 'name': 'plain'}");
    hurt(named("plain"), 100, named("plain"));
    run_ticks(2);
    ck_assert_float_eq(health_of("plain"), 0);
    ck_assert_uint_eq(count_of("soldier.corpse") + count_of("soldier.limb"), 0);
    close_range();
}

void add_body_tests(Suite *suite) {
    add_test(suite, a_grenade_falls_under_combat_gravity_and_bounces_by_its_bounciness);
    add_test(suite, a_blast_throws_a_crate_by_its_nearness_and_not_through_a_wall);
    add_test(suite, a_thrown_barrel_explodes_where_it_gets_to_and_comes_back_upright_at_home);
    add_test(suite, a_crate_that_was_placed_for_another_level_is_left_out);
    add_loop_test(suite, he_pushes_a_crate_but_not_one_that_weighs_five_tonnes, 2);
    add_test(suite, he_stands_on_a_body_and_goes_with_it);
    add_test(suite, a_sliding_load_pushes_him_along);
    add_loop_test(suite, a_ragdoll_starts_in_his_pose_is_drawn_on_its_limbs_and_comes_to_lie_asleep,
                  4);
    add_test(suite, a_blast_throws_those_whom_it_kills);
    add_test(suite,
             ragdolls_are_limited_though_all_die_at_once_and_go_once_their_soldiers_are_back);
    add_test(suite, a_model_without_the_joints_leaves_no_ragdoll);
}

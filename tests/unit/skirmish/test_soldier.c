// The soldier on foot: moving, animating, being hurt, and being driven by something else.
#include "range.h"

static const struct {
    const char *button;
    float x, y, speed;
} paces[] = {
    {NULL, 0, 1, 3.2f},  {NULL, 1, 0, 3.2f},  {NULL, 0, -1, 3.2f},    {NULL, -1, 1, 3.2f},
    {"run", 0, 1, 5.6f}, {"aim", 0, 1, 1.8f}, {"crouch", 0, 1, 1.6f}, {"aim", 0, -1, 1.8f},
};

static void set_off(int pace) {
    if (paces[pace].button) {
        hold(paces[pace].button, 1);
    }
    hold("move_x", paces[pace].x);
    hold("move_y", paces[pace].y);
    run_ticks(TICK_RATE);
}

START_TEST(he_moves_at_the_speed_of_his_stance_relative_to_his_look) {
    open_range(ME ", 'position': [0, 0, -20]}");
    hold("look_yaw", CADRE_PI / 2); // Along +X, so that his right is +Z.
    set_off(_i);
    cadre_vec3 start = position_of(named("me"));
    run_ticks(TICK_RATE);
    cadre_vec3 way = cadre_normalize(cadre_vec3_of(paces[_i].y, 0, paces[_i].x));
    cadre_vec3 expected = cadre_scale(way, paces[_i].speed);
    assert_near(cadre_sub(position_of(named("me")), start), expected.x, 0, expected.z, 0.01f);
    ck_assert_uint_ge(heard.steps, 3);
    close_range();
}

// In each stride the foot must all but stop, while his body goes on at full speed.
START_TEST(a_foot_stays_planted_in_every_direction) {
    open_range(ME ", 'position': [0, 0, -20]}");
    set_off(_i);
    int planted = 0;
    cadre_transform before, after;
    for (int tick = 0; tick < 2 * TICK_RATE; tick++) {
        ck_assert(cadre_joint(world(), named("me"), cadre_name_of("foot_l"), &before));
        run_ticks(1);
        cadre_joint(world(), named("me"), cadre_name_of("foot_l"), &after);
        float speed = cadre_distance(before.position, after.position) * TICK_RATE;
        planted += speed < 0.3f * paces[_i].speed;
    }
    ck_assert_int_ge(planted, 4);
    close_range();
}

START_TEST(his_rifle_points_where_he_aims_whichever_way_he_goes) {
    open_range(ME "}");
    hold("aim", 1);
    hold("look_yaw", -2);
    hold("look_pitch", 0.4f);
    set_off(_i);
    cadre_quat rifle = cadre_locate(world(), combat_arms_of(world(), named("me")).weapon).rotation;
    assert_near(cadre_rotate(rifle, cadre_vec3_of(0, 0, 1)), sinf(-2) * cosf(0.4f), sinf(0.4f),
                cosf(-2) * cosf(0.4f), 0.03f);
    close_range();
}

START_TEST(he_stays_crouched_until_there_is_room_to_stand) {
    open_range(ME ", 'position': [-18, 0, 1]}");
    hold("move_y", 1);
    run_ticks(TICK_RATE);
    ck_assert_float_lt(position_of(named("me")).z, 3);
    hold("crouch", 1);
    run_ticks(TICK_RATE);
    hold("crouch", 0);
    run_ticks(TICK_RATE / 2);
    ck_assert_float_gt(position_of(named("me")).z, 4);
    ck_assert_float_lt(combat_target_of(world(), named("me")).eye_height, 1.3f);
    run_ticks(3 * TICK_RATE);
    ck_assert_float_eq_tol(combat_target_of(world(), named("me")).eye_height, 1.7f, 1e-4f);
    close_range();
}

START_TEST(health_comes_back_after_five_quiet_seconds) {
    open_range(ME "}");
    hurt(named("me"), 60, (cadre_entity){0});
    run_ticks(5 * TICK_RATE - 1);
    ck_assert_float_eq(health_of("me"), 40);
    run_ticks(TICK_RATE + 1);
    ck_assert_float_eq_tol(health_of("me"), 60, 2);
    run_ticks(5 * TICK_RATE);
    ck_assert_float_eq(health_of("me"), 100);
    close_range();
}

START_TEST(the_dead_drop_their_arms_obey_nothing_and_block_nobody) {
    open_range(ME "}, " FOE ", 'position': [5, 0, 0]}");
    cadre_entity rifle = combat_arms_of(world(), named("me")).weapon;
    hurt(named("me"), 100, named("foe"));
    hurt(named("me"), 100, named("foe"));
    hold("move_y", 1);
    hold("fire", 1);
    run_ticks(2 * TICK_RATE);
    assert_near(position_of(named("me")), 0, 0, 0, 0.01f);
    ck_assert_int_eq(counter("shots"), 0);
    ck_assert_uint_eq(heard.deaths, 1);
    ck_assert_uint_eq(combat_record_of(world(), named("foe")).kills, 1);
    ck_assert_float_lt(position_of(rifle).y, 0.1f);
    ck_assert(combat_usable_of(world(), first_tagged(COMBAT_GRENADE)).available);
    ck_assert(!cadre_body_of(world(), named("me"), &(cadre_body){0}));
    close_range();
}

START_TEST(falling_off_the_level_kills_him_once) {
    open_range(ME ", 'position': [0, 0, 38]}");
    hold("move_y", 1);
    run_ticks(6 * TICK_RATE);
    ck_assert_float_eq(health_of("me"), 0);
    ck_assert_int_eq(counter("fell_out"), 1);
    close_range();
}

START_TEST(running_is_heard_and_creeping_is_not) {
    open_range(ME "}");
    hold("run", 1);
    set_off(0);
    ck_assert_float_gt(combat_target_of(world(), named("me")).noise, 10);
    hold("crouch", 1);
    run_ticks(TICK_RATE);
    ck_assert_float_eq(combat_target_of(world(), named("me")).noise, 0);
    close_range();
}

START_TEST(the_ai_drives_him_in_world_terms_only_while_his_player_is_away) {
    open_range(ME ", 'rotation': [0, 0.6, 0, 0.8]}, " FOE ", 'position': [-7, 0, -9]}");
    cadre_entity me = named("me");
    run_ticks(1);
    ck_assert_ptr_null(cadre_drive(world(), me));
    inputs[0].present = false;
    run_ticks(1);
    combat_drive_look(world(), me, combat_look_at(world(), me, cadre_vec3_of(-7, 1, -9)));
    combat_drive_tap(world(), me, "fire");
    run_ticks(4);
    ck_assert_float_eq(health_of("foe"), 80);
    combat_drive_move(world(), me, cadre_vec3_of(0.6f, 0, -0.8f));
    run_ticks(TICK_RATE);
    assert_near(combat_target_of(world(), me).velocity, 0.6f * 3.2f, 0, -0.8f * 3.2f, 0.01f);
    close_range();
}

START_TEST(scaling_his_model_leaves_his_capsule_alone) {
    open_range(ME ", 'scale': [0.5, 0.5, 0.5]}");
    cadre_body body;
    ck_assert(cadre_body_of(world(), named("me"), &body));
    assert_near(body.shape.half, 0.35f, 0.9f, 0.35f, 1e-5f);
    close_range();
}

void add_soldier_tests(Suite *suite) {
    add_loop_test(suite, he_moves_at_the_speed_of_his_stance_relative_to_his_look,
                  CADRE_COUNT(paces));
    add_loop_test(suite, a_foot_stays_planted_in_every_direction, CADRE_COUNT(paces));
    add_loop_test(suite, his_rifle_points_where_he_aims_whichever_way_he_goes, CADRE_COUNT(paces));
    add_test(suite, he_stays_crouched_until_there_is_room_to_stand);
    add_test(suite, health_comes_back_after_five_quiet_seconds);
    add_test(suite, the_dead_drop_their_arms_obey_nothing_and_block_nobody);
    add_test(suite, falling_off_the_level_kills_him_once);
    add_test(suite, running_is_heard_and_creeping_is_not);
    add_test(suite, the_ai_drives_him_in_world_terms_only_while_his_player_is_away);
    add_test(suite, scaling_his_model_leaves_his_capsule_alone);
}

// Bodies, against what mechanics says of them.
#include "scene.h"

#define HALF_UNIT V(0.5f, 0.5f, 0.5f)

static scene s;

START_TEST(a_fall_and_a_slide_are_the_same_at_any_tick_rate) {
    s.rate = (uint32_t[]){1, 15, 25, 60, 144}[_i];
    scene_open(&s);
    spawn_floor(&s);
    cadre_entity falling = spawn_box(&s, V(100, 0, 0), HALF_UNIT);
    cadre_entity sliding = spawn_box(&s, V(0, 0.2f, 0), V(0.5f, 0.2f, 0.5f));
    rigid_in(&s, sliding)->velocity = V(3, 0, 4);
    run_for(&s, 2);
    ck_assert_float_eq_tol(position_of(&s, falling).y, -2 * GRAVITY, 0.05f);
    ck_assert_float_eq_tol(cadre_distance(position_of(&s, sliding), V(0, 0.2f, 0)),
                           25 / (2 * 0.6f * GRAVITY), 0.04f);
    scene_close(&s);
}

START_TEST(friction_holds_on_a_slope_exactly_when_it_should) {
    float angle = atanf(0.6f) + (_i ? 0.01f : -0.01f);
    cadre_quat tilt = cadre_quat_about(V(0, 0, 1), angle);
    add_quad(&s.level, cadre_rotate(tilt, V(-30, 0, -30)), V(0, 0, 60),
             cadre_rotate(tilt, V(60, 0, 0)));
    scene_open(&s);
    cadre_vec3 start = cadre_rotate(tilt, V(5, 0.2f, 0));
    cadre_entity box = spawn_box(&s, start, V(0.5f, 0.2f, 0.5f));
    *batch_of(&s, box).rotations = tilt;
    rigid_in(&s, box)->never_sleeps = true;
    run_for(&s, 4);
    float wanted = 8 * GRAVITY * fmaxf(sinf(angle) - 0.6f * cosf(angle), 0);
    ck_assert_float_eq_tol(cadre_distance(position_of(&s, box), start), wanted,
                           0.004f + wanted / 10);
    scene_close(&s);
}

START_TEST(a_ball_that_slides_ends_by_rolling_at_five_sevenths_of_its_speed) {
    scene_open(&s);
    spawn_floor(&s);
    cadre_entity ball = spawn_ball(&s, V(0, 0.5f, 0), 0.5f);
    rigid_in(&s, ball)->velocity = V(7, 0, 0);
    run_for(&s, 3);
    ck_assert_float_eq_tol(rigid_in(&s, ball)->velocity.x, 5, 0.02f);
    ck_assert_float_eq_tol(rigid_in(&s, ball)->spin.z, -10, 0.05f);
    scene_close(&s);
}

START_TEST(a_bounce_keeps_the_square_of_its_restitution) {
    scene_open(&s);
    spawn_floor(&s);
    cadre_entity dropped =
        _i ? spawn_box(&s, V(0, 4.5f, 0), HALF_UNIT) : spawn_ball(&s, V(0, 4.5f, 0), 0.5f);
    rigid_in(&s, dropped)->restitution = 0.5f;
    run_for(&s, 1.2f);
    float rising = rigid_in(&s, dropped)->velocity.y;
    ck_assert_float_eq_tol(position_of(&s, dropped).y - 0.5f + rising * rising / (2 * GRAVITY), 1,
                           0.03f);
    ck_assert_float_lt(cadre_length(rigid_in(&s, dropped)->spin), 0.1f);
    scene_close(&s);
}

START_TEST(a_tower_stands_as_well_far_from_the_origin_and_sleeps) {
    cadre_vec3 base = _i ? V(2000, 0, -2000) : V(0, 0, 0);
    add_quad(&s.level, cadre_add(base, V(-10, 0, -10.2f)), V(0, 0, 20), V(20, 0, 0));
    scene_open(&s);
    cadre_entity top = {0};
    for (int i = 0; i < 12; i++) {
        top = spawn_box(&s, cadre_add(base, V(0, 0.5f + (float)i, 0)), HALF_UNIT);
        *batch_of(&s, top).rotations = cadre_quat_about(V(0, 1, 0), 0.3f * (float)(i % 3));
        rigid_in(&s, top)->never_sleeps = i == 11;
    }
    run_for(&s, 20);
    ck_assert_float_lt(cadre_distance(position_of(&s, top), cadre_add(base, V(0, 11.5f, 0))),
                       0.02f);
    rigid_in(&s, top)->never_sleeps = false;
    run_for(&s, 1);
    ck_assert(rigid_in(&s, top)->asleep);
    scene_close(&s);
}

START_TEST(a_heavy_body_rests_on_a_light_one) {
    scene_open(&s);
    spawn_floor(&s);
    spawn_box(&s, V(0, 0.5f, 0), HALF_UNIT);
    cadre_entity heavy = spawn_box(&s, V(0.1f, 2.05f, 0), V(1, 1, 1));
    rigid_in(&s, heavy)->density = _i ? 100 : 12.5f;
    run_for(&s, 6);
    ck_assert_float_lt(cadre_distance(position_of(&s, heavy), V(0.1f, 2, 0)), 0.04f);
    ck_assert(rigid_in(&s, heavy)->asleep);
    scene_close(&s);
}

static cadre_vec3 momentum_of_plank(cadre_entity plank) {
    cadre_quat rotation = *batch_of(&s, plank).rotations;
    cadre_vec3 own = cadre_rotate(cadre_quat_inverse(rotation), rigid_in(&s, plank)->spin);
    return cadre_rotate(rotation, cadre_mul(own, V(0.26f / 3, 1.25f / 3, 1.01f / 3)));
}

START_TEST(an_impulse_gives_its_momentum_and_a_tumbling_body_keeps_it) {
    s.weightless = true;
    scene_open(&s);
    cadre_entity plank = spawn_box(&s, V(0, 0, 0), V(1, 0.1f, 0.5f));
    commit(&s);
    cadre_push(editor(&s), plank, V(0, 0.3f, 0.2f), V(1, 0, 0.25f));
    run_for(&s, 3);
    cadre_vec3 wanted = cadre_cross(V(1, 0, 0.25f), V(0, 0.3f, 0.2f));
    ck_assert_float_lt(cadre_distance(position_of(&s, plank), V(0, 0.9f, 0.6f)), 1e-4f);
    ck_assert_float_lt(cadre_distance(momentum_of_plank(plank), wanted),
                       0.05f * cadre_length(wanted));
    scene_close(&s);
}

// Tiles of two sizes, so that vertices meet the middles of edges; as sheets, and as whole blocks.
START_TEST(nothing_bumps_at_seams) {
    for (int i = 0; i < 36; i++) {
        for (int side = 0; side < 3; side++) {
            float width = i % 2 ? 1 : 0.7f;
            cadre_vec3 corner = V((float)i - 2, 0, (float)side * width - 1.1f);
            if (_i / 3) {
                add_block(&s.level, cadre_sub(corner, V(0, 1, 0)),
                          cadre_add(corner, V(1, 0, width)));
            } else {
                add_quad(&s.level, corner, V(0, 0, width), V(1, 0, 0));
            }
        }
    }
    scene_open(&s);
    cadre_entity slider = spawn_box(&s, V(0, 0.3f, 0), V(0.3f, _i % 3 == 2 ? 0.6f : 0.3f, 0.3f));
    ((cadre_shape *)batch_of(&s, slider).states)->form =
        _i % 3 ? CADRE_FORM_CAPSULE : CADRE_FORM_BOX;
    *batch_of(&s, slider).rotations =
        _i % 3 == 2 ? cadre_quat_about(V(0, 0, 1), CADRE_PI / 2) : cadre_quat_identity();
    rigid_in(&s, slider)->friction = 0;
    for (int speed = 1; speed < 30; speed *= 5) {
        rigid_in(&s, slider)->velocity = V((float)speed, 0, 0);
        for (int tick = 0; tick < 15; tick++) {
            run_for(&s, 1.0f / 15);
            ck_assert_float_eq_tol(position_of(&s, slider).y, 0.3f, 0.003f);
        }
        ck_assert_float_lt(cadre_distance(rigid_in(&s, slider)->velocity, V((float)speed, 0, 0)),
                           0.02f);
    }
    scene_close(&s);
}

START_TEST(a_ball_rests_in_a_shallow_valley_and_a_box_against_a_wall) {
    add_quad(&s.level, V(0, 0, -5), V(0, 0, 10), V(10, 0.1f, 0));
    add_quad(&s.level, V(0, 0, -5), V(0, 0, 10), V(-10, 0.1f, 0));
    add_quad(&s.level, V(-10, -1, 3), V(20, 0, 0), V(0, 5, 0));
    scene_open(&s);
    cadre_entity ball = spawn_ball(&s, V(0, 0.6f, -3), 0.5f);
    cadre_entity box = spawn_box(&s, V(0, 0.6f, 0), HALF_UNIT);
    rigid_in(&s, box)->friction = 0;
    rigid_in(&s, box)->velocity = V(0, 0, 8);
    run_for(&s, 3);
    ck_assert_float_eq_tol(position_of(&s, ball).y, 0.5f, 0.003f);
    ck_assert_float_lt(cadre_distance(position_of(&s, box), V(0, 0.505f, 2.5f)), 0.15f);
    scene_close(&s);
}

START_TEST(nothing_leaves_a_closed_room_at_any_speed) {
    add_block(&s.level, V(-2, 0, -2), V(2, 4, 2));
    scene_open(&s);
    cadre_random chance = {5};
    cadre_entity shots[12];
    for (int i = 0; i < 12; i++) {
        cadre_vec3 place = V(0.3f * (float)i - 1.6f, 1 + (float)(i % 3), 0);
        shots[i] =
            i % 2 ? spawn_ball(&s, place, 0.05f) : spawn_box(&s, place, V(0.1f, 0.05f, 0.15f));
        rigid_in(&s, shots[i])->restitution = 0.7f;
    }
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < 12; i++) {
            cadre_quat aim = cadre_quat_yaw_pitch((float)(round + 2 * i),
                                                  cadre_random_between(&chance, -1.5f, 1.5f));
            rigid_in(&s, shots[i])->velocity = cadre_rotate(aim, V(0, 0, 15 * (float)(round + 1)));
        }
        run_for(&s, 0.4f);
        for (int i = 0; i < 12; i++) {
            cadre_vec3 out = cadre_vec3_abs(cadre_sub(position_of(&s, shots[i]), V(0, 2, 0)));
            ck_assert_msg(out.x < 2 && out.y < 2 && out.z < 2, "%d left in round %d", i, round);
        }
    }
    scene_close(&s);
}

START_TEST(two_bullets_meet_and_one_that_just_misses_flies_on) {
    s.weightless = true;
    scene_open(&s);
    cadre_entity left = spawn_ball(&s, V(-30, 0, 0), 0.05f);
    cadre_entity right = spawn_box(&s, V(31, _i ? 0.13f : 0, 0), V(0.05f, 0.05f, 0.05f));
    rigid_in(&s, left)->velocity = V(200, 0, 0);
    rigid_in(&s, right)->velocity = V(-200, 0, 0);
    run_for(&s, 1);
    ck_assert_float_eq_tol(rigid_in(&s, left)->velocity.x, _i ? 200 : 0, 0.5f);
    scene_close(&s);
}

START_TEST(a_pile_that_is_spawned_overlapping_comes_apart_gently) {
    scene_open(&s);
    spawn_floor(&s);
    cadre_entity pile[12];
    for (int i = 0; i < 12; i++) {
        cadre_vec3 place = V(0.05f * (float)(i % 3), 0.5f, 0);
        pile[i] = i % 4 ? spawn_box(&s, place, HALF_UNIT) : spawn_ball(&s, place, 0.5f);
    }
    for (int tick = 0; tick < 75; tick++) {
        run_for(&s, 1.0f / 15);
        for (int i = 0; i < 12; i++) {
            ck_assert_float_lt(rigid_in(&s, pile[i])->velocity.y, 3);
            ck_assert_float_lt(cadre_length(rigid_in(&s, pile[i])->velocity), 9);
        }
    }
    for (int i = 0; i < 12 * 12; i++) {
        ck_assert(i / 12 == i % 12 || cadre_distance(position_of(&s, pile[i / 12]),
                                                     position_of(&s, pile[i % 12])) > 0.97f);
    }
    scene_close(&s);
}

START_TEST(a_hull_and_a_compound_rest_on_their_true_shapes) {
    static made_model wedge;
    add_quad(&wedge, V(-1, 2, -1), V(2, 0, 0), V(0, 0, 2));
    add_quad(&wedge, V(-0.2f, 2.5f, -0.2f), V(0.4f, 0, 0), V(0, 0, 0.4f));
    add_quad(&s.level, V(-20, 0, -20), V(0, 0, 40), V(40, 0, 0));
    scene_open(&s);
    cadre_entity hull = spawn(&s, "body", V(0, 0, 0));
    *batch_of(&s, hull).models = register_model(&s, &wedge, "wedge");
    rigid_in(&s, hull)->hull = CADRE_HULL_MODEL;
    cadre_entity top = spawn_box(&s, V(8, 3, 0), V(1, 0.1f, 1));
    cadre_entity leg = {0};
    for (int i = 0; i < 4; i++) {
        leg =
            spawn_box(&s, V(i & 1 ? 8.9f : 7.1f, 2.4f, i & 2 ? 0.9f : -0.9f), V(0.1f, 0.5f, 0.1f));
        rigid_in(&s, leg)->part_of = top;
    }
    cadre_entity below = spawn_ball(&s, V(8, 0.4f, 0), 0.4f);
    run_for(&s, 4);
    ck_assert_float_eq_tol(position_of(&s, hull).y, -2, 0.005f);
    ck_assert_float_lt(cadre_distance(position_of(&s, top), V(8, 1.1f, 0)), 0.1f);
    ck_assert_float_eq_tol(position_of(&s, leg).y, 0.5f, 0.005f);
    ck_assert_float_lt(cadre_distance(position_of(&s, below), V(8, 0.4f, 0)), 0.005f);
    cadre_send(editor(&s), leg, &cadre_impulse_message, &(cadre_impulse){.impulse = {0, 50, 0}});
    run_for(&s, 1.0f / 15);
    ck_assert_float_eq_tol(rigid_in(&s, top)->velocity.y, 50.0f / 5 - GRAVITY / 15, 0.01f);
    scene_close(&s);
}

START_TEST(a_box_spins_across_blocks_from_any_start_without_a_bump) {
    for (int i = 0; i < 100; i++) {
        int row = i / 10;
        cadre_vec3 corner = V((float)(i % 10) - 5, -1, (float)row - 5);
        add_block(&s.level, corner, cadre_add(corner, V(1, 1, 1)));
    }
    scene_open(&s);
    cadre_random chance = {8};
    for (int i = 0; i < 60; i++) {
        cadre_entity box = spawn_box(&s, V(0.25f * (float)(i % 4), 0.25f, 0.25f * (float)(i % 3)),
                                     V(0.5f, 0.25f, 0.25f));
        float heading =
            i < 16 ? CADRE_PI / 4 * (float)i : cadre_random_between(&chance, 0, CADRE_TAU);
        cadre_vec3 velocity =
            cadre_rotate(cadre_quat_yaw_pitch(heading, 0), V(0, 0, 1 + (float)(i % 5)));
        rigid_in(&s, box)->friction = 0;
        rigid_in(&s, box)->velocity = velocity;
        rigid_in(&s, box)->spin.y = i < 16 ? 0 : cadre_random_between(&chance, -5, 5);
        run_for(&s, 0.6f);
        ck_assert_msg(cadre_distance(rigid_in(&s, box)->velocity, velocity) < 0.03f,
                      "box %d bumped", i);
        cadre_destroy(editor(&s), box);
    }
    scene_close(&s);
}

void add_mechanics_tests(Suite *suite) {
    add_loop_test(suite, a_fall_and_a_slide_are_the_same_at_any_tick_rate, 5);
    add_loop_test(suite, friction_holds_on_a_slope_exactly_when_it_should, 2);
    add_test(suite, a_ball_that_slides_ends_by_rolling_at_five_sevenths_of_its_speed);
    add_loop_test(suite, a_bounce_keeps_the_square_of_its_restitution, 2);
    add_loop_test(suite, a_tower_stands_as_well_far_from_the_origin_and_sleeps, 2);
    add_loop_test(suite, a_heavy_body_rests_on_a_light_one, 2);
    add_test(suite, an_impulse_gives_its_momentum_and_a_tumbling_body_keeps_it);
    add_loop_test(suite, nothing_bumps_at_seams, 6);
    add_test(suite, a_box_spins_across_blocks_from_any_start_without_a_bump);
    add_test(suite, a_ball_rests_in_a_shallow_valley_and_a_box_against_a_wall);
    add_test(suite, nothing_leaves_a_closed_room_at_any_speed);
    add_loop_test(suite, two_bullets_meet_and_one_that_just_misses_flies_on, 2);
    add_test(suite, a_pile_that_is_spawned_overlapping_comes_apart_gently);
    add_test(suite, a_hull_and_a_compound_rest_on_their_true_shapes);
}

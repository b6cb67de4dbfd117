// Bodies that are off centre, very light or heavy, on a leash, out of play or on a height field.
#include "scene.h"

#define HALF_UNIT V(0.5f, 0.5f, 0.5f)

static scene s;

START_TEST(a_body_far_from_its_origin_turns_as_easily_as_any) {
    s.weightless = true;
    scene_open(&s);
    cadre_entity box = spawn_box(&s, V(0, 0, 0), V(0.05f, 0.05f, 0.05f));
    ((cadre_shape *)batch_of(&s, box).states)->centre = V(300, 20, -400);
    rigid_in(&s, box)->angular_impulse = V(0, 0.01f / 6, 0);
    run_for(&s, 0.2f);
    ck_assert_float_lt(cadre_distance(rigid_in(&s, box)->spin, V(0, 1, 0)), 0.01f);
    scene_close(&s);
}

START_TEST(a_body_of_any_density_lies_on_the_floor) {
    scene_open(&s);
    spawn_floor(&s);
    cadre_entity box = spawn_box(&s, V(0, 31, 0), V(30, 30, 30));
    rigid_in(&s, box)->density = _i ? 1e29f : 1e-30f;
    run_for(&s, 2);
    ck_assert_float_eq_tol(position_of(&s, box).y, 30, 0.01f);
    scene_close(&s);
}

START_TEST(a_number_that_would_overflow_is_refused_by_name) {
    static const char *const names[] = {"rigid.mass", "rigid.friction", "rigid.gravity_scale"};
    scene_open(&s);
    cadre_rigid *rigid = rigid_in(&s, spawn_box(&s, V(0, 0, 0), HALF_UNIT));
    float *numbers[] = {&rigid->mass, &rigid->friction, &rigid->gravity_scale};
    *numbers[_i] = 1e20f;
    assert_refused(cadre_world_commit(s.world, NULL, &error), names[_i]);
    scene_close(&s);
}

START_TEST(a_character_drags_a_sleeper_that_is_tied_to_it) {
    scene_open(&s);
    spawn_floor(&s);
    cadre_entity crate = spawn_box(&s, V(-3, 0.5f, 0), HALF_UNIT);
    cadre_entity hero = spawn(&s, "walker", V(0, 0, 0));
    cadre_join(editor(&s), V(0, 0.5f, 0),
               (cadre_joint_setup){CADRE_JOINT_DISTANCE, .a = crate, .b = hero});
    run_for(&s, 2);
    ck_assert(rigid_in(&s, crate)->asleep);
    ((walker *)batch_of(&s, hero).states)->wish = V(2, 0, 0);
    run_for(&s, 3);
    ck_assert_float_gt(position_of(&s, hero).x, 5);
    ck_assert_float_eq_tol(position_of(&s, crate).x, position_of(&s, hero).x - 3, 0.3f);
    scene_close(&s);
}

START_TEST(a_touch_ends_when_a_body_goes_out_of_play) {
    scene_open(&s);
    spawn_floor(&s);
    cadre_entity box = spawn(&s, "listener", V(0, 0.5f, 0));
    run_for(&s, 1);
    ((cadre_shape *)batch_of(&s, box).states)->form = CADRE_FORM_NONE;
    run_for(&s, 0.2f);
    const listener *heard = batch_of(&s, box).states;
    ck_assert(heard->began == 1 && heard->ended == 1);
    scene_close(&s);
}

START_TEST(distant_bodies_each_meet_the_solid_below_them) {
    scene_open(&s);
    cadre_entity boxes[3];
    for (int i = 0; i < 3; i++) {
        spawn(&s, "lift", V(200 * (float)i, 0, 0));
        boxes[i] = spawn_box(&s, V(200 * (float)i, 3, 0), HALF_UNIT);
    }
    run_for(&s, 2);
    for (int i = 0; i < 3; i++) {
        ck_assert_float_eq_tol(position_of(&s, boxes[i]).y, 1, 0.01f);
    }
    scene_close(&s);
}

START_TEST(a_ball_sleeps_on_a_height_field_and_rolls_into_a_hole_that_is_dug) {
    static const float heights[81];
    scene_open(&s);
    const cadre_pieces *pieces = &s.services->pieces;
    cadre_set_height_field(
        pieces, editor(&s), 1,
        (cadre_height_field){.columns = 9, .rows = 9, .spacing = 1, .heights = heights});
    cadre_place_piece(pieces, editor(&s), CADRE_NO_OWNER, 1, (cadre_piece){.mesh = 1});
    cadre_entity ball = spawn_ball(&s, V(4.3f, 1, 4), 0.2f);
    run_for(&s, 2);
    ck_assert(rigid_in(&s, ball)->asleep);
    ck_assert_float_eq_tol(position_of(&s, ball).y, 0.2f, 0.01f);
    pieces->set_height(pieces->self, editor(&s), 1, 4, 4, -1);
    run_for(&s, 4);
    ck_assert_float_lt(cadre_distance(position_of(&s, ball), V(4, -0.65f, 4)), 0.1f);
    scene_close(&s);
}

START_TEST(a_slab_slides_smoothly_over_hundreds_of_triangles) {
    static const float heights[41 * 41];
    scene_open(&s);
    cadre_height_field field = {.columns = 41, .rows = 41, .spacing = 0.25f, .heights = heights};
    cadre_set_height_field(&s.services->pieces, editor(&s), 1, field);
    cadre_place_piece(&s.services->pieces, editor(&s), CADRE_NO_OWNER, 1, (cadre_piece){.mesh = 1});
    cadre_entity slab = spawn_box(&s, V(2, 0.5f, 5), V(1.2f, 0.5f, 1.2f));
    rigid_in(&s, slab)->friction = 0;
    rigid_in(&s, slab)->velocity = V(3, 0, 0);
    run_for(&s, 1);
    ck_assert_float_lt(cadre_distance(position_of(&s, slab), V(5, 0.5f, 5)), 0.01f);
    scene_close(&s);
}

void add_oddity_tests(Suite *suite) {
    add_test(suite, a_slab_slides_smoothly_over_hundreds_of_triangles);
    add_test(suite, a_body_far_from_its_origin_turns_as_easily_as_any);
    add_loop_test(suite, a_body_of_any_density_lies_on_the_floor, 2);
    add_loop_test(suite, a_number_that_would_overflow_is_refused_by_name, 3);
    add_test(suite, a_character_drags_a_sleeper_that_is_tied_to_it);
    add_test(suite, a_touch_ends_when_a_body_goes_out_of_play);
    add_test(suite, distant_bodies_each_meet_the_solid_below_them);
    add_test(suite, a_ball_sleeps_on_a_height_field_and_rolls_into_a_hole_that_is_dug);
}

// Each kind of joint, with its limits, motor, spring and breaking force.
#include "scene.h"

static scene s;

typedef struct reading {
    float value, force;
} reading;

static reading read_joint(cadre_entity joint) {
    static const cadre_field fields[] = {CADRE_FIELD(reading, value), CADRE_FIELD(reading, force)};
    static const cadre_layout layout = CADRE_LAYOUT("reading", reading, fields);
    reading read = {0};
    ck_assert_uint_eq(cadre_read(editor(&s), joint, &layout, &read), 2);
    return read;
}

START_TEST(a_pendulum_keeps_time_and_its_swing) {
    const uint8_t kinds[] = {CADRE_JOINT_HINGE, CADRE_JOINT_BALL, CADRE_JOINT_DISTANCE};
    float length = GRAVITY / (CADRE_PI * CADRE_PI);
    cadre_vec3 start = V(length * sinf(0.1f), -length * cosf(0.1f), 0);
    scene_open(&s);
    cadre_entity bob = spawn_ball(&s, start, 0.03f);
    cadre_join(editor(&s), V(0, 0, 0), (cadre_joint_setup){kinds[_i], .a = bob, .axis = {0, 0, 1}});
    run_for(&s, 10);
    ck_assert_float_lt(cadre_distance(position_of(&s, bob), start), 0.003f);
    ck_assert_float_lt(cadre_length(rigid_in(&s, bob)->velocity), 0.02f);
    scene_close(&s);
}

START_TEST(a_motor_turns_a_door_as_its_inertia_allows_and_up_to_its_limit) {
    scene_open(&s);
    cadre_entity door = spawn_box(&s, V(0.5f, 0, 0), V(0.5f, 1, 0.01f));
    rigid_in(&s, door)->mass = 30;
    cadre_entity hinge =
        cadre_join(editor(&s), V(0, 0, 0),
                   (cadre_joint_setup){CADRE_JOINT_HINGE, .limited = true, .a = door, .low = -0.5f,
                                       .high = 2, .motor_speed = 50, .motor_force = 10});
    run_for(&s, 1);
    ck_assert_float_eq_tol(read_joint(hinge).value, 0.5f, 0.01f); // Its inertia is 30 / 3.
    run_for(&s, 3);
    ck_assert_float_lt(cadre_distance(position_of(&s, door), V(0.5f * cosf(2), 0, -0.5f * sinf(2))),
                       0.005f);
    cadre_send(editor(&s), hinge, &cadre_joint_drive_message, &(cadre_joint_drive){-1, 1000, 0});
    run_for(&s, 1);
    ck_assert_float_eq_tol(read_joint(hinge).value, 1, 0.01f);
    run_for(&s, 2);
    ck_assert_float_eq_tol(read_joint(hinge).value, -0.5f, 0.01f);
    scene_close(&s);
}

START_TEST(a_spring_sags_by_its_frequency_and_a_slider_keeps_its_line) {
    scene_open(&s);
    cadre_entity weight = spawn_box(&s, V(0, -1, 0), V(0.2f, 0.2f, 0.2f));
    rigid_in(&s, weight)->mass = 7;
    rigid_in(&s, weight)->velocity = V(_i ? 0 : 3, 0, 0);
    cadre_entity joint =
        cadre_join(editor(&s), V(0, 0, 0),
                   (cadre_joint_setup){_i ? CADRE_JOINT_DISTANCE : CADRE_JOINT_SLIDER, .a = weight,
                                       .spring = 1, .spring_damping = 1});
    run_for(&s, 3);
    float sag = GRAVITY / (CADRE_TAU * CADRE_TAU);
    ck_assert_float_lt(cadre_distance(position_of(&s, weight), V(0, -1 - sag, 0)), 0.005f);
    ck_assert_float_eq_tol(read_joint(joint).force, 7 * GRAVITY, 1);
    scene_close(&s);
}

START_TEST(a_rope_is_slack_until_its_length_and_a_ball_swings_only_to_its_cone) {
    scene_open(&s);
    cadre_entity tied = spawn_ball(&s, V(0, -1, 0), 0.1f);
    cadre_entity arm = spawn_box(&s, V(11, 0, 0), V(1, 0.1f, 0.1f));
    cadre_join(editor(&s), V(0, 0, 0),
               (cadre_joint_setup){CADRE_JOINT_DISTANCE, .limited = true, .a = tied, .high = 3});
    cadre_join(editor(&s), V(10, 0, 0),
               (cadre_joint_setup){CADRE_JOINT_BALL, .a = arm, .axis = {1, 0, 0}, .cone = 0.5f});
    run_for(&s, 0.4f);
    ck_assert_float_eq_tol(rigid_in(&s, tied)->velocity.y, -0.4f * GRAVITY, 0.01f);
    run_for(&s, 2);
    ck_assert_float_eq_tol(position_of(&s, tied).y, -3, 0.005f);
    ck_assert_float_eq_tol(position_of(&s, arm).y, -sinf(0.5f), 0.01f);
    scene_close(&s);
}

START_TEST(a_weld_holds_its_load_and_breaks_past_it) {
    scene_open(&s);
    cadre_entity beam = spawn(&s, "listener", V(1, 0, 0));
    rigid_in(&s, beam)->mass = 10;
    cadre_entity weld =
        cadre_join(editor(&s), V(0, 0, 0), (cadre_joint_setup){.a = beam, .breaking_force = 300});
    run_for(&s, 2);
    ck_assert_float_lt(cadre_distance(position_of(&s, beam), V(1, 0, 0)), 0.002f);
    ck_assert(rigid_in(&s, beam)->asleep);
    rigid_in(&s, beam)->force = V(0, -250, 0);
    run_for(&s, 1);
    ck_assert(!cadre_exists(editor(&s), weld) && position_of(&s, beam).y < -4);
    ck_assert_uint_eq(((listener *)batch_of(&s, beam).states)->broke, 1);
    scene_close(&s);
}

START_TEST(a_chain_swings_without_coming_apart_and_falls_when_it_is_cut) {
    scene_open(&s);
    cadre_entity links[11] = {0};
    for (int i = 1; i <= 10; i++) {
        links[i] = spawn_box(&s, V((float)i - 0.5f, 0, 0), V(0.55f, 0.1f, 0.1f));
        rigid_in(&s, links[i])->mass = i == 10 ? 10 : 1;
        rigid_in(&s, links[i])->damping = rigid_in(&s, links[i])->spin_damping = 0.7f;
        cadre_join(editor(&s), V((float)i - 1, 0, 0),
                   (cadre_joint_setup){CADRE_JOINT_HINGE, .a = links[i], .b = links[i - 1],
                                       .axis = {0, 0, 1}});
    }
    for (int tick = 0; tick < 450; tick++) {
        run_for(&s, 1.0f / 15);
        ck_assert_float_lt(cadre_length(position_of(&s, links[10])), 9.5f + 0.15f);
    }
    ck_assert(rigid_in(&s, links[10])->asleep);
    cadre_destroy(editor(&s), links[3]);
    run_for(&s, 1);
    ck_assert(position_of(&s, links[10]).y < -12 && position_of(&s, links[2]).y > -1.6f);
    ck_assert_uint_eq(cadre_world_entity_count(s.world), 9 + 8);
    scene_close(&s);
}

START_TEST(a_joint_that_makes_no_sense_is_refused) {
    scene_open(&s);
    cadre_entity box = spawn(&s, "body", V(0, 0, 0));
    cadre_entity other = spawn(&s, "lift", V(5, 0, 0));
    const struct {
        cadre_joint_setup setup;
        const char *words;
    } cases[] = {{{0}, "a: a joint needs a body"},
                 {{.a = box, .b = other}, "b: that entity has no rigid body"},
                 {{.a = box, .b = box}, "b: it is the same body"},
                 {{.a = box, .axis = {NAN, 0, 0}}, "axis: it needs a direction"},
                 {{.a = box, .spring = -1}, "spring: it must not be negative"},
                 {{.a = box, .high = 1}, "limited: it must be true"},
                 {{CADRE_JOINT_HINGE, .limited = true, .a = box, .high = 90},
                  "high: an angle is in radians"}};
    for (uint32_t i = 0; i < CADRE_COUNT(cases); i++) {
        cadre_entity joint = cadre_join(editor(&s), V(0, 0, 0), cases[i].setup);
        cadre_entity culprit;
        assert_refused(cadre_world_commit(s.world, &culprit, &error), cases[i].words);
        ck_assert(cadre_entity_equal(culprit, joint));
    }
    scene_close(&s);
}

void add_joint_tests(Suite *suite) {
    add_loop_test(suite, a_pendulum_keeps_time_and_its_swing, 3);
    add_test(suite, a_motor_turns_a_door_as_its_inertia_allows_and_up_to_its_limit);
    add_loop_test(suite, a_spring_sags_by_its_frequency_and_a_slider_keeps_its_line, 2);
    add_test(suite, a_rope_is_slack_until_its_length_and_a_ball_swings_only_to_its_cone);
    add_test(suite, a_weld_holds_its_load_and_breaks_past_it);
    add_test(suite, a_chain_swings_without_coming_apart_and_falls_when_it_is_cut);
    add_test(suite, a_joint_that_makes_no_sense_is_refused);
}

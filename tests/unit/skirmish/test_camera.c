// The player's camera and the watcher's.
#include "range.h"

#include <cadre/view.h>

static cadre_vec3 forward_of(cadre_camera camera) {
    return cadre_rotate(camera.rotation, cadre_vec3_of(0, 0, -1));
}

static cadre_camera settled_camera(uint32_t player) {
    for (int tick = 0; tick < TICK_RATE; tick++) {
        run_ticks(1);
        camera_of(player);
    }
    return camera_of(player);
}

START_TEST(a_shot_ends_in_the_middle_of_the_screen) {
    const char *stances[] = {"run", "aim", "crouch", "use"};
    open_range(ME ", 'position': [9, 0, -3]}, {'type': 'mounted_gun', 'position': [10, 0, -3.5]}");
    hold(stances[_i], 1);
    hold("look_yaw", 0.6f);
    hold("look_pitch", -0.05f);
    settled_camera(0);
    tap("fire");
    run_ticks(1);
    cadre_camera camera = camera_of(0);
    cadre_vec3 ahead = forward_of(camera);
    ck_assert_float_eq_tol(heard.shot_end.z, 5, 1e-3f);
    assert_near(cadre_normalize(cadre_sub(heard.shot_end, camera.position)), ahead.x, ahead.y,
                ahead.z, 1e-3f);
    close_range();
}

START_TEST(the_camera_follows_the_mouse_between_ticks) {
    open_range(ME ", 'rotation': [0, 0.7071, 0, 0.7071]}");
    run_ticks(1);
    assert_near(forward_of(camera_of(0)), 1, 0, 0, 1e-3f);
    hold("look_yaw", CADRE_PI / 2);
    assert_near(forward_of(camera_of(0)), 0, 0, -1, 1e-3f);
    close_range();
}

START_TEST(the_camera_stays_out_of_walls_and_floors_alive_or_dead) {
    open_range(ME ", 'position': [15, 0, 4.64]}");
    hurt(named("me"), 100.0f * (float)_i, (cadre_entity){0});
    settled_camera(0);
    for (int step = 0; step < 300; step++) {
        hold("look_yaw", 0.37f * (float)step);
        hold("look_pitch", 0.5f + sinf((float)step) * 0.5f);
        run_ticks(step % 3 == 0);
        cadre_vec3 at = camera_of(0).position;
        ck_assert_float_lt(at.z, 5 - 0.15f);
        ck_assert_float_gt(at.y, 0.15f);
    }
    close_range();
}

START_TEST(the_camera_comes_in_front_of_a_soldier_behind_him) {
    open_range(ME "}, " MATE ", 'position': [-0.5, 0, -2.4]}");
    ck_assert_float_gt(settled_camera(0).position.z, -2);
    cadre_destroy(world(), named("mate"));
    ck_assert_float_eq_tol(settled_camera(0).position.z, -3, 0.05f);
    close_range();
}

START_TEST(a_watcher_is_shown_whoever_fights) {
    open_range("{'type': 'match', 'soldier_prefab': 'trooper', 'team_size': 1}");
    cadre_entity fighter = named("player1");
    ck_assert_float_gt(cadre_distance(camera_of(CADRE_NO_PLAYER).position, position_of(fighter)),
                       30);
    combat_drive_look(world(), fighter, (combat_look){0, 1});
    cadre_action_set(world(), cadre_drive(world(), fighter), "fire", 1);
    run_ticks(7 * TICK_RATE);
    cadre_camera camera = camera_of(CADRE_NO_PLAYER);
    cadre_vec3 span = cadre_sub(position_of(fighter), camera.position);
    ck_assert_float_lt(cadre_length(span), 9);
    ck_assert_float_gt(cadre_dot(cadre_normalize(span), forward_of(camera)), 0.9f);
    close_range();
}

void add_camera_tests(Suite *suite) {
    add_loop_test(suite, a_shot_ends_in_the_middle_of_the_screen, 4);
    add_test(suite, the_camera_follows_the_mouse_between_ticks);
    add_loop_test(suite, the_camera_stays_out_of_walls_and_floors_alive_or_dead, 2);
    add_test(suite, the_camera_comes_in_front_of_a_soldier_behind_him);
    add_test(suite, a_watcher_is_shown_whoever_fights);
}

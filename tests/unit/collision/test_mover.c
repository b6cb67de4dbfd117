// The character mover, at 15 Hz and with its defaults: a radius of 0.35, steps of 0.4 and slopes of
// 50 degrees.
#include "arena.h"

#define DEGREES (CADRE_PI / 180)

static const float speeds[] = {0.3f, 1.5f, 4, 9};
#define SPEEDS ((int)CADRE_COUNT(speeds))

static arena *floored_arena(void) {
    arena *a = arena_create();
    add_floor(a);
    return a;
}

static cadre_mover standing_at(cadre_vec3 feet) {
    return (cadre_mover){.position = feet, .grounded = true};
}

/// Wishes to go 9 m along x, or back if the speed is negative. Returns the ticks spent in the air.
static int walk(const arena *a, cadre_mover *mover, float speed) {
    int in_the_air = 0;
    for (int tick = 0; tick < (int)(135 / fabsf(speed) + 0.5f); tick++) {
        step_mover(a, mover, speed, 0);
        in_the_air += !mover->grounded;
    }
    return in_the_air;
}

static void wait_ticks(const arena *a, cadre_mover *mover, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        step_mover(a, mover, 0, 0);
    }
}

/// Rises from x = 2 to a platform that is 2 m high.
static void add_ramp(arena *a, float angle) {
    float run = 2 / cadre_tan(angle);
    add_quad(a, V(2, 0, -20), V(0, 0, 40), V(run, 2, 0));
    add_quad(a, V(2 + run, 2, -20), V(0, 0, 40), V(30, 0, 0));
}

START_TEST(falls_as_gravity_says_and_lands) {
    arena *a = floored_arena();
    arena_open(a);
    cadre_mover mover = {.position = {0, 10, 0}};
    wait_ticks(a, &mover, 10);
    ck_assert(!mover.grounded);
    assert_near(mover.position, V(0, 10 - GRAVITY * 55 / 225, 0), 1e-4f);
    wait_ticks(a, &mover, 20);
    ck_assert(mover.grounded);
    assert_near(mover.position, V(0, 0.001f, 0), 1e-4f);
    assert_near(mover.ground.normal, V(0, 1, 0), 0);
    assert_near(mover.velocity, V(0, 0, 0), 0);
    arena_destroy(a);
}

START_TEST(slides_along_a_wall_without_losing_speed) {
    arena *a = floored_arena();
    for (int panel = -2; panel < 40; panel++) {
        add_quad(a, V(1, 0, (float)panel / 2), V(0, 3, 0), V(0, 0, 0.5f));
    }
    arena_open(a);
    cadre_mover mover = standing_at(V(0, 0, 0));
    for (int tick = 0; tick < 30; tick++) {
        step_mover(a, &mover, 3, 4);
    }
    assert_near(mover.position, V(0.649f, 0, 8), 0.005f);
    assert_near(mover.velocity, V(0, 0, 4), 1e-3f);
    ck_assert(mover.blocked);
    assert_near(mover.obstacle.normal, V(-1, 0, 0), 1e-3f);
    arena_destroy(a);
}

START_TEST(walks_up_and_down_a_slope_on_the_ground) {
    arena *a = floored_arena();
    add_ramp(a, (_i < SPEEDS ? 20 : 49) * DEGREES);
    arena_open(a);
    cadre_mover mover = standing_at(V(0, 0, 0));
    ck_assert_int_eq(walk(a, &mover, speeds[_i % SPEEDS]), 0);
    assert_near(mover.position, V(9, 2, 0), 0.08f);
    ck_assert_int_eq(walk(a, &mover, -speeds[_i % SPEEDS]), 0);
    assert_near(mover.position, V(0, 0, 0), 0.005f);
    arena_destroy(a);
}

START_TEST(stands_still_on_a_slope) {
    arena *a = floored_arena();
    add_ramp(a, 45 * DEGREES);
    arena_open(a);
    cadre_mover mover = {.position = {3, 2, 0}};
    wait_ticks(a, &mover, 200);
    assert_near(mover.position, V(3, 1 + 0.351f * sqrtf(2) - 0.35f, 0), 1e-3f);
    arena_destroy(a);
}

START_TEST(steep_slope_is_not_climbed_even_by_hopping_and_is_slid_down) {
    arena *a = floored_arena();
    add_ramp(a, (_i < SPEEDS ? 52 : 75) * DEGREES);
    arena_open(a);
    cadre_mover mover = standing_at(V(0, 0, 0));
    walk(a, &mover, speeds[_i % SPEEDS]);
    ck_assert_float_lt(mover.position.y, 0.01f);
    for (int tick = 0; tick < 60; tick++) {
        mover.velocity.y = mover.grounded ? 4 : mover.velocity.y;
        step_mover(a, &mover, speeds[_i % SPEEDS], 1);
        ck_assert_float_lt(mover.position.y, 0.9f);
    }
    mover = (cadre_mover){.position = {2.1f, 3, 0}};
    wait_ticks(a, &mover, 45);
    ck_assert(mover.grounded);
    ck_assert_float_lt(mover.position.y, 0.01f);
    arena_destroy(a);
}

START_TEST(climbs_a_step_only_up_to_its_step_height) {
    const float heights[] = {0.05f, 0.2f, 0.35f, 0.4f, 0.42f, 0.7f};
    for (uint32_t i = 0; i < 2 * CADRE_COUNT(heights); i++) {
        float height = heights[i / 2];
        arena *a = floored_arena();
        if (i % 2) {
            add_block(a, V(2, 0, -5), V(20, height, 5));
        }
        arena_open(a);
        if (i % 2 == 0) {
            add_crate(a, V(11, height / 2, 0), V(9, height / 2, 5));
        }
        cadre_mover mover = standing_at(V(0, 0, 0));
        ck_assert_int_eq(walk(a, &mover, speeds[_i]), 0);
        assert_near(mover.position, height <= 0.4f ? V(9, height, 0) : V(1.65f, 0, 0), 0.08f);
        ck_assert(cadre_entity_is_null(mover.ground.entity) == (i % 2 || height > 0.4f));
        arena_destroy(a);
    }
}

START_TEST(walks_up_and_down_stairs_on_the_ground) {
    arena *a = floored_arena();
    float riser = _i < SPEEDS ? 0.18f : 0.3f;
    for (int step = 0; step < 8; step++) {
        add_block(a, V(1 + 0.28f * (float)step, 0, -2), V(20, riser * (float)(step + 1), 2));
    }
    arena_open(a);
    cadre_mover mover = standing_at(V(0, 0, 0));
    ck_assert_int_eq(walk(a, &mover, speeds[_i % SPEEDS]), 0);
    assert_near(mover.position, V(9, 8 * riser, 0), 0.4f);
    ck_assert_int_eq(walk(a, &mover, -speeds[_i % SPEEDS]), 0);
    ck_assert_float_lt(mover.position.y, 0.01f);
    arena_destroy(a);
}

START_TEST(crosses_a_thin_board_a_bevelled_kerb_and_a_low_doorway) {
    arena *a = floored_arena();
    add_quad(a, V(1, 0, -5), V(0, 0.3f, 0), V(0, 0, 10));
    add_quad(a, V(3, 0, -5), V(0.1f, 0.3f, 0), V(0, 0, 10));
    add_block(a, V(3.1f, 0, -5), V(4, 0.3f, 5));
    add_block(a, V(6, 0, -5), V(6.5f, 0.15f, 5));
    add_block(a, V(5.5f, 2, -5), V(7, 3, 5));
    arena_open(a);
    cadre_mover mover = standing_at(V(0, 0, 0));
    walk(a, &mover, speeds[_i]);
    assert_near(mover.position, V(9, 0, 0), 0.3f);
    arena_destroy(a);
}

START_TEST(falls_off_a_ledge_and_bumps_its_head) {
    arena *a = floored_arena();
    add_block(a, V(-5, 0, -5), V(1, 1.5f, 5));
    add_block(a, V(6, 2.2f, -5), V(12, 3, 5));
    arena_open(a);
    cadre_mover mover = standing_at(V(0, 1.5f, 0));
    ck_assert_int_ge(walk(a, &mover, 3), 6);
    assert_near(mover.position, V(9, 0, 0), 0.05f);
    mover.velocity.y = 10;
    step_mover(a, &mover, 0, 0);
    ck_assert(!mover.grounded);
    ck_assert_float_eq_tol(mover.position.y, 0.399f, 1e-4f);
    ck_assert_float_eq(mover.velocity.y, 0);
    arena_destroy(a);
}

START_TEST(rests_in_a_corner_and_walks_out_again) {
    const float half_angles[] = {4, 20, 45, 70};
    cadre_vec2 wall = cadre_sin_cos(half_angles[_i] * DEGREES);
    arena *a = floored_arena();
    add_quad(a, V(8, 0, 0), V(-20 * wall.y, 0, 20 * wall.x), V(0, 3, 0));
    add_quad(a, V(8, 0, 0), V(-20 * wall.y, 0, -20 * wall.x), V(0, 3, 0));
    arena_open(a);
    cadre_mover mover = standing_at(V(0, 0, 0.15f));
    walk(a, &mover, 5);
    walk(a, &mover, 5);
    cadre_vec3 rest = mover.position;
    assert_near(rest, V(8 - 0.351f / wall.x, 0, 0), 0.02f);
    step_mover(a, &mover, 5, 0);
    assert_near(mover.position, rest, 1e-4f);
    assert_near(mover.velocity, V(0, 0, 0), 1e-4f);
    walk(a, &mover, -3);
    ck_assert_float_eq_tol(mover.position.x, rest.x - 9, 1e-3f);
    arena_destroy(a);
}

START_TEST(backs_out_from_under_a_ceiling_that_meets_a_ramp) {
    arena *a = floored_arena();
    add_ramp(a, 20 * DEGREES);
    add_quad(a, V(-5, 2.5f, -20), V(0, 0, 40), V(30, 0, 0));
    arena_open(a);
    cadre_mover mover = standing_at(V(0, 0, 0));
    for (int tick = 0; tick < 45; tick++) {
        step_mover(a, &mover, 4, 3);
    }
    ck_assert_float_eq_tol(mover.position.y, 0.7f, 0.01f);
    ck_assert_float_eq_tol(mover.position.z, 9, 0.02f);
    walk(a, &mover, -3);
    ck_assert_float_lt(mover.position.x, -4);
    arena_destroy(a);
}

START_TEST(stands_in_a_steep_gully_and_walks_along_it) {
    arena *a = arena_create();
    add_quad(a, V(-5, 0, 0), V(30, 0, 0), V(0, 8, 3));
    add_quad(a, V(-5, 0, 0), V(30, 0, 0), V(0, 8, -3));
    arena_open(a);
    cadre_mover mover = {.position = {0, 4, 0.6f}};
    wait_ticks(a, &mover, 30);
    ck_assert(mover.grounded);
    ck_assert_int_eq(walk(a, &mover, 3), 0);
    ck_assert_float_eq_tol(mover.position.x, 9, 0.01f);
    arena_destroy(a);
}

START_TEST(never_leaves_a_closed_room_at_any_speed) {
    arena *a = arena_create();
    add_block(a, V(-4, 0, -4), V(4, 4, 4));
    add_quad(a, V(-4, 0, 1), V(8, 0, 0), V(0, 2.5f, 3));
    add_quad(a, V(2, 0, -4), V(0, 0, 8), V(2, 4, 0));
    arena_open(a);
    cadre_mover mover = standing_at(V(0, 0, 0));
    const cadre_box room = {{-3.651f, -0.001f, -3.651f}, {3.651f, 2.201f, 3.651f}};
    for (int tick = 0; tick < 1500; tick++) {
        mover.velocity = cadre_scale(random_direction(a), (float)(1 << tick % 30));
        cadre_move(&a->collision, a->tick, &mover);
        cadre_vec3 p = mover.position;
        ck_assert_msg(cadre_box_overlaps(room, (cadre_box){p, p}), "tick %d: (%g, %g, %g)", tick,
                      (double)p.x, (double)p.y, (double)p.z);
    }
    mover.velocity = V(NAN, 1, INFINITY);
    cadre_move(&a->collision, a->tick, &mover);
    ck_assert(cadre_box_overlaps(room, (cadre_box){mover.position, mover.position}));
    arena_destroy(a);
}

START_TEST(recovers_from_starting_inside_the_level) {
    arena *a = floored_arena();
    add_block(a, V(10, 0, -5), V(12, 3, 5));
    add_block(a, V(5, 0, 5), V(12, 3, 6));
    add_block(a, V(-10.5f, 0.8f, -0.5f), V(-9.5f, 0.85f, 0.5f));
    arena_open(a);
    const struct {
        cadre_vec3 from, to;
        float tolerance;
    } cases[] = {
        {{0, -0.2f, 3}, {0, 0, 3}, 0.002f},
        {{0, -0.8f, 3}, {0, 0, 3}, 0.002f},
        {{9.9f, -0.1f, 4.95f}, {9.65f, 0, 4.65f}, 0.005f},
        {{-10, 0, 0}, {-10, 0, 0}, 1.5f},
    };
    for (uint32_t i = 0; i < CADRE_COUNT(cases); i++) {
        cadre_mover mover = {.position = cases[i].from};
        step_mover(a, &mover, 0, 0);
        assert_near(mover.position, cases[i].to, cases[i].tolerance);
        cadre_vec3 p = mover.position;
        cadre_capsule body = {V(p.x, p.y + 0.35f, p.z), V(p.x, p.y + 1.45f, p.z), 0.35f};
        ck_assert(!a->collision.overlap(a->collision.self, a->tick, NULL, &body, &(cadre_hit){0}));
    }
    arena_destroy(a);
}

START_TEST(standing_up_in_a_tunnel_does_not_push_it_through_the_floor) {
    arena *a = floored_arena();
    add_block(a, V(-50, 1.1f + 0.2f * (float)_i, -20), V(50, 3, 30));
    arena_open(a);
    cadre_mover mover = standing_at(V(5, 0, -3));
    wait_ticks(a, &mover, 30);
    assert_near(mover.position, V(5, 0, -3), 0.002f);
    arena_destroy(a);
}

START_TEST(characters_on_one_spot_part_without_crossing_a_wall) {
    arena *a = floored_arena();
    add_quad(a, V(0.5f, 0, -9), V(0, 3, 0), V(0, 0, 18));
    arena_open(a);
    cadre_mover movers[4];
    for (int i = 0; i < 4; i++) {
        movers[i] = standing_at(V(0, 0, 0));
        movers[i].filter.ignore = add_person(a, V(0, 0, 0));
    }
    for (int tick = 0; tick < 45; tick++) {
        for (int i = 0; i < 4; i++) {
            step_mover(a, &movers[i], 0, 0);
        }
        for (int i = 0; i < 4; i++) {
            move_body(a, movers[i].filter.ignore, movers[i].position);
        }
    }
    for (int i = 0; i < 4; i++) {
        ck_assert(movers[i].position.x < 0.151f && fabsf(movers[i].position.y) < 0.002f);
        for (int j = 0; j < i; j++) {
            ck_assert_float_gt(cadre_distance(movers[i].position, movers[j].position), 0.69f);
        }
    }
    arena_destroy(a);
}

START_TEST(slides_round_another_character) {
    arena *a = floored_arena();
    arena_open(a);
    cadre_entity other = add_person(a, V(3, 0, 0));
    cadre_mover mover = standing_at(V(0, 0, 0));
    walk(a, &mover, 9);
    assert_near(mover.position, V(2.3f, 0, 0), 0.003f);
    ck_assert(cadre_entity_equal(mover.obstacle.entity, other));
    mover = standing_at(V(0, 0, 0.3f));
    walk(a, &mover, 4);
    assert_near(mover.position, V(8.7f, 0, 0.7f), 0.3f);
    arena_destroy(a);
}

START_TEST(a_kerb_at_a_glance_is_climbed_at_any_tick_rate) {
    const uint32_t rates[] = {15, 60, 240};
    const float kerbs[] = {0.05f, 0.18f, 0.38f, 0.45f};
    arena *a = floored_arena();
    float kerb = kerbs[_i / 3];
    a->rate = rates[_i % 3];
    add_block(a, V(1, 0, -50), V(20, kerb, 50));
    arena_open(a);
    const float angles[] = {1, 3, 20, 90};
    for (uint32_t i = 0; i < 2 * CADRE_COUNT(angles); i++) {
        // Slowly or at a walk, it would get 0.45 m nearer.
        cadre_vec2 way = cadre_sin_cos(angles[i / 2] * DEGREES);
        float speed = i % 2 ? 4 : cadre_min(0.08f / way.x, 1.4f);
        cadre_mover mover = standing_at(V(0.62f, 0.001f, -20));
        for (int tick = 0; (float)tick < 0.45f / (speed * way.x) * (float)a->rate; tick++) {
            step_mover(a, &mover, speed * way.x, speed * way.y);
        }
        ck_assert_msg(fabsf(mover.position.y - (kerb < 0.4f ? kerb : 0)) < 0.005f,
                      "at %g degrees and %g m/s: %g %g", angles[i / 2], speed, mover.position.x,
                      mover.position.y);
    }
    arena_destroy(a);
}

void add_mover_tests(Suite *suite) {
    add_loop_test(suite, a_kerb_at_a_glance_is_climbed_at_any_tick_rate, 12);
    add_test(suite, falls_as_gravity_says_and_lands);
    add_test(suite, slides_along_a_wall_without_losing_speed);
    add_loop_test(suite, walks_up_and_down_a_slope_on_the_ground, 2 * SPEEDS);
    add_test(suite, stands_still_on_a_slope);
    add_loop_test(suite, steep_slope_is_not_climbed_even_by_hopping_and_is_slid_down, 2 * SPEEDS);
    add_loop_test(suite, climbs_a_step_only_up_to_its_step_height, SPEEDS);
    add_loop_test(suite, walks_up_and_down_stairs_on_the_ground, 2 * SPEEDS);
    add_loop_test(suite, crosses_a_thin_board_a_bevelled_kerb_and_a_low_doorway, SPEEDS);
    add_test(suite, falls_off_a_ledge_and_bumps_its_head);
    add_loop_test(suite, rests_in_a_corner_and_walks_out_again, 4);
    add_test(suite, backs_out_from_under_a_ceiling_that_meets_a_ramp);
    add_test(suite, stands_in_a_steep_gully_and_walks_along_it);
    add_test(suite, never_leaves_a_closed_room_at_any_speed);
    add_test(suite, recovers_from_starting_inside_the_level);
    add_loop_test(suite, standing_up_in_a_tunnel_does_not_push_it_through_the_floor, 4);
    add_test(suite, characters_on_one_spot_part_without_crossing_a_wall);
    add_test(suite, slides_round_another_character);
}

// Agents and links, in whole ticks.
#include "box_level.h"
#include "walkers_world.h"

#include <rationed_memory.h>

#define AT(x, y, z) cadre_vec3_of(x, y, z)
#define CROWD 96

static box_level level;
static walkers_world scene;
static cadre_entity crowd[CROWD];

static void open_level(void) {
    open_world(&scene, NULL, scratch_path("level").text, &level.model);
}

static cadre_agent *agent_of(cadre_entity entity) {
    cadre_batch one;
    ck_assert(cadre_look_up(scene.tick, entity, &one));
    return &((monster *)one.states)->agent;
}

static cadre_vec3 place_of(cadre_entity entity) {
    return cadre_locate(scene.tick, entity).position;
}

static cadre_entity add_monster(cadre_vec3 position) {
    return cadre_spawn(
        scene.tick, (cadre_spawn_desc){.prefab = cadre_name_of("monster"), .position = position});
}

static cadre_entity send_monster(cadre_vec3 from, cadre_vec3 to) {
    cadre_entity entity = add_monster(from);
    agent_of(entity)->goal = to;
    agent_of(entity)->has_goal = true;
    return entity;
}

static cadre_entity add_hero(cadre_vec3 position) {
    cadre_shape shape = {.form = CADRE_FORM_CAPSULE,
                         .solid = true,
                         .centre = {0, 0.9f, 0},
                         .half = {0.35f, 0.9f, 0.35f}};
    return add_obstacle(&scene, shape, position, cadre_quat_identity());
}

static float least_gap(uint32_t count) {
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            least = cadre_min(least, cadre_distance(place_of(crowd[i]), place_of(crowd[j])));
        }
    }
    return least;
}

START_TEST(an_agent_walks_round_a_wall_at_its_speed_and_stops_at_its_goal) {
    scene.rate = _i ? 60 : 15;
    start_level(&level, 24);
    add_block(&level, AT(-0.2f, 0, -12), AT(0.2f, 3, 4));
    open_level();
    cadre_entity walker = send_monster(AT(-8, 0, -4), AT(8, 0, -4));
    float length = find(&scene, (cadre_path_request){.from = {-8, 0, -4}, .to = {8, 0, -4}}).length;
    uint32_t ticks = 0;
    for (; agent_of(walker)->status != CADRE_AGENT_ARRIVED && ticks < 20 * scene.rate; ticks++) {
        run_ticks(&scene, 1);
        ck_assert(fabsf(place_of(walker).x) > 0.5f || place_of(walker).z > 4);
        ck_assert_float_lt(cadre_length(agent_of(walker)->velocity), 3.501f);
    }
    ck_assert_float_eq_tol((float)ticks / (float)scene.rate, length / 3.5f + 0.3f, 0.35f);
    run_ticks(&scene, scene.rate);
    ck_assert_float_lt(cadre_distance(place_of(walker), AT(8, 0, -4)), 0.02f);
    cadre_vec3 ahead = cadre_rotate(cadre_locate(scene.tick, walker).rotation, AT(0, 0, 1));
    ck_assert_float_gt(cadre_dot(ahead, cadre_normalize(AT(1, 0, -1))), 0.95f);
    close_world(&scene);
}

START_TEST(agents_who_cross_a_circle_all_arrive_and_hardly_touch) {
    const uint32_t counts[] = {2, 8, 32};
    uint32_t count = counts[_i % 3];
    scene.rate = _i < 3 ? 15 : 60;
    start_level(&level, 24);
    open_level();
    for (uint32_t i = 0; i < count; i++) {
        cadre_vec2 way = cadre_sin_cos(CADRE_TAU * (float)i / (float)count);
        crowd[i] = send_monster(AT(8 * way.x, 0, 8 * way.y), AT(-8 * way.x, 0, -8 * way.y));
    }
    float least = INFINITY;
    for (uint32_t tick = 0; tick < (count > 8 ? 12 : 7) * scene.rate; tick++) {
        run_ticks(&scene, 1);
        least = cadre_min(least, least_gap(count));
    }
    // A closed ring of them is squeezed for a moment, until it buckles.
    ck_assert_float_gt(least, count > 8 ? 0.45f : 0.65f);
    for (uint32_t i = 0; i < count; i++) {
        ck_assert_uint_eq(agent_of(crowd[i])->status, CADRE_AGENT_ARRIVED);
    }
    close_world(&scene);
}

/// A room 10 m square around the origin, at the end of a corridor 2 m wide.
static void open_room_with_queue(const cadre_registry_options *options) {
    start_level(&level, 10);
    add_block(&level, AT(5, -1, -1), AT(45, 0, 1));
    open_world(&scene, options, scratch_path("level").text, &level.model);
    cadre_entity hero = add_hero(AT(0, 0, 0));
    for (uint32_t i = 0; i < CROWD; i++) {
        crowd[i] = add_monster(AT(6 + 0.4f * (float)i, 0, i % 2 ? 0.4f : -0.4f));
        agent_of(crowd[i])->target = hero;
    }
}

START_TEST(chasers_fill_the_room_instead_of_queueing_outside) {
    scene.rate = _i ? 60 : 15;
    open_room_with_queue(NULL);
    run_ticks(&scene, 25 * scene.rate);
    float speed = 0;
    uint32_t arrived = 0, behind = 0;
    for (uint32_t i = 0; i < CROWD; i++) {
        ck_assert_float_lt(place_of(crowd[i]).x, 5);
        ck_assert_float_gt(cadre_length(place_of(crowd[i])), 0.65f);
        speed += cadre_length(agent_of(crowd[i])->velocity) / CROWD;
        arrived += agent_of(crowd[i])->status == CADRE_AGENT_ARRIVED;
        behind += place_of(crowd[i]).x < 0;
    }
    ck_assert_float_gt(least_gap(CROWD), 0.6f);
    ck_assert(speed < 0.2f && arrived >= 3 && behind > CROWD / 4);
    close_world(&scene);
}

START_TEST(a_crowd_goes_on_alike_after_a_restore_and_allocates_nothing) {
    test_memory memory = {0};
    cadre_registry_options options = rationed(&memory);
    open_room_with_queue(&options);
    run_ticks(&scene, 43);
    cadre_snapshot snapshot = {0};
    assert_ok(cadre_world_snapshot(scene.world, &snapshot, &error));
    run_ticks(&scene, 60);
    uint64_t hash = cadre_world_hash(scene.world);
    assert_ok(cadre_world_restore(scene.world, &snapshot, &error));
    run_ticks(&scene, 1);
    memory.requests = 0;
    run_ticks(&scene, 59);
    ck_assert_uint_eq(memory.requests, 0);
    ck_assert_uint_eq(cadre_world_hash(scene.world), hash);
    // This is our own output, and holds only that every compiler and processor gives the same.
    cadre_vec3 place = place_of(crowd[10]);
    uint32_t bits;
    memcpy(&bits, &place.x, sizeof bits);
    ck_assert_uint_eq(bits, 1073383178);
    cadre_snapshot_free(&snapshot);
    close_world(&scene);
}

START_TEST(those_who_are_shut_out_wait_at_the_gate_until_it_opens) {
    start_level(&level, 20);
    add_block(&level, AT(-0.2f, 0, -10), AT(0.2f, 3, -1));
    add_block(&level, AT(-0.2f, 0, 1), AT(0.2f, 3, 10));
    open_level();
    cadre_shape bars = {.form = CADRE_FORM_BOX, .blocks_paths = true, .half = {0.1f, 1, 1}};
    cadre_entity gate = add_obstacle(&scene, bars, AT(0, 1, 0), cadre_quat_identity());
    cadre_entity hero = add_hero(AT(6, 0, 0));
    for (uint32_t i = 0; i < 3; i++) {
        crowd[i] = add_monster(AT(-8, 0, 3 * (float)i));
        agent_of(crowd[i])->target = hero;
        // An agent is no obstacle to its own route, or to another's.
        ((monster *)agent_of(crowd[i]))->shape = bars;
    }
    run_ticks(&scene, 75);
    for (uint32_t i = 0; i < 3; i++) {
        ck_assert_uint_eq(agent_of(crowd[i])->status, CADRE_AGENT_NO_WAY);
        ck_assert(place_of(crowd[i]).x < -0.4f && cadre_length(place_of(crowd[i])) < 2);
    }
    cadre_destroy(scene.tick, gate);
    run_ticks(&scene, 75);
    for (uint32_t i = 0; i < 3; i++) {
        ck_assert_float_lt(cadre_distance(place_of(crowd[i]), AT(6, 0, 0)), 1.5f);
    }
    cadre_destroy(scene.tick, hero);
    run_ticks(&scene, 10);
    ck_assert(agent_of(crowd[0])->status == CADRE_AGENT_IDLE &&
              cadre_length(agent_of(crowd[0])->velocity) < 0.01f);
    close_world(&scene);
}

START_TEST(an_agent_that_only_steers_is_left_in_place_and_walked_round) {
    start_level(&level, 20);
    open_level();
    crowd[0] = add_monster(AT(0, 0, 0));
    crowd[1] = send_monster(AT(-5, 0, 0), AT(5, 0, 0));
    cadre_entity steered = send_monster(AT(0, 0, 5), AT(8, 0, 5));
    cadre_entity lost = send_monster(AT(50, 0, 0), AT(0, 0, 0));
    agent_of(crowd[0])->steers_only = agent_of(steered)->steers_only = true;
    for (int tick = 0; tick < 60; tick++) {
        run_ticks(&scene, 1);
        ck_assert_float_gt(least_gap(2), 0.69f);
    }
    ck_assert_uint_eq(agent_of(crowd[1])->status, CADRE_AGENT_ARRIVED);
    ck_assert(place_of(crowd[0]).x == 0 && place_of(steered).x == 0);
    ck_assert_float_lt(cadre_distance(agent_of(steered)->velocity, AT(3.5f, 0, 0)), 1e-3f);
    ck_assert(agent_of(lost)->status == CADRE_AGENT_OFF_MESH && place_of(lost).x == 50);
    close_world(&scene);
}

START_TEST(agents_who_start_on_one_spot_or_with_nonsense_come_to_no_harm) {
    start_level(&level, 20);
    open_level();
    for (uint32_t i = 0; i < 60; i++) {
        crowd[i] = add_monster(AT(1, 0, 1));
    }
    cadre_entity odd = send_monster(AT(-8, 0, -8), AT(1e30f, 0, 0));
    agent_of(odd)->speed = agent_of(odd)->radius = agent_of(odd)->acceleration = -1;
    run_ticks(&scene, 60);
    ck_assert_float_gt(least_gap(60), 0.65f);
    ck_assert_float_eq(place_of(odd).x, -8);
    close_world(&scene);
}

static cadre_entity jump, ladder;

/// Three islands along x: a jump leads one way over a gap, and a ladder up a tower.
static void open_islands(void) {
    start_level(&level, 8);
    add_block(&level, AT(6, -1, -4), AT(14, 0, 4));
    add_block(&level, AT(14, -1, -4), AT(22, 4, 4));
    add_block(&level, AT(9, 0, -1), AT(10, 3, 4));
    open_level();
    jump = cadre_spawn_link(scene.tick, AT(3.5f, 0, 3), AT(6.5f, 0, 3),
                            (cadre_link){.kind = CADRE_LINK_JUMP, .one_way = true, .cost = 5});
    ladder = cadre_spawn_link(scene.tick, AT(14.5f, 4, 3), AT(13.5f, 0, 3),
                              (cadre_link){.kind = CADRE_LINK_LADDER});
    run_ticks(&scene, 1);
}

START_TEST(a_path_takes_the_links_that_it_may_and_says_where) {
    open_islands();
    cadre_entity taken[256];
    cadre_path_request request = {
        .from = {0, 0, 3}, .to = {20, 4, 3}, .links = CADRE_ALL_LINKS, .links_taken = taken};
    cadre_path path = find(&scene, request);
    ck_assert_uint_eq(path.status, CADRE_PATH_COMPLETE);
    ck_assert(cadre_entity_is_null(taken[0]) && cadre_entity_equal(taken[1], jump) &&
              cadre_entity_is_null(taken[2]));
    ck_assert(scene.points[1].x == 3.5f && scene.points[2].x == 6.5f);
    ck_assert(cadre_entity_equal(taken[path.count - 3], ladder) &&
              scene.points[path.count - 2].y == 4);
    float round_the_block = hypotf(2.15f, 4.35f) + 1.7f + hypotf(3.15f, 4.35f);
    ck_assert_float_eq_tol(path.length, 6.5f + round_the_block + hypotf(1, 4) + 5.5f, 0.4f);
    ck_assert_float_eq_tol(path.cost, path.length + 5, 1e-3f);

    request.links = CADRE_LINK_JUMP;
    path = find(&scene, request);
    ck_assert(path.status == CADRE_PATH_PARTIAL && path.end.x > 13 && path.end.y < 1);
    path = find(&scene, (cadre_path_request){
                            .from = request.to, .to = request.from, .links = CADRE_ALL_LINKS});
    ck_assert(path.status == CADRE_PATH_PARTIAL && path.end.x > 6 && path.end.x < 7);

    // A request of release 1.0 ends before `links`.
    request.size = offsetof(cadre_path_request, links);
    ck_assert_float_lt(
        scene.navigation.find_path(scene.navigation.self, scene.tick, &request, scene.points, 9)
            .end.x,
        4);
    cadre_destroy(scene.tick, jump);
    run_ticks(&scene, 1);
    ck_assert_float_lt(find(&scene, request).end.x, 4);
    close_world(&scene);
}

START_TEST(agents_jump_and_climb_after_their_target) {
    open_islands();
    cadre_entity hero = add_hero(AT(20, 4, 0));
    for (uint32_t i = 0; i < 10; i++) {
        crowd[i] = add_monster(AT(-2, 0, 0.7f * (float)i - 3));
        agent_of(crowd[i])->target = hero;
    }
    agent_of(crowd[9])->links = CADRE_LINK_JUMP;
    float highest_jump = 0;
    for (int tick = 0; tick < 15 * 18; tick++) {
        cadre_vec3 before = place_of(crowd[0]);
        run_ticks(&scene, 1);
        cadre_vec3 now = place_of(crowd[0]);
        ck_assert_float_lt(cadre_distance(before, now), 0.35f);
        ck_assert(now.x < 14 || now.y > 3.99f);
        if (cadre_entity_equal(agent_of(crowd[0])->link, jump)) {
            ck_assert_uint_eq(agent_of(crowd[0])->status, CADRE_AGENT_CROSSING);
            highest_jump = cadre_max(highest_jump, now.y);
        }
    }
    ck_assert_float_eq_tol(highest_jump, 0.65f, 0.1f);
    for (uint32_t i = 0; i < 9; i++) {
        ck_assert_float_lt(cadre_distance(place_of(crowd[i]), AT(20, 4, 0)), 2.5f);
    }
    ck_assert(agent_of(crowd[9])->status == CADRE_AGENT_NO_WAY && place_of(crowd[9]).x > 13);
    close_world(&scene);
}

void add_tests(Suite *suite) {
    add_loop_test(suite, an_agent_walks_round_a_wall_at_its_speed_and_stops_at_its_goal, 2);
    add_loop_test(suite, agents_who_cross_a_circle_all_arrive_and_hardly_touch, 6);
    add_loop_test(suite, chasers_fill_the_room_instead_of_queueing_outside, 2);
    add_test(suite, a_crowd_goes_on_alike_after_a_restore_and_allocates_nothing);
    add_test(suite, those_who_are_shut_out_wait_at_the_gate_until_it_opens);
    add_test(suite, an_agent_that_only_steers_is_left_in_place_and_walked_round);
    add_test(suite, agents_who_start_on_one_spot_or_with_nonsense_come_to_no_harm);
    add_test(suite, a_path_takes_the_links_that_it_may_and_says_where);
    add_test(suite, agents_jump_and_climb_after_their_target);
}

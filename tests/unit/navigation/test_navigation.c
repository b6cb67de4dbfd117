// Paths and places, on levels whose right answers are plain geometry.
#include "box_level.h"
#include "walkers_world.h"

#include <rationed_memory.h>

#define RADIUS 0.35f
#define UPRIGHT cadre_quat_identity()
#define AT(x, y, z) cadre_vec3_of(x, y, z)

static box_level level;
static walkers_world scene;
static const cadre_navigation *const nav = &scene.navigation;

static void open_level(void) {
    open_world(&scene, NULL, scratch_path("level").text, &level.model);
}

static void open_field(void) {
    start_level(&level, 30);
    open_level();
}

/// A wall across the field at x = 0, with a gateway from z = 4 to 7.
static void open_walled_field(void) {
    start_level(&level, 30);
    add_block(&level, AT(-0.2f, 0, -15), AT(0.2f, 3, 4));
    add_block(&level, AT(-0.2f, 0, 7), AT(0.2f, 3, 15));
    open_level();
}

static cadre_path between(cadre_vec3 from, cadre_vec3 to) {
    return find(&scene, (cadre_path_request){.from = from, .to = to});
}

static bool walk(cadre_vec3 from, cadre_vec3 to, cadre_vec3 *stop) {
    return nav->walk(nav->self, scene.tick, from, to, (cadre_entity){0}, stop);
}

static cadre_shape blocker(cadre_vec3 half) {
    return (cadre_shape){.form = CADRE_FORM_BOX, .blocks_paths = true, .half = half};
}

/// The nearest that the last path comes to an entity, at the height of the entity's centre.
static float clearance(cadre_path path, cadre_entity entity) {
    cadre_body body;
    ck_assert(cadre_body_of(scene.tick, entity, &body));
    float least = INFINITY;
    for (uint32_t i = 1; i < path.count; i++) {
        for (int step = 0; step <= 200; step++) {
            cadre_vec3 point =
                cadre_vec3_lerp(scene.points[i - 1], scene.points[i], (float)step / 200);
            point.y = body.shape.centre.y;
            least = cadre_min(least, cadre_body_distance(&body, point));
        }
    }
    return least;
}

START_TEST(open_ground_is_crossed_in_a_straight_line) {
    open_field();
    cadre_random random = {1};
    for (int i = 0; i < 300; i++) {
        cadre_vec3 from = any_point(&scene, 1, &random);
        cadre_vec3 to = any_point(&scene, 1, &random);
        cadre_path path = between(from, to);
        ck_assert(path.status == CADRE_PATH_COMPLETE && path.count == 2 && walk(from, to, NULL));
        ck_assert_float_eq_tol(path.length, cadre_distance(from, to), 1e-4f);
    }
    ck_assert_uint_eq(between(AT(1, 0, 1), AT(1, 0, 1)).count, 1);
    close_world(&scene);
}

START_TEST(a_path_bends_at_the_gatepost_and_a_walk_stops_at_the_wall) {
    open_walled_field();
    cadre_path path = between(AT(-10, 0, -5), AT(10, 0, -5));
    ck_assert_uint_eq(path.status, CADRE_PATH_COMPLETE);
    ck_assert_float_eq_tol(path.length, 2 * hypotf(10 - 0.2f - RADIUS, 9 + RADIUS) + 1.1f, 0.5f);
    cadre_vec3 stop;
    ck_assert(!walk(AT(-10, 0, -5), AT(10, 0, 5), &stop));
    ck_assert_float_eq_tol(stop.x, -0.2f - RADIUS, 0.15f);
    ck_assert_float_eq_tol(stop.z, stop.x / 2, 1e-3f);
    ck_assert(walk(AT(-10, 0, 5), AT(10, 0, 6), &stop));

    cadre_path cut = cadre_find_path(nav, scene.tick,
                                     (cadre_path_request){.from = AT(-10, 0, -5), .to = path.end},
                                     scene.points, 2);
    ck_assert(cut.truncated && !path.truncated && cut.count == 2 && cut.length == path.length);
    close_world(&scene);
}

START_TEST(a_start_off_the_mesh_gives_no_points_and_a_goal_in_the_air_ends_on_the_floor) {
    start_level(&level, 30);
    add_block(&level, AT(5.6f, 0, 3), AT(9, 1, 7));
    open_level();
    cadre_path path = between(AT(65, 0, 0), AT(0, 0, 0));
    ck_assert(path.status == CADRE_PATH_OFF_MESH && path.count == 0);
    ck_assert_uint_eq(between(AT(NAN, 0, 0), AT(0, 0, 0)).status, CADRE_PATH_OFF_MESH);
    ck_assert_uint_eq(between(AT(0, 0, 0), AT(INFINITY, 0, 0)).status, CADRE_PATH_PARTIAL);
    // The table top beside the goal is nearer to it than the floor is.
    path = between(AT(0, 0, 0), AT(5.1f, 1, 5));
    ck_assert_uint_eq(path.status, CADRE_PATH_COMPLETE);
    ck_assert_float_lt(cadre_distance(scene.points[path.count - 1], AT(5.1f, 0, 5)), 1e-4f);
    path = between(AT(0, 0, 0), AT(-65, 0, 0));
    ck_assert_uint_eq(path.status, CADRE_PATH_PARTIAL);
    ck_assert_float_eq_tol(path.end.x, -15 + RADIUS, 0.3f);
    close_world(&scene);
}

START_TEST(a_path_to_an_island_is_partial_and_cheap) {
    start_level(&level, 60);
    add_block(&level, AT(4, 0, -2), AT(8, 1, 2));
    open_level();
    cadre_path path = between(AT(0, 0, 0), AT(5, 1, 0));
    ck_assert_uint_eq(path.status, CADRE_PATH_PARTIAL);
    ck_assert_float_lt(cadre_distance(path.end, AT(4 - RADIUS, 0, 0)), 0.2f);
    ck_assert_uint_lt(path.spent, 10);
    cadre_floor_point top;
    ck_assert(nav->nearest(nav->self, scene.tick, AT(6, 1.5f, 0), 1, 0, &top));
    ck_assert(top.region == 2 && fabsf(top.position.y - 1) < 1e-5f);
    ck_assert(!nav->nearest(nav->self, scene.tick, AT(6, 1.5f, 0), 1, 1, &top));
    ck_assert_float_eq_tol(nav->region(nav->self, scene.tick, 2).area, 3.3f * 3.3f, 0.3f);
    ck_assert_float_eq_tol(nav->region(nav->self, scene.tick, 1).area, 59.3f * 59.3f - 4.7f * 4.7f,
                           3);
    ck_assert_float_eq(nav->region(nav->self, scene.tick, 3).area, 0);
    close_world(&scene);
}

START_TEST(the_agent_decides_which_steps_doors_and_beams_pass) {
    const struct {
        float step, door, headroom;
        bool passes;
    } ways[] = {{0.4f, 2, 3, true},   {0.45f, 2, 3, false}, {0, 1, 3, true},
                {0, 0.65f, 3, false}, {0, 2, 1.9f, true},   {0, 2, 1.7f, false}};
    start_level(&level, 12);
    add_block(&level, AT(-0.2f, 0, -6), AT(0.2f, 5, 0));
    add_block(&level, AT(-0.2f, 0, ways[_i].door), AT(0.2f, 5, 6));
    add_block(&level, AT(-0.2f, ways[_i].headroom, -1), AT(0.2f, 5, 3));
    add_block(&level, AT(2, -1, -6), AT(6, ways[_i].step, 6));
    open_level();
    ck_assert_uint_eq(between(AT(-4, 0, 3), AT(4, ways[_i].step, 3)).status,
                      ways[_i].passes ? CADRE_PATH_COMPLETE : CADRE_PATH_PARTIAL);
    close_world(&scene);
}

START_TEST(a_slope_needs_more_headroom_than_level_ground) {
    start_level(&level, 12);
    // A ramp of 40 degrees under a parallel roof. The capsule needs 22 cm more.
    cadre_quat tilt = cadre_quat_about(AT(0, 0, 1), 0.7f);
    add_box(&level, AT(0, 0, 0), AT(6, 0.001f, 6), tilt);
    add_box(&level, AT(1.5f, 1.5f * tanf(0.7f) + (_i ? 2.3f : 2.05f), 0), AT(0.5f, 0.001f, 6),
            tilt);
    open_level();
    ck_assert_uint_eq(between(AT(-3, 0, 0), AT(3.5f, 3, 0)).status,
                      _i ? CADRE_PATH_COMPLETE : CADRE_PATH_PARTIAL);
    close_world(&scene);
}

START_TEST(storeys_are_told_apart) {
    start_level(&level, 30);
    add_block(&level, AT(-10, 2.8f, -5), AT(0, 3, 5));
    for (int step = 0; step < 14; step++) {
        float x = 0.4f * (float)step;
        add_block(&level, AT(x, 0, -1), AT(x + 0.4f, 2.8f - 0.2f * (float)step, 1));
    }
    open_level();
    add_obstacle(&scene, blocker(AT(1, 0.5f, 1)), AT(-5, 3.5f, 0), UPRIGHT);
    ck_assert(walk(AT(-5, 0, -4), AT(-5, 0, 4), NULL));
    ck_assert(!walk(AT(-5, 3, -4), AT(-5, 3, 4), NULL));
    ck_assert(!walk(AT(-8, 0, -4), AT(-8, 3, 4), NULL));
    cadre_path path = between(AT(-8, 0, 0), AT(-8, 3, 0));
    ck_assert(path.status == CADRE_PATH_COMPLETE && path.length > 2 * 13 && path.end.y == 3);
    cadre_floor_point tread;
    ck_assert(nav->nearest(nav->self, scene.tick, AT(2.1f, 2, 0), 1, 0, &tread));
    ck_assert_float_eq_tol(tread.position.y, 1.8f, 1e-5f);
    close_world(&scene);
}

START_TEST(a_path_goes_around_a_jeep_inside_one_polygon) {
    open_field();
    cadre_entity jeep = add_obstacle(&scene, blocker(AT(1, 1, 2)), AT(3.6f, 1, 3.6f), UPRIGHT);
    cadre_path_request request = {.from = AT(0.6f, 0, 3.6f), .to = AT(6.6f, 0, 3.6f)};
    cadre_path path = find(&scene, request);
    ck_assert_uint_eq(path.status, CADRE_PATH_COMPLETE);
    ck_assert_float_eq_tol(clearance(path, jeep), RADIUS, 0.002f);
    ck_assert_float_eq_tol(path.length, 2 * hypotf(2 - RADIUS, 2 + RADIUS) + 2.7f, 0.3f);
    cadre_vec3 stop;
    ck_assert(!walk(request.from, request.to, &stop));
    ck_assert_float_eq_tol(stop.x, 2.6f - RADIUS, 0.002f);
    request.ignore = jeep;
    ck_assert_uint_eq(find(&scene, request).count, 2);

    path = between(request.from, AT(3.5f, 0, 3.6f));
    ck_assert_uint_eq(path.status, CADRE_PATH_PARTIAL);
    ck_assert_float_eq_tol(path.end.x, 2.6f - RADIUS, 0.002f);
    close_world(&scene);
}

START_TEST(a_closed_gate_makes_a_path_partial_even_from_right_against_it) {
    open_walled_field();
    cadre_entity gate = add_obstacle(&scene, blocker(AT(0.02f, 1, 1.5f)), AT(0, 1, 5.5f), UPRIGHT);
    for (int close = 0; close < 2; close++) {
        cadre_path path = between(AT(close ? -0.1f : -10, 0, 5.5f), AT(10, 0, 5.5f));
        ck_assert_uint_eq(path.status, CADRE_PATH_PARTIAL);
        ck_assert_float_lt(cadre_distance(path.end, AT(-0.02f - RADIUS, 0, 5.5f)), 0.01f);
    }
    cadre_destroy(scene.tick, gate);
    assert_ok(cadre_world_commit(scene.world, NULL, &error));
    ck_assert_uint_eq(between(AT(-10, 0, 5.5f), AT(10, 0, 5.5f)).status, CADRE_PATH_COMPLETE);
    close_world(&scene);
}

START_TEST(a_burden_is_crossed_only_when_the_detour_is_longer) {
    open_field();
    // Going around adds about 4.6 m, and the burden spans several tiles.
    float cost = _i ? 7 : 3;
    cadre_shape mud = {.form = CADRE_FORM_BOX, .half = {4, 0.05f, 6}, .path_cost = cost};
    cadre_entity entity = add_obstacle(&scene, mud, AT(0, 0, 0), UPRIGHT);
    cadre_path path = between(AT(-12, 0, 0), AT(12, 0, 0));
    ck_assert_uint_eq(path.status, CADRE_PATH_COMPLETE);
    ck_assert_float_eq_tol(clearance(path, entity), _i ? RADIUS : 0, 0.002f);
    ck_assert_float_eq_tol(path.cost, _i ? 28.5f : 27, 0.2f);
    ck_assert(walk(AT(-12, 0, 0), AT(12, 0, 0), NULL));
    close_world(&scene);
}

/// A flood fill on a fine grid, over points that are well clear of everything.
static bool is_surely_connected(const cadre_body *bodies, uint32_t count, cadre_vec3 from,
                                cadre_vec3 to) {
    enum {
        SIDE = 140
    };
    static int32_t queue[SIDE * SIDE];
    bool seen[SIDE * SIDE] = {false};
    queue[0] = (int32_t)(from.z * 5 + 70.5f) * SIDE + (int32_t)(from.x * 5 + 70.5f);
    for (int32_t next = 0, queued = 1; next < queued; next++) {
        int32_t x = queue[next] % SIDE, z = queue[next] / SIDE;
        cadre_vec3 point = AT((float)x / 5 - 14, 1, (float)z / 5 - 14);
        bool clear = x > 0 && z > 0 && x < SIDE - 1 && z < SIDE - 1;
        for (uint32_t i = 0; i < count && clear; i++) {
            clear = cadre_body_distance(&bodies[i], point) > RADIUS + 0.3f;
        }
        if (clear && fabsf(point.x - to.x) <= 0.1f && fabsf(point.z - to.z) <= 0.1f) {
            return true;
        }
        for (int i = 0; i < 4 && clear; i++) {
            int32_t cell = queue[next] + (int32_t[]){1, -1, SIDE, -SIDE}[i];
            if (!seen[cell] && cell != queue[0]) {
                seen[cell] = true;
                queue[queued++] = cell;
            }
        }
    }
    return false;
}

START_TEST(a_path_through_clutter_touches_nothing_and_misses_no_way) {
    open_field();
    cadre_random random = {(uint64_t)_i};
    cadre_body bodies[60];
    uint32_t count = 15 * ((uint32_t)_i + 1);
    for (uint32_t i = 0; i < count; i++) {
        cadre_shape shape = blocker(AT(cadre_random_between(&random, 0.1f, 0.8f), 1, 3));
        shape.form = i % 4 ? CADRE_FORM_BOX : CADRE_FORM_CAPSULE;
        cadre_vec3 place = cadre_add(any_point(&scene, 1, &random), AT(0, 1, 0));
        float yaw = i % 3 ? cadre_random_between(&random, 0, CADRE_TAU) : 0;
        cadre_body_of(scene.tick, add_obstacle(&scene, shape, place, cadre_quat_yaw_pitch(yaw, 0)),
                      &bodies[i]);
    }
    uint32_t complete = 0;
    for (int round = 0; round < 60; round++) {
        cadre_vec3 from = cadre_scale(any_point(&scene, 1, &random), 0.9f);
        cadre_vec3 to = cadre_scale(any_point(&scene, 1, &random), 0.9f);
        // A first search leads out of anything that the point is in.
        from = between(from, from).end;
        cadre_path path = between(from, to);
        complete += path.status == CADRE_PATH_COMPLETE;
        ck_assert(
            path.status == CADRE_PATH_COMPLETE ||
            (path.status == CADRE_PATH_PARTIAL && !is_surely_connected(bodies, count, from, to)));
        for (uint32_t i = 0; i < count; i++) {
            ck_assert(clearance(path, bodies[i].entity) > RADIUS - 0.005f);
        }
    }
    ck_assert_uint_gt(complete, 2);
    close_world(&scene);
}

static float metres_under_fire(cadre_vec3 from, cadre_vec3 to) {
    float metres = 0;
    for (int step = 0; step < 100; step++) {
        cadre_vec3 point = cadre_vec3_lerp(from, to, ((float)step + 0.5f) / 100);
        metres += cadre_length(point) < 5 ? cadre_distance(from, to) / 100 : 0;
    }
    return metres;
}

static float fear_fire(void *user, const cadre_tick *tick, cadre_vec3 from, cadre_vec3 to) {
    ck_assert(nav->walk(nav->self, tick, from, from, (cadre_entity){0}, NULL));
    float metres = metres_under_fire(from, to);
    return metres > 0 ? metres * *(float *)user : 0;
}

START_TEST(a_callers_costs_survive_straightening) {
    open_field();
    float fear = (float[]){0, 0.01f, 10, INFINITY}[_i];
    cadre_path path = find(
        &scene, (cadre_path_request){
                    .from = AT(-12, 0, 1), .to = AT(12, 0, 1), .cost = fear_fire, .user = &fear});
    float exposed = 0;
    for (uint32_t i = 1; i < path.count; i++) {
        exposed += metres_under_fire(scene.points[i - 1], scene.points[i]);
    }
    ck_assert_uint_eq(path.status, CADRE_PATH_COMPLETE);
    ck_assert_float_eq_tol(exposed, fear < 1 ? 2 * sqrtf(24) : 0, 0.3f);
    ck_assert_float_lt(path.length, fear < 1 ? 24.01f : 29);
    ck_assert_float_eq_tol(path.cost, path.length + (fear < 1 ? fear * exposed : 0), 0.01f);
    close_world(&scene);
}

START_TEST(a_search_spends_what_it_says_and_stops_when_the_budget_is_gone) {
    make_town(&level, 40, 40);
    open_level();
    cadre_vec3 ends[2];
    ck_assert_uint_eq(nav->spread_points(nav->self, scene.tick, 1, ends, 2), 2);
    cadre_path whole = between(ends[0], ends[1]);
    // The world knows a tick by its address, so the budget goes into the tick itself.
    cadre_tick *thinking = (cadre_tick *)scene.tick;
    cadre_path_request request = {.from = ends[0], .to = ends[1]};
    for (uint32_t allowed = 0; allowed <= whole.spent + 1; allowed++) {
        uint32_t budget = allowed;
        thinking->budget = &budget;
        cadre_path path = find(&scene, request);
        thinking->budget = NULL;
        ck_assert_uint_eq(path.status,
                          allowed < whole.spent ? CADRE_PATH_OUT_OF_BUDGET : CADRE_PATH_COMPLETE);
        ck_assert_uint_eq(path.spent, allowed - budget);
        ck_assert_uint_eq(budget, allowed > whole.spent);
    }
    request.max_polygons = whole.spent / 2;
    cadre_path half = find(&scene, request);
    ck_assert(half.status == CADRE_PATH_OUT_OF_BUDGET && half.spent == request.max_polygons);
    ck_assert_float_lt(cadre_distance(half.end, ends[1]), cadre_distance(ends[0], ends[1]) - 5);
    close_world(&scene);
}

START_TEST(answers_depend_on_no_earlier_query_thread_count_or_allocation) {
    make_town(&level, 40, 40);
    static cadre_vec3 first[40][256];
    for (uint32_t pass = 0; pass < 2; pass++) {
        test_memory memory = {0};
        cadre_registry_options options =
            pass ? rationed(&memory) : (cadre_registry_options){.threads = 3, .scalar = true};
        open_world(&scene, &options, scratch_path("level").text, &level.model);
        add_obstacle(&scene, blocker(AT(1, 1, 6)), AT(0, 1, 0), UPRIGHT);
        between(AT(0, 0, 0), AT(5, 0, 0));
        memory.requests = 0;
        for (uint32_t i = 0; i < 40; i++) {
            uint32_t index = pass ? 39 - i : i;
            cadre_random random = {index};
            cadre_vec3 from = any_point(&scene, 1, &random);
            size_t size = between(from, any_point(&scene, 1, &random)).count * sizeof from;
            ck_assert(!pass || memcmp(first[index], scene.points, size) == 0);
            memcpy(first[index], scene.points, size);
        }
        ck_assert_uint_eq(memory.requests, 0);
        close_world(&scene);
    }
}

START_TEST(random_points_are_even_and_stay_in_their_region) {
    start_level(&level, 30);
    add_block(&level, AT(2, 0, 2), AT(8, 1, 8));
    open_level();
    cadre_random random = {3};
    int in_corner = 0;
    for (int i = 0; i < 4000; i++) {
        cadre_vec3 point = any_point(&scene, 1, &random);
        in_corner += point.x < -4 && point.z < -4;
        cadre_floor_point near;
        ck_assert(nav->random_point_near(nav->self, scene.tick, AT(1, 0, 5), 4, &random, &near));
        ck_assert(near.region == 1 && fabsf(near.position.y) < 1e-5f &&
                  cadre_distance(near.position, AT(1, 0, 5)) < 4.01f);
    }
    ck_assert_float_eq_tol((float)in_corner / 4000, 10.55f * 10.55f / (29.1f * 29.1f - 6.7f * 6.7f),
                           0.02f);
    cadre_floor_point none;
    ck_assert(!nav->random_point_near(nav->self, scene.tick, AT(99, 0, 0), 4, &random, &none));
    ck_assert(!nav->random_point(nav->self, scene.tick, 3, &random, &none));
    close_world(&scene);
}

START_TEST(spread_points_are_far_apart_by_foot) {
    start_level(&level, 30);
    add_block(&level, AT(-0.2f, 0, -15), AT(0.2f, 3, 12));
    open_level();
    cadre_vec3 points[200];
    uint32_t count = nav->spread_points(nav->self, scene.tick, 1, points, CADRE_COUNT(points));
    cadre_floor_polygon polygon;
    ck_assert(nav->polygon(nav->self, scene.tick->level, count - 1, &polygon));
    ck_assert(!nav->polygon(nav->self, scene.tick->level, count, &polygon));
    ck_assert(points[0].x * points[1].x < 0 && points[0].z < -7 && points[1].z < -7);
    ck_assert_float_gt(points[2].z, 7);
    ck_assert_uint_eq(nav->spread_points(nav->self, scene.tick, 2, points, 2), 0);
    close_world(&scene);
}

START_TEST(without_a_level_everything_is_off_the_mesh) {
    open_world(&scene, NULL, NULL, NULL);
    ck_assert_uint_eq(between(AT(0, 0, 0), AT(1, 0, 0)).status, CADRE_PATH_OFF_MESH);
    ck_assert(!walk(AT(0, 0, 0), AT(1, 0, 0), NULL));
    ck_assert_float_eq(nav->region(nav->self, scene.tick, 1).area, 0);
    assert_ok(nav->prepare(nav->self, scene.tick->level, &error));
    ck_assert_uint_eq(between(AT(0, 0, 0), AT(1, 0, 0)).status, CADRE_PATH_OFF_MESH);
    close_world(&scene);
}

START_TEST(a_fence_of_a_thousand_posts_on_one_tile_is_walked_round) {
    open_field();
    for (int i = 0; i < 1100; i++) {
        add_obstacle(&scene, blocker(AT(0.01f, 1, 0.01f)), AT(3, 1, 1 + 0.005f * (float)i),
                     UPRIGHT);
    }
    cadre_path path = between(AT(-10, 0, 6.4f), AT(10, 0, 6.4f));
    ck_assert_uint_eq(path.status, CADRE_PATH_COMPLETE);
    ck_assert_float_gt(scene.points[1].z, 6.5f);
    ck_assert(!walk(AT(1, 0, 6.4f), AT(5, 0, 6.4f), NULL));
    close_world(&scene);
}

/// Rows of blocks 3 m apart, each with a gap at the other end from the last.
static void open_maze_of_obstacles(int rows) {
    start_level(&level, 3 * (float)rows + 3);
    open_level();
    float edge = 1.5f * (float)rows + 1.5f;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < 3 * rows + 1; column++) {
            float x = (float)(column + row % 2 * 2) + 0.5f - edge;
            add_obstacle(&scene, blocker(AT(0.5f, 1, 0.5f)), AT(x, 1, 3 * (float)(row + 1) - edge),
                         UPRIGHT);
        }
    }
}

START_TEST(a_maze_of_thousands_of_obstacles_is_solved_and_charged_for_once) {
    open_maze_of_obstacles(26);
    uint32_t budget = 1000000;
    ((cadre_tick *)scene.tick)->budget = &budget;
    cadre_path path = between(AT(-39, 0, -39), AT(-39, 0, 39));
    ck_assert_uint_eq(path.status, CADRE_PATH_COMPLETE);
    ck_assert_float_eq_tol(path.length, 26 * (77.7f + 2), 40);
    ck_assert_uint_eq(path.spent, 1000000 - budget);
    ck_assert_uint_eq(between(AT(-39, 0, -39), AT(-39, 0, 39)).spent, path.spent);
    close_world(&scene);
}

START_TEST(random_points_among_obstacles_can_be_reached) {
    open_field();
    // A pen, and a block inside it.
    for (int side = 0; side < 4; side++) {
        cadre_quat turn = cadre_quat_yaw_pitch((float)side * CADRE_PI / 2, 0);
        add_obstacle(&scene, blocker(AT(4, 1, 0.2f)), cadre_rotate(turn, AT(0, 1, 4)), turn);
    }
    add_obstacle(&scene, blocker(AT(1, 1, 1)), AT(1, 1, 1), UPRIGHT);
    cadre_random random = {5};
    const cadre_vec3 centres[] = {{-2, 0, -2}, {1, 0, 1}, {6, 0, 0}};
    for (int i = 0; i < 300; i++) {
        cadre_floor_point near;
        cadre_vec3 centre = centres[i % 3];
        ck_assert(nav->random_point_near(nav->self, scene.tick, centre, 6, &random, &near));
        ck_assert_float_lt(cadre_distance(near.position, centre), 6.001f);
        ck_assert_float_lt(cadre_distance(between(centre, near.position).end, near.position),
                           0.01f);
        cadre_vec3 anywhere = any_point(&scene, 1, &random);
        ck_assert_uint_eq(between(anywhere, anywhere).status, CADRE_PATH_COMPLETE);
    }
    close_world(&scene);
}

void add_tests(Suite *suite) {
    add_test(suite, open_ground_is_crossed_in_a_straight_line);
    add_test(suite, a_path_bends_at_the_gatepost_and_a_walk_stops_at_the_wall);
    add_test(suite, a_start_off_the_mesh_gives_no_points_and_a_goal_in_the_air_ends_on_the_floor);
    add_test(suite, a_path_to_an_island_is_partial_and_cheap);
    add_loop_test(suite, the_agent_decides_which_steps_doors_and_beams_pass, 6);
    add_loop_test(suite, a_slope_needs_more_headroom_than_level_ground, 2);
    add_test(suite, storeys_are_told_apart);
    add_test(suite, a_path_goes_around_a_jeep_inside_one_polygon);
    add_test(suite, a_closed_gate_makes_a_path_partial_even_from_right_against_it);
    add_loop_test(suite, a_burden_is_crossed_only_when_the_detour_is_longer, 2);
    add_loop_test(suite, a_path_through_clutter_touches_nothing_and_misses_no_way, 4);
    add_loop_test(suite, a_callers_costs_survive_straightening, 4);
    add_test(suite, a_search_spends_what_it_says_and_stops_when_the_budget_is_gone);
    add_test(suite, answers_depend_on_no_earlier_query_thread_count_or_allocation);
    add_test(suite, random_points_are_even_and_stay_in_their_region);
    add_test(suite, spread_points_are_far_apart_by_foot);
    add_test(suite, without_a_level_everything_is_off_the_mesh);
    add_test(suite, a_fence_of_a_thousand_posts_on_one_tile_is_walked_round);
    add_test(suite, a_maze_of_thousands_of_obstacles_is_solved_and_charged_for_once);
    add_test(suite, random_points_among_obstacles_can_be_reached);
}

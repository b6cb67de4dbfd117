// The navmesh follows the pieces, a few tiles in a tick, and depends on the state alone.
#include "box_level.h"
#include "walkers_world.h"

#include <xxhash.h>

#define AT(x, y, z) cadre_vec3_of(x, y, z)
#define CUBE 1
#define GROUND 100

static box_level level;
static walkers_world scene;
static const cadre_navigation *const nav = &scene.navigation;

static void open_with_cube(const cadre_model *model) {
    static box_level cube;
    open_world(&scene, NULL, model ? scratch_path("level").text : NULL, model);
    start_level(&cube, 1);
    uint32_t indices[36];
    for (uint32_t i = 0; i < 36; i++) {
        indices[i] = i;
    }
    cadre_set_mesh(&scene.pieces, scene.tick, CUBE,
                   (cadre_piece_mesh){.vertex_count = 36,
                                      .index_count = 36,
                                      .positions = cube.positions,
                                      .indices = indices});
}

/// `top` is the middle of its top.
static void place_block(uint64_t key, cadre_vec3 top, cadre_vec3 size) {
    cadre_place_piece(&scene.pieces, scene.tick, CADRE_NO_OWNER, key,
                      (cadre_piece){.mesh = CUBE, .position = top, .scale = size});
}

static void remove_block(uint64_t key) {
    ck_assert(scene.pieces.remove(scene.pieces.self, scene.tick, CADRE_NO_OWNER, key));
}

/// Ten blocks across the ground at x = 0.
static void place_wall(void) {
    for (uint64_t key = 0; key < 10; key++) {
        place_block(key, AT(0, 3, 2 * (float)key - 9), AT(2, 3, 2));
    }
}

static cadre_path across(void) {
    return find(&scene, (cadre_path_request){.from = {-8, 0, 1}, .to = {8, 0, 1}});
}

static uint32_t waiting(void) {
    return nav->waiting_tiles(nav->self, scene.tick);
}

static uint64_t hash_of_mesh(void) {
    uint64_t hash = 0;
    cadre_floor_polygon polygon;
    for (uint32_t i = 0; nav->polygon(nav->self, scene.tick->level, i, &polygon); i++) {
        hash = XXH3_64bits_withSeed(&polygon, sizeof polygon, hash);
    }
    return hash;
}

static void restore(const cadre_snapshot *snapshot) {
    assert_ok(cadre_world_restore(scene.world, snapshot, &error));
    scene.tick = cadre_world_editor(scene.world);
}

START_TEST(a_broken_wall_opens_the_way_at_once_on_a_level_or_without_one) {
    start_level(&level, 20);
    open_with_cube(_i ? &level.model : NULL);
    if (!_i) {
        place_block(GROUND, AT(0, 0, 0), AT(20, 1, 20));
    }
    place_wall();
    run_ticks(&scene, 2);
    ck_assert_uint_eq(across().status, CADRE_PATH_PARTIAL);
    cadre_floor_point inside;
    ck_assert(!nav->nearest(nav->self, scene.tick, AT(0, 0, 1), 1, 0, &inside));
    remove_block(5);
    run_ticks(&scene, 1);
    cadre_path path = across();
    ck_assert(path.status == CADRE_PATH_COMPLETE && path.count == 2 && !waiting());
    ck_assert(follow(&scene, path, &(cadre_mover){.position = scene.points[0]}));
    close_world(&scene);
}

START_TEST(a_levels_own_tiles_are_kept_and_come_back) {
    make_town(&level, 30, 12);
    open_with_cube(&level.model);
    uint64_t own = hash_of_mesh();
    cadre_region before = nav->region(nav->self, scene.tick, 1);
    // An annexe, which lies outside the level's grid.
    place_block(0, AT(-20, 0, 0), AT(10, 1, 30));
    run_ticks(&scene, 1);
    ck_assert_float_eq_tol(nav->region(nav->self, scene.tick, 1).area, before.area + 10 * 29.3f,
                           10);
    cadre_path_request request = {.from = {-23, 0, 0}, .to = {13, 0, 13}};
    ck_assert_uint_eq(find(&scene, request).status, CADRE_PATH_COMPLETE);
    remove_block(0);
    run_ticks(&scene, 2);
    ck_assert_uint_eq(hash_of_mesh(), own);
    close_world(&scene);
}

START_TEST(a_large_change_takes_turns_and_any_tick_of_it_can_be_restored) {
    enum {
        TICKS = 6
    };
    open_with_cube(NULL);
    place_block(GROUND, AT(0, 0, 0), AT(20, 1, 20));
    run_ticks(&scene, 2);
    ck_assert_uint_eq(waiting(), 0);
    place_block(GROUND, AT(0, 0.5f, 0), AT(20, 1, 20));
    cadre_snapshot snapshots[TICKS] = {0};
    uint64_t meshes[TICKS], states[TICKS];
    for (uint32_t i = 0; i < TICKS; i++) {
        run_ticks(&scene, 1);
        // The ground lies on 16 tiles.
        ck_assert_uint_eq(waiting(), i < 3 ? 12 - 4 * i : 0);
        assert_ok(cadre_world_snapshot(scene.world, &snapshots[i], &error));
        meshes[i] = hash_of_mesh();
        states[i] = cadre_world_hash(scene.world);
    }
    ck_assert_float_eq_tol(nav->region(nav->self, scene.tick, 1).area, 19.3f * 19.3f, 1);
    const uint32_t order[] = {0, 4, 2, 1, 3};
    for (uint32_t i = 0; i < CADRE_COUNT(order); i++) {
        // Without pieces it forgets everything, and is like one who joins late.
        if (i % 2) {
            remove_block(GROUND);
            run_ticks(&scene, 2);
        }
        restore(&snapshots[order[i]]);
        ck_assert_uint_eq(hash_of_mesh(), meshes[order[i]]);
        run_ticks(&scene, 1);
        ck_assert_uint_eq(hash_of_mesh(), meshes[order[i] + 1]);
        ck_assert_uint_eq(cadre_world_hash(scene.world), states[order[i] + 1]);
    }
    for (uint32_t i = 0; i < TICKS; i++) {
        cadre_snapshot_free(&snapshots[i]);
    }
    close_world(&scene);
}

START_TEST(a_mesh_that_was_patched_equals_one_that_was_built_at_once) {
    uint64_t meshes[2];
    for (int at_once = 0; at_once < 2; at_once++) {
        open_with_cube(NULL);
        place_block(GROUND, AT(0, 0, 0), AT(20, 1, 20));
        cadre_random random = {7};
        for (int change = 0; change < 14; change++) {
            float x = cadre_random_between(&random, -14, 14);
            float z = cadre_random_between(&random, -14, 14);
            place_block((uint64_t)change % 5, AT(x, 0.3f * (float)(change % 4), z), AT(4, 2, 3));
            run_ticks(&scene, !at_once);
        }
        run_ticks(&scene, 6);
        ck_assert_uint_eq(waiting(), 0);
        meshes[at_once] = hash_of_mesh();
        close_world(&scene);
    }
    ck_assert_uint_eq(meshes[0], meshes[1]);
    // This is our own output, and holds only that every compiler and processor gives the same.
    ck_assert_uint_eq(meshes[0], 13950502961856624356u);
}

START_TEST(a_pit_in_a_height_field_is_walked_round_in_the_next_tick) {
    open_with_cube(NULL);
    static float heights[41 * 41];
    for (uint32_t i = 0; i < CADRE_COUNT(heights); i++) {
        heights[i] = 0.1f * (float)(i % 41);
    }
    const cadre_pieces *pieces = &scene.pieces;
    cadre_set_height_field(
        pieces, scene.tick, 2,
        (cadre_height_field){.columns = 41, .rows = 41, .spacing = 1, .heights = heights});
    cadre_place_piece(pieces, scene.tick, CADRE_NO_OWNER, 0,
                      (cadre_piece){.mesh = 2, .position = {-20, -2, -20}});
    run_ticks(&scene, 2);
    ck_assert_uint_eq(across().count, 2);
    pieces->set_height(pieces->self, scene.tick, 2, 20, 21, -5);
    run_ticks(&scene, 1);
    cadre_path path = across();
    ck_assert(!waiting() && path.status == CADRE_PATH_COMPLETE && path.count > 2);
    ck_assert(follow(&scene, path, &(cadre_mover){.position = scene.points[0]}));
    close_world(&scene);
}

START_TEST(pieces_that_are_too_far_apart_have_no_navmesh_until_one_goes) {
    open_with_cube(NULL);
    place_block(GROUND, AT(0, 0, 0), AT(20, 1, 20));
    place_block(0, AT(9000, 0, 9000), AT(1, 1, 1));
    run_ticks(&scene, 2);
    ck_assert_uint_eq(across().status, CADRE_PATH_OFF_MESH);
    remove_block(0);
    run_ticks(&scene, 1);
    ck_assert_uint_eq(across().status, CADRE_PATH_COMPLETE);
    close_world(&scene);
}

void add_tests(Suite *suite) {
    add_loop_test(suite, a_broken_wall_opens_the_way_at_once_on_a_level_or_without_one, 2);
    add_test(suite, a_levels_own_tiles_are_kept_and_come_back);
    add_test(suite, a_large_change_takes_turns_and_any_tick_of_it_can_be_restored);
    add_test(suite, a_mesh_that_was_patched_equals_one_that_was_built_at_once);
    add_test(suite, a_pit_in_a_height_field_is_walked_round_in_the_next_tick);
    add_test(suite, pieces_that_are_too_far_apart_have_no_navmesh_until_one_goes);
}

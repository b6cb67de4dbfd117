// Our paths against Detour's on the same polygons, and against the level's own triangles.
#include "box_level.h"
#include "detour_paths.h"
#include "walkers_world.h"

#define PATHS 300

static walkers_world scene;

/// Retraces each leg on the mesh, and checks with collision that each corner is on a floor.
static void assert_walkable(cadre_path path) {
    const cadre_navigation *nav = &scene.navigation;
    for (uint32_t i = 1; i < path.count; i++) {
        cadre_vec3 from = scene.points[i - 1];
        cadre_vec3 to = scene.points[i];
        ck_assert_msg(nav->walk(nav->self, scene.tick, from, to, (cadre_entity){0}, NULL),
                      "no walk from %g %g %g to %g %g %g", from.x, from.y, from.z, to.x, to.y,
                      to.z);
        cadre_capsule foot = {to, to, 0.1f};
        cadre_hit hit;
        ck_assert_msg(scene.collision.overlap(scene.collision.self, scene.tick, NULL, &foot, &hit),
                      "no floor at %g %g %g", to.x, to.y, to.z);
    }
}

static void compare_on(const char *path, const cadre_model *model) {
    open_world(&scene, NULL, path, model);
    cadre_error error;
    cadre_asset level = scene.tick->level;
    cadre_vec3 origin =
        scene.collision.solid_level(scene.collision.self, level, &error)->bounds.min;
    detour_paths *detour = detour_create(&scene.navigation, level, origin);
    cadre_random random = {1};
    bool has_island = scene.navigation.region(scene.navigation.self, scene.tick, 2).area > 0;
    float ours = 0;
    float theirs = 0;
    float worst = 0;
    for (int i = 0; i < PATHS; i++) {
        bool to_island = has_island && i % 10 == 0;
        cadre_vec3 from = any_point(&scene, 1, &random);
        cadre_vec3 to = any_point(&scene, to_island ? 2 : 1, &random);
        cadre_path found = find(&scene, (cadre_path_request){.from = from, .to = to});
        float length = detour_path_length(detour, from, to);
        ck_assert_uint_eq(found.status, to_island ? CADRE_PATH_PARTIAL : CADRE_PATH_COMPLETE);
        ck_assert_msg((length < 0) == to_island, "Detour differs from %g %g %g to %g %g %g", from.x,
                      from.y, from.z, to.x, to.y, to.z);
        assert_walkable(found);
        if (!to_island) {
            ours += flat_length(scene.points, found.count);
            theirs += length;
            worst = cadre_max(worst, flat_length(scene.points, found.count) / (length + 1));
        }
    }

    ck_assert_float_le(ours, theirs);
    ck_assert_float_gt(ours, 0.9f * theirs);
    ck_assert_float_lt(worst, 1.1f);
    detour_destroy(detour);
    close_world(&scene);
}

START_TEST(in_a_town_paths_arrive_when_detours_do_and_are_no_longer) {
    static box_level level;
    make_town(&level, 50, 70);
    compare_on(scratch_path("town").text, &level.model);
}

START_TEST(so_too_in_the_dungeon) {
    compare_on(data_path("levels/dungeon.glb").text, NULL);
}

START_TEST(so_too_on_ramps_and_stairs) {
    compare_on(data_path("levels/nav_test.glb").text, NULL);
}

START_TEST(so_too_in_a_small_arena) {
    compare_on(data_path("levels/collision-world.glb").text, NULL);
}

START_TEST(so_too_in_a_deathmatch_map) {
    compare_on(data_path("levels/zdm2.glb").text, NULL);
}

void add_tests(Suite *suite) {
    add_test(suite, in_a_town_paths_arrive_when_detours_do_and_are_no_longer);
    add_data_test(suite, so_too_in_the_dungeon);
    add_data_test(suite, so_too_on_ramps_and_stairs);
    add_data_test(suite, so_too_in_a_small_arena);
    add_data_test(suite, so_too_in_a_deathmatch_map);
}

// The navmesh and the character mover agree: a soldier who follows a path gets there.
#include "walkers_world.h"

#define PATHS 330

static walkers_world scene;

static void follow_paths_on(test_path level) {
    open_world(&scene, NULL, level.text, NULL);
    cadre_random random = {1};
    for (int i = 0; i < PATHS; i++) {
        uint32_t region = 1 + (i % 3 == 0);
        cadre_vec3 from = any_point(&scene, region, &random);
        cadre_path path = find(
            &scene, (cadre_path_request){.from = from, .to = any_point(&scene, region, &random)});
        cadre_mover mover = {.position = from};
        ck_assert_msg(follow(&scene, path, &mover), "%s: path %d stopped at %g %g %g", level.text,
                      i, mover.position.x, mover.position.y, mover.position.z);
    }
    close_world(&scene);
}

START_TEST(a_soldier_arrives_in_the_village) {
    follow_paths_on(source_path("examples/skirmish/village.glb"));
}

START_TEST(a_soldier_arrives_on_strangers_levels) {
    follow_paths_on(data_path("levels/dungeon.glb"));
    follow_paths_on(data_path("levels/nav_test.glb"));
    follow_paths_on(data_path("levels/collision-world.glb"));
    follow_paths_on(data_path("levels/zdm2.glb"));
}

void add_tests(Suite *suite) {
    add_test(suite, a_soldier_arrives_in_the_village);
    add_data_test(suite, a_soldier_arrives_on_strangers_levels);
}

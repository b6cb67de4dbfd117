// Levels: nodes that become entities, and the static world that is left.
#include "fixture.h"

#include <game/world.h>

static const char yard[] =
    "{'name': 'Ground', 'mesh': 0, 'scale': [10, 1, 1], 'extras': {'note': 'static'}},"
    "{'name': 'Crate', 'mesh': 1, 'translation': [50, 0, 0], 'scale': [3, 3, 3],"
    " 'extras': {'type': 'small', 'flag': 1, 'u32': 7.0, 'hand': '', 'sound': '../bell.wav'}},"
    "{'name': 'Crate.001', 'mesh': 1, 'extras': {'type': 'prop'}},"
    "{'name': 'Crate', 'mesh': 0, 'extras': {'type': 'prop', 'name': 'twin'}},"
    "{'name': 'Spot', 'translation': [1, 2, 0], 'scale': [4, 4, 4],"
    " 'extras': {'type': 'small', 'target': 'flag'}},"
    "{'name': 'Group', 'children': [4], 'translation': [5, 0, 0], 'rotation': [0, 1, 0, 0]}";

static void write_yard(void) {
    write_model("levels/yard.gltf", yard, "0, 1, 2, 3, 5");
    write_game("'level': 'levels/yard.gltf',"
               "'prefabs': {'small': {'type': 'specimen', 'scale': [0.5, 0.5, 0.5]}},"
               "'entities': [{'type': 'marker', 'name': 'flag'}, {'name': 'Spot', 'i8': 5}]");
}

static const cadre_model *model_of(const cadre_game *game, cadre_asset asset) {
    const cadre_assets *assets = cadre_game_assets(game);
    const cadre_model *model = assets->model(assets->self, asset);
    ck_assert_ptr_nonnull(model);
    return model;
}

START_TEST(nodes_with_a_type_become_entities) {
    write_yard();
    cadre_game *game = open_game((cadre_game_options){0});
    ck_assert_uint_eq(cadre_world_entity_count(cadre_game_world(game)), 5);
    assert_field(game, "Crate", "position", "[50.0, 0.0, 0.0]");
    assert_field(game, "Crate", "scale", "[3.0, 3.0, 3.0]");
    assert_field(game, "Crate", "flag", "true");
    assert_field(game, "Crate", "u32", "7");
    assert_field(game, "Crate", "sound", "'bell.wav'");
    assert_field(game, "Spot", "position", "[4.0, 2.0, 0.0]");
    assert_field(game, "Spot", "scale", "[2.0, 2.0, 2.0]");
    assert_field(game, "Spot", "model", "null");
    assert_field(game, "Spot", "i8", "5");
    ck_assert_float_eq(fabsf(batch_of(game, "Spot").rotations->y), 1);
    ck_assert_str_eq(warnings, "");
    cadre_game_close(game);
}

START_TEST(an_entitys_mesh_leaves_the_static_world_and_becomes_its_model) {
    write_yard();
    cadre_game *game = open_game((cadre_game_options){0});
    const cadre_model *world = model_of(game, cadre_world_header_of(cadre_game_world(game))->level);
    ck_assert(world->part_count == 1 && world->parts[0].node == 0 && world->bounds.max.x == 10);
    assert_field(game, "Crate", "model", "'levels/yard.gltf#Crate'");
    assert_field(game, "Crate.001", "model", "'levels/yard.gltf#Crate'");
    assert_field(game, "twin", "model", "'levels/yard.gltf##3'");
    const cadre_model *crate = model_of(game, *batch_of(game, "Crate").models);
    const cadre_model *twin = model_of(game, *batch_of(game, "twin").models);
    ck_assert(crate->part_count == 1 && crate->clip_count == 0);
    ck_assert(crate->bounds.min.x == 0 && crate->bounds.max.x == 1 && crate->bounds.max.y == 2);
    ck_assert_str_eq(crate->materials[crate->parts[0].material]->name, "stone");
    ck_assert_str_eq(twin->materials[twin->parts[0].material]->name, "wood");
    cadre_game_close(game);
}

START_TEST(a_level_from_outside_gives_the_same_game_wherever_it_lies) {
    const char *nodes = "{'name': 'Crate', 'mesh': 0, 'extras': {'type': 'prop'}}";
    write_model("here/yard.gltf", nodes, "0");
    write_model("far/away/yard.gltf", nodes, "0");
    write_file("game/game.json", "{'plugins': ['basics'], 'level': 'absent.glb'}");
    test_path far = scratch_path("far/away/yard.gltf");
    cadre_game *first = open_game((cadre_game_options){.game = "game", .level = "here/yard.gltf"});
    cadre_game *second = open_game((cadre_game_options){.game = "game", .level = far.text});
    ck_assert_uint_eq(cadre_world_entity_count(cadre_game_world(first)), 1);
    ck_assert_uint_eq(cadre_world_hash(cadre_game_world(first)),
                      cadre_world_hash(cadre_game_world(second)));
    cadre_game_close(first);
    cadre_game_close(second);
}

START_TEST(the_games_own_level_keeps_its_name_when_it_is_given_again) {
    write_yard();
    cadre_game *game = open_game((cadre_game_options){.level = "./levels/yard.gltf"});
    assert_field(game, "Crate", "model", "'levels/yard.gltf#Crate'");
    cadre_game_close(game);
}

START_TEST(a_level_without_entities_gets_a_hint) {
    write_model("bare.gltf", "{'mesh': 0}", "0");
    cadre_game_close(game_with("'level': 'bare.gltf', 'entities': [{'type': 'prop'}]"));
    ck_assert_ptr_nonnull(strstr(warnings, "bare.gltf: this level has no entities"));
    ck_assert_ptr_nonnull(strstr(warnings, "Custom Properties"));
}

static const refusal refusals[] = {
    {"{'name': 'Box', 'extras': {'type': 'porp'}}",
     "yard.gltf: Box.type: unknown type 'porp'; did you mean 'prop'"},
    {"{'extras': {'type': 'prop', 'speed': 1}}", "yard.gltf: nodes[0].speed: prop has no such"},
    {"{'name': 'Box', 'extras': {'type': 'specimen', 'flag': 2}}", "Box.flag: expected true or"},
    {"{'name': 'Box', 'extras': {'type': 'specimen', 'u32': 13}}", "yard.gltf: Box.u32: it is unl"},
};

START_TEST(a_mistake_in_a_level_names_its_node) {
    write_model("yard.gltf", refusals[_i].keys, "0");
    write_game("'level': 'yard.gltf'");
    assert_game_refused((cadre_game_options){0}, refusals[_i].words);
}

START_TEST(a_level_that_blender_exported_spawns_its_entities) {
    write_game("");
    test_path level = data_path("blender/yard.glb");
    cadre_game *game = open_game((cadre_game_options){.level = level.text});
    ck_assert_uint_eq(cadre_world_entity_count(cadre_game_world(game)), 3);
    assert_field(game, "Crate", "lifetime", "100.0");
    cadre_vec3 drone = *batch_of(game, "Drone").positions;
    ck_assert_float_lt(cadre_distance(drone, cadre_vec3_of(5, 2, -1)), 1e-5f);
    cadre_game_close(game);
}

void add_level_tests(Suite *suite) {
    add_test(suite, nodes_with_a_type_become_entities);
    add_test(suite, an_entitys_mesh_leaves_the_static_world_and_becomes_its_model);
    add_test(suite, a_level_from_outside_gives_the_same_game_wherever_it_lies);
    add_test(suite, the_games_own_level_keeps_its_name_when_it_is_given_again);
    add_test(suite, a_level_without_entities_gets_a_hint);
    add_loop_test(suite, a_mistake_in_a_level_names_its_node, CADRE_COUNT(refusals));
    add_data_test(suite, a_level_that_blender_exported_spawns_its_entities);
}

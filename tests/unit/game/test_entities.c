// Prefabs, references, copies, and what mods and --set override.
#include "fixture.h"

#include <game/world.h>

#include <stdlib.h>

static uint64_t hash_of(cadre_game_options options) {
    cadre_game *game = open_game(options);
    uint64_t hash = cadre_world_hash(cadre_game_world(game));
    cadre_game_close(game);
    return hash;
}

START_TEST(prefabs_build_on_each_other_in_any_order) {
    cadre_game *game = game_with(
        "'prefabs': {'cub': {'type': 'fox', 'home': {'wait': 7}, 'route': []},"
        " 'fox': {'type': 'specimen', 'i8': 1, 'home': {'side': 5}, 'route': [{}], 'scale': [2, 2, "
        "2]}},"
        "'entities': [{'type': 'cub', 'name': 'a', 'i8': 3}, {'type': 'marker', 'name': 'm'}]");
    assert_field(game, "a", "i8", "3");
    assert_field(game, "a", "f32", "40.0");
    assert_field(game, "a", "home", "{'guard': null, 'wait': 7.0, 'side': 5}");
    assert_field(game, "a", "route", "[]");
    assert_field(game, "a", "scale", "[2.0, 2.0, 2.0]");
    assert_field(game, "m", "scale", "[1.0, 1.0, 1.0]");
    cadre_game_close(game);
}

START_TEST(plugins_can_spawn_a_prefab_and_a_type_whose_values_the_game_changed) {
    cadre_game *game = game_with("'prefabs': {'fox': {'type': 'specimen', 'i8': 1},"
                                 " 'specimen': {'u32': 9}}");
    const cadre_tick *editor = cadre_world_editor(cadre_game_world(game));
    cadre_spawn(editor,
                (cadre_spawn_desc){.prefab = cadre_name_of("fox"), .name = cadre_name_of("a")});
    cadre_spawn(editor, (cadre_spawn_desc){.prefab = cadre_name_of("specimen"),
                                           .name = cadre_name_of("b")});
    assert_ok(cadre_world_commit(cadre_game_world(game), NULL, &error));
    assert_field(game, "a", "i8", "1");
    assert_field(game, "a", "u32", "9");
    assert_field(game, "b", "u32", "9");
    cadre_game_close(game);
}

static void spawn_named(cadre_game *game, const char *prefab, const char *name) {
    cadre_spawn_desc desc = {.prefab = cadre_name_of(prefab), .name = cadre_name_of(name)};
    cadre_spawn(cadre_world_editor(cadre_game_world(game)), desc);
    assert_ok(cadre_world_commit(cadre_game_world(game), NULL, &error));
}

static void assert_fox_refers_to(cadre_game *game, const char *fox, cadre_entity den) {
    cadre_path id = cadre_path_format("[%u, %u]", den.index, den.generation);
    const char *expected = cadre_entity_is_null(den) ? "null" : id.text;
    assert_field(game, fox, "target", expected);
    assert_field(game, fox, "route",
                 cadre_path_format("[{'guard': %s, 'wait': 2.0, 'side': -1}]", expected).text);
}

START_TEST(a_spawned_prefab_refers_to_whoever_has_the_name_at_that_moment) {
    // A specimen whose u32 is 14 spawns its ammunition while the level is being set up.
    cadre_game *game = game_with(
        "'prefabs': {'fox': {'type': 'specimen', 'target': 'den', 'route': [{'guard': 'den'}]}},"
        "'entities': [{'type': 'specimen', 'u32': 14, 'ammunition': 'fox', 'word': 'first'},"
        " {'type': 'marker', 'name': 'den'}]");
    cadre_entity den = entity_named(game, "den");
    assert_fox_refers_to(game, "first", den);
    spawn_named(game, "fox", "second");
    assert_fox_refers_to(game, "second", den);
    cadre_destroy(cadre_world_editor(cadre_game_world(game)), den);
    assert_ok(cadre_world_commit(cadre_game_world(game), NULL, &error));
    spawn_named(game, "fox", "third");
    assert_fox_refers_to(game, "third", (cadre_entity){0});
    spawn_named(game, "marker", "den");
    spawn_named(game, "fox", "fourth");
    assert_fox_refers_to(game, "fourth", entity_named(game, "den"));
    cadre_game_close(game);
}

START_TEST(every_copy_refers_to_an_entity_that_comes_later) {
    cadre_game *game =
        game_with("'prefabs': {'rider': {'type': 'prop', 'attach_to': 'horse'}},"
                  "'entities': [{'type': 'rider', 'count': 50, 'position': [0, 1, 0]},"
                  " {'type': 'marker', 'name': 'horse', 'position': [5, 0, 0]}]");
    const cadre_tick *editor = cadre_world_editor(cadre_game_world(game));
    cadre_entity riders[64];
    ck_assert_uint_eq(
        cadre_search(editor, (cadre_query){.type = cadre_name_of("prop")}, riders, 64), 50);
    for (int i = 0; i < 50; i++) {
        cadre_vec3 position = cadre_locate(editor, riders[i]).position;
        ck_assert(position.x == 5 && position.y == 1);
    }
    cadre_game_close(game);
}

START_TEST(copies_fill_their_box_evenly) {
    enum {
        COUNT = 8000
    };
    cadre_game *game = game_with("'entities': [{'type': 'marker', 'count': 8000,"
                                 " 'position': [100, 5, 0], 'scatter': [20, 0, 4]}]");
    const cadre_world *world = cadre_game_world(game);
    const cadre_table *table =
        cadre_world_table(world, cadre_world_prefab(world, cadre_name_of("marker"))->type);
    const cadre_vec3 *positions = table->columns[CADRE_COLUMN_POSITION].rows;
    ck_assert_uint_eq(table->count, COUNT);
    int cells[4][2] = {{0}};
    for (int i = 0; i < COUNT; i++) {
        cadre_vec3 p = positions[i];
        ck_assert(p.x >= 90 && p.x < 110 && p.y == 5 && fabsf(p.z) <= 2);
        cells[(int)(p.x - 90) / 5][p.z > 0]++;
    }
    for (int i = 0; i < 8; i++) {
        // Five standard deviations.
        ck_assert_int_lt(abs(cells[i / 2][i % 2] - COUNT / 8), 150);
    }
    cadre_game_close(game);
}

START_TEST(the_seed_alone_decides_where_copies_are) {
    write_game("'seed': 7, 'entities': [{'type': 'marker', 'name': 'a', 'scatter': [9, 9, 9]},"
               " {'type': 'marker', 'name': 'b', 'scatter': [9, 9, 9]}]");
    cadre_game *games[] = {open_game((cadre_game_options){0}),
                           open_game((cadre_game_options){.seed = &(uint64_t){7}}),
                           open_game((cadre_game_options){.seed = &(uint64_t){0}})};
    float x = batch_of(games[0], "a").positions->x;
    ck_assert(batch_of(games[0], "b").positions->x != x);
    ck_assert(batch_of(games[1], "a").positions->x == x);
    ck_assert(batch_of(games[2], "a").positions->x != x);
    for (int i = 0; i < 3; i++) {
        cadre_game_close(games[i]);
    }
}

START_TEST(set_gives_the_game_that_an_edit_would) {
    write_game("'prefabs': {'fox': {'type': 'specimen', 'i8': 1}}, 'entities': ["
               "{'type': 'fox', 'name': 'a.001', 'u32': 1}, {'type': 'prop', 'name': 'b'}]");
    uint64_t set = hash_of((cadre_game_options){
        .sets = CADRE_NAMES("fox.i8=2", "a.001.u32=3", "a.001.home.wait=4", "a.001.word=bare",
                            "a.001.label=\"x=y\"", "b.count=2", "prop.spin=[0,1,0]")});
    write_game("'prefabs': {'fox': {'type': 'specimen', 'i8': 2}},"
               " 'entities': [{'type': 'fox', 'name': 'a.001', 'u32': 3,"
               " 'home': {'wait': 4}, 'word': 'bare', 'label': 'x=y'},"
               " {'type': 'prop', 'name': 'b', 'count': 2, 'spin': [0, 1, 0]}]");
    ck_assert_uint_eq(set, hash_of((cadre_game_options){0}));
}

static const refusal wrong_sets[] = {
    {"rex", "--set: expected NAME.FIELD=JSON"},
    {"rex=1", "--set: expected NAME.FIELD=JSON"},
    {"rxe.i8=1", "no entity or prefab named 'rxe'; did you mean 'rex'"},
    {"rex.v2=[1,", "--set rex.v2: "},
    {"rex.i8=999", "--set rex.i8: expected a whole number"},
    {"rex.u32=13", "--set rex.u32: it is unlucky"},
    {"rex.name=max", "--set rex.name: an entity cannot be renamed"},
};

START_TEST(a_wrong_set_is_blamed_instead_of_the_file) {
    write_game("'entities': [{'type': 'specimen', 'name': 'rex', 'u32': 1}]");
    assert_game_refused((cadre_game_options){.sets = CADRE_NAMES(wrong_sets[_i].keys)},
                        wrong_sets[_i].words);
}

START_TEST(a_mod_adds_to_its_base_and_overrides_it) {
    write_game("'tick_rate': 20, 'max_frame_step': 0.1,"
               "'prefabs': {'fox': {'type': 'specimen', 'i8': 1, 'u32': 2}}, 'entities': ["
               "{'type': 'fox', 'name': 'a', 'f32': 3, 'f64': 4}, {'type': 'prop', 'name': 'gone'},"
               "{'type': 'fox', 'name': 'changed', 'i8': 5, 'position': [1, 2, 3]}]");
    write_file("mods/mod.json",
               "{'extends': '..', 'tick_rate': 30, 'prefabs': {'fox': {'u32': 20}}, 'entities': ["
               "{'name': 'a', 'f64': 40}, {'name': 'gone', 'count': 0},"
               "{'name': 'changed', 'type': 'prop'}, {'type': 'fox', 'name': 'new'}]}");
    cadre_game *game = open_game((cadre_game_options){.game = "mods/mod.json"});
    ck_assert_uint_eq(cadre_game_tick_rate(game), 30);
    ck_assert_uint_eq(cadre_game_max_frame_step_ns(game), 100000000);
    ck_assert_uint_eq(cadre_world_entity_count(cadre_game_world(game)), 3);
    assert_field(game, "a", "i8", "1");
    assert_field(game, "a", "u32", "20");
    assert_field(game, "a", "f32", "3.0");
    assert_field(game, "a", "f64", "40.0");
    assert_field(game, "changed", "start_position", "[1.0, 2.0, 3.0]");
    assert_field(game, "new", "u32", "20");
    cadre_game_close(game);
}

START_TEST(a_world_that_is_made_again_is_empty_until_it_is_populated) {
    cadre_game *game =
        game_with("'prefabs': {'fox': {'type': 'specimen', 'target': 'a'}},"
                  "'entities': [{'type': 'fox', 'name': 'a', 'scatter': [1, 1, 1]}]");
    uint64_t hash = cadre_world_hash(cadre_game_world(game));
    assert_ok(cadre_game_make_world(game, &error));
    ck_assert_uint_eq(cadre_world_entity_count(cadre_game_world(game)), 0);
    ck_assert_ptr_nonnull(cadre_world_prefab(cadre_game_world(game), cadre_name_of("fox")));
    assert_ok(cadre_game_populate(game, &error));
    ck_assert_uint_eq(cadre_world_hash(cadre_game_world(game)), hash);
    cadre_game_close(game);
}

static const refusal refusals[] = {
    {"'entites': []", "game.json: entites: a game has no such field; did you mean 'entities'"},
    {"'entities': {}", "game.json: entities: expected a list"},
    {"'entities': [{'type': 'prop'}, 3]", "entities[1]: expected an object"},
    {"'tick_rate': 0", "tick_rate: expected a whole number from 1 to 240"},
    {"'max_frame_step': 0", "max_frame_step: expected a number from"},
    {"'extends': '.'", "game.json: extends: game.json would extend itself"},
    {"'extends': 'absent'", "extends: absent: no such file, folder or shipped game"},
    {"'entities': [{}]", "entities[0]: it needs a 'type'"},
    {"'entities': [{'Type': 'prop'}]", "entities[0].Type: unknown key; did you mean 'type'"},
    {"'entities': [{'type': 3}]", "entities[0].type: expected the name of a type"},
    {"'entities': [{'type': 'porp'}]",
     "entities[0].type: unknown type 'porp'; did you mean 'prop'"},
    {"'entities': [{'type': 'prop', 'name': 1}]", "entities[0].name: expected a text"},
    {"'entities': [{'type': 'prop', 'name': 'a'}, {'type': 'prop', 'name': 'a'}]",
     "entities[1].name: 'a' is already the name of entities[0]"},
    {"'entities': [{'type': 'prop', 'name': 'a', 'attach_to': 'a'}]",
     "entities[0].attach_to: it would follow itself"},
    {"'entities': [{'type': 'prop', 'name': 'a', 'count': 0}, {'type': 'prop', 'attach_to': 'a'}]",
     "entities[1].attach_to: no entity is named 'a'"},
    {"'entities': [{'type': 'prop', 'count': 1e12}]", "count: expected a whole number from 0 to"},
    {"'entities': [{'type': 'prop', 'count': 1e7}, {'type': 'prop', 'count': 1e7}]",
     "entities[1].count: more entities in all than the limit of 16777216"},
    {"'entities': [{'type': 'prop', 'scatter': [1, -1, 1]}]", "scatter: expected a number from 0"},
    {"'prefabs': {'a': {'type': 'b'}, 'b': {'type': 'c'}, 'c': {'type': 'b'}}",
     "prefabs.c.type: prefabs are based on each other in a circle: b is a c is a b"},
    {"'prefabs': {'a': {'type': 'a'}}", "prefabs.a.type: 'a' is based on itself"},
    {"'prefabs': {'a': {'type': 'prop', 'count': 2}}", "prefabs.a.count: only an entity takes"},
    {"'prefabs': {'a': {'type': 'prop', 'spinn': [0, 0, 0]}}", "prefabs.a.spinn: prop has no such"},
    {"'prefabs': {'': {'type': 'prop'}}", "a prefab needs a name"},
};

START_TEST(a_mistake_is_named_with_its_place) {
    write_game(refusals[_i].keys);
    assert_game_refused((cadre_game_options){0}, refusals[_i].words);
}

void add_entity_tests(Suite *suite) {
    add_test(suite, prefabs_build_on_each_other_in_any_order);
    add_test(suite, a_spawned_prefab_refers_to_whoever_has_the_name_at_that_moment);
    add_test(suite, plugins_can_spawn_a_prefab_and_a_type_whose_values_the_game_changed);
    add_test(suite, every_copy_refers_to_an_entity_that_comes_later);
    add_test(suite, copies_fill_their_box_evenly);
    add_test(suite, the_seed_alone_decides_where_copies_are);
    add_test(suite, set_gives_the_game_that_an_edit_would);
    add_loop_test(suite, a_wrong_set_is_blamed_instead_of_the_file, CADRE_COUNT(wrong_sets));
    add_test(suite, a_mod_adds_to_its_base_and_overrides_it);
    add_test(suite, a_world_that_is_made_again_is_empty_until_it_is_populated);
    add_loop_test(suite, a_mistake_is_named_with_its_place, CADRE_COUNT(refusals));
}

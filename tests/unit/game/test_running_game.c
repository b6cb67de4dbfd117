// Changes to the definitions of a game that is already running.
#include "fixture.h"

#include "definitions/mentions.h"

static cadre_batch spawn_named(cadre_game *game, const char *prefab, const char *name) {
    cadre_world *world = cadre_game_world(game);
    cadre_spawn_desc desc = {.prefab = cadre_name_of(prefab), .name = cadre_name_of(name)};
    cadre_spawn(cadre_world_editor(world), desc);
    assert_ok(cadre_world_commit(world, NULL, &error));
    return batch_of(game, name);
}

static bool use_set(cadre_game *game, const char *set, cadre_error *error) {
    json_t *sets = cadre_sets_parse(CADRE_NAMES(set), error);
    bool used = cadre_game_use_sets(game, sets, error);
    json_decref(sets);
    return used;
}

START_TEST(other_sets_change_the_prefabs_and_no_entity) {
    write_game("'prefabs': {'heavy': {'type': 'specimen', 'i8': 1}},"
               "'entities': [{'type': 'heavy', 'name': 'a'}]");
    cadre_game *game = open_game((cadre_game_options){.sets = CADRE_NAMES("specimen.f32=7")});
    assert_ok(use_set(game, "heavy.i8=2", &error));
    assert_refused(use_set(game, "heavy.i8=1000", &error), "--set heavy.i8: expected a whole");
    spawn_named(game, "heavy", "b");
    spawn_named(game, "specimen", "c");
    assert_field(game, "a", "i8", "1");
    assert_field(game, "a", "f32", "7.0");
    assert_field(game, "b", "i8", "2");
    assert_field(game, "b", "f32", "40.0");
    assert_field(game, "c", "f32", "40.0");
    cadre_game_close(game);
}

static uint32_t list_positions(cadre_game *game, cadre_vec3 positions[8]) {
    const cadre_tick *editor = cadre_world_editor(cadre_game_world(game));
    cadre_entity found[8];
    uint32_t count = cadre_search(editor, (cadre_query){0}, found, 8);
    for (uint32_t i = 0; i < count; i++) {
        cadre_batch one;
        ck_assert(cadre_look_up(editor, found[i], &one));
        positions[i] = *one.positions;
    }
    return count;
}

START_TEST(added_copies_go_where_a_new_start_would_put_them) {
    write_game("'entities': [{'type': 'marker', 'name': 'a', 'count': 5, 'scatter': [9, 9, 9]}]");
    cadre_game *whole = open_game((cadre_game_options){0});
    cadre_game *grown = open_game((cadre_game_options){.sets = CADRE_NAMES("a.count=2")});
    assert_ok(use_set(grown, NULL, &error));
    assert_ok(cadre_game_spawn_entities(grown, (uint32_t[]){3}, &error));
    cadre_vec3 expected[8], found[8];
    ck_assert_uint_eq(list_positions(whole, expected), 5);
    ck_assert_uint_eq(list_positions(grown, found), 5);
    ck_assert_mem_eq(found, expected, 5 * sizeof *found);
    cadre_game_close(whole);
    cadre_game_close(grown);
}

void add_running_game_tests(Suite *suite) {
    add_test(suite, other_sets_change_the_prefabs_and_no_entity);
    add_test(suite, added_copies_go_where_a_new_start_would_put_them);
}

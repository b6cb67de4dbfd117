// Which plugins a game loads, and what it tells them. A specimen's `answer` is its oracle's, times
// the setting `factor`, plus the setting `bonus`.
#include "fixture.h"
#include "oracle.h"

#include <stdlib.h>
#include <unistd.h>

#define SPECIMEN "'entities': [{'type': 'specimen', 'name': 'a'}]"

static void assert_answer(cadre_game_options options, const char *answer) {
    cadre_game *game = open_game(options);
    assert_field(game, "a", "answer", answer);
    cadre_game_close(game);
}

START_TEST(a_need_is_met_from_the_first_folder_that_can) {
    write_game(SPECIMEN);
    install_plugin("second_oracle", "elsewhere/second_oracle.so");
    write_file("broken.so", "not a library");
    setenv("CADRE_PLUGIN_PATH", "absent::elsewhere", 1);
    assert_answer((cadre_game_options){0}, "1");
    ck_assert_int_eq(unlink("build/first_oracle.so"), 0);
    assert_answer((cadre_game_options){0}, "2");
    unsetenv("CADRE_PLUGIN_PATH");
    assert_game_refused((cadre_game_options){0},
                        "game.json: plugin specimen needs test.oracle/1, which no installed");
}

START_TEST(two_providers_side_by_side_need_a_choice) {
    write_game(SPECIMEN);
    install_plugin("second_oracle", "build/libsecond_oracle.so");
    assert_game_refused((cadre_game_options){0}, "pick one under 'providers'");
    assert_answer((cadre_game_options){.plugins = CADRE_NAMES("second_oracle")}, "2");
    write_game("'providers': {'test.oracle': 'second_oracle'}," SPECIMEN);
    assert_answer((cadre_game_options){0}, "2");
    assert_answer((cadre_game_options){.plugins = CADRE_NAMES("first_oracle")}, "2");
    assert_answer(
        (cadre_game_options){.providers = CADRE_NAMES("test.oracle/1=build/first_oracle.so")}, "1");
}

START_TEST(a_mod_overrides_providers_settings_and_bindings_one_by_one) {
    write_game(
        "'providers': {'test.oracle': 'first_oracle'}, 'bindings': {'fire': 'key:f'},"
        "'settings': {'specimen': {'factor': 10, 'bonus': 1, 'music': 'bell.wav'}}," SPECIMEN);
    install_plugin("second_oracle", "mod/code/oracle.so");
    write_file("mod/game.json",
               "{'extends': '..', 'plugins': ['basics', '../specimen.so'],"
               " 'providers': {'test.oracle/1': 'code\\\\oracle.so'},"
               " 'settings': {'specimen': {'bonus': 3}}, 'bindings': {'use': ''}}");
    cadre_game *game = open_game((cadre_game_options){.game = "mod"});
    assert_field(game, "a", "answer", "23");
    ck_assert_str_eq(cadre_game_binding(game, "fire"), "key:f");
    ck_assert_str_eq(cadre_game_binding(game, "use"), "");
    cadre_game_close(game);
    game = open_game((cadre_game_options){0});
    assert_field(game, "a", "answer", "11");
    ck_assert_str_eq(cadre_game_binding(game, "use"), "key:e");
    cadre_game_close(game);
}

static int32_t current_answer(const cadre_game *game) {
    test_oracle oracle;
    cadre_registry_find(cadre_game_registry(game), TEST_ORACLE, &oracle, sizeof oracle);
    return oracle.answer;
}

START_TEST(a_later_plugin_takes_over_an_interface) {
    cadre_game *game = game_with(SPECIMEN);
    install_plugin("second_oracle", "second_oracle.so");
    cadre_module *module = NULL;
    assert_ok(module = cadre_game_load_plugin(game, "second_oracle", &error));
    ck_assert_int_eq(current_answer(game), 2);
    assert_ok(cadre_game_load_plugin(game, "second_oracle.so", &error) == module);
    cadre_game_close(game);
}

START_TEST(a_later_plugin_that_fails_leaves_the_registry_as_it_was) {
    install_plugin("second_oracle", "elsewhere/second_oracle.so");
    setenv("CADRE_PLUGIN_PATH", "elsewhere", 1);
    cadre_game *game = game_with("'settings': {'second_oracle': {'broken': true}}");
    unsetenv("CADRE_PLUGIN_PATH");
    assert_refused(cadre_game_load_plugin(game, "second_oracle", &error), "set to be broken");
    assert_refused(cadre_game_load_plugin(game, "absent", &error), "absent.so is not in");
    ck_assert_ptr_null(cadre_registry_named(cadre_game_registry(game), "second_oracle"));
    ck_assert_int_eq(current_answer(game), 1);
    assert_ok(cadre_game_make_world(game, &error));
    cadre_game_close(game);
}

START_TEST(a_game_in_memory_can_leave_its_folders_plugins_alone) {
    write_game("");
    cadre_game_options options = {.text = "{\"plugins\": [\"specimen\"]}", .game = "memory"};
    cadre_game_close(open_game(options));
    options.installed_plugins_only = true;
    assert_game_refused(options, "memory: plugins[0]: no plugin 'specimen'");
}

static const refusal refusals[] = {
    {"'providers': {'test.oracel': 'first_oracle'}",
     "game.json: providers.test.oracel: plugin first_oracle does not provide test.oracel; did you "
     "mean 'test.oracle'"},
    {"'providers': {'test.oracle': 'frist_oracle'}", "did you mean 'first_oracle'"},
    {"'providers': {'test.oracle': 'bell.wav/x.so'}", "bell.wav/x.so: "},
    {"'providers': {'test.oracle': 1}", "providers.test.oracle: expected a text"},
    {"'settings': {'specimne': {}}", "settings.specimne: no plugin 'specimne'; did you mean"},
    {"'settings': {'specimen': {'bonsu': 1}}",
     "game.json: settings.specimen.bonsu: plugin specimen has no such field; did you mean 'bonus'"},
    {"'settings': {'specimen': {'music': 'x.wav'}}",
     "settings.specimen.music: x.wav: no such file"},
    {"'settings': {'basics': {'x': 1}}", "settings.basics.x: plugin basics has no such field"},
    {"'settings': {'first_oracle': {'broken': true}}", "game.json: plugin first_oracle: it is set"},
    {"'bindings': {'fier': 'key:f'}",
     "bindings.fier: no plugin declares this action; did you mean"},
};

START_TEST(a_wrong_plugin_setting_or_binding_is_refused) {
    write_game(refusals[_i].keys);
    assert_game_refused((cadre_game_options){0}, refusals[_i].words);
}

void add_wiring_tests(Suite *suite) {
    add_test(suite, a_need_is_met_from_the_first_folder_that_can);
    add_test(suite, two_providers_side_by_side_need_a_choice);
    add_test(suite, a_mod_overrides_providers_settings_and_bindings_one_by_one);
    add_test(suite, a_later_plugin_takes_over_an_interface);
    add_test(suite, a_later_plugin_that_fails_leaves_the_registry_as_it_was);
    add_test(suite, a_game_in_memory_can_leave_its_folders_plugins_alone);
    add_loop_test(suite, a_wrong_plugin_setting_or_binding_is_refused, CADRE_COUNT(refusals));
}

// Only the libraries that someone chose are opened. A trap is a file that fails to load, so a game
// that opens has not touched it.
#include "fixture.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void set_trap(const char *path) {
    write_file(path, "not a library");
}

static const char *const traps[] = {
    "mod/basics.so",          "mod/libspecimen.so", "mod/build/specimen.so", "mod/gltf.so",
    "mod/build/animation.so", "spatial_bvh.so",     "mod/first_oracle.so",
};

START_TEST(a_library_does_not_load_by_lying_under_a_name_that_its_file_never_gave) {
    write_game("'providers': {'test.oracle': 'first_oracle'}");
    write_file("mod/game.json", "{'extends': '..', 'seed': 2}");
    set_trap(traps[_i]);
    cadre_game_close(open_game((cadre_game_options){.game = "mod"}));
    ck_assert_msg(strstr(warnings, cadre_path_format("%s is not loaded", traps[_i]).text), "%s",
                  warnings);
}

START_TEST(a_mod_that_lists_a_name_gets_its_own_library) {
    write_game("");
    set_trap("mod/basics.so");
    write_file("mod/game.json", "{'extends': '..', 'plugins': ['basics']}");
    assert_game_refused((cadre_game_options){.game = "mod"}, "mod/basics.so");
}

START_TEST(only_a_mod_with_plugins_of_its_own_replaces_one_that_it_does_not_list) {
    write_game("");
    write_file("data/game.json", "{'extends': '..', 'plugins': ['specimen']}");
    write_file("mod/game.json", "{'extends': '../data', 'plugins': ['second_oracle']}");
    install_plugin("second_oracle", "mod/second_oracle.so");
    set_trap("data/basics.so");
    cadre_game_close(open_game((cadre_game_options){.game = "mod"}));
    set_trap("mod/build/basics.so");
    assert_game_refused((cadre_game_options){.game = "mod"}, "mod/build/basics.so");
}

START_TEST(a_host_never_gets_a_service_from_the_games_folder_unless_the_game_picks_it) {
    set_trap("net_enet.so");
    cadre_game *game = game_with("");
    cadre_error failure = {""};
    cadre_game_load_plugin(game, "net_enet", &failure); // It need not have been built.
    ck_assert_ptr_null(strstr(failure.message, "./net_enet.so"));
    cadre_game_close(game);
    set_trap("render_gl.so");
    game = game_with("'providers': {'cadre.renderer': 'render_gl'}");
    assert_refused(cadre_game_load_plugin(game, "render_gl", &error), "./render_gl.so");
    cadre_game_close(game);
}

START_TEST(a_need_is_not_met_from_a_folder_that_runs_no_code) {
    write_game("'entities': [{'type': 'specimen', 'name': 'a'}]");
    install_plugin("second_oracle", "mod/second_oracle.so");
    write_file("mod/game.json", "{'extends': '..'}");
    cadre_game *game = open_game((cadre_game_options){.game = "mod"});
    assert_field(game, "a", "answer", "1");
    cadre_game_close(game);
    ck_assert_int_eq(unlink("build/first_oracle.so"), 0);
    assert_game_refused((cadre_game_options){.game = "mod"}, "list it under 'plugins'");
}

START_TEST(a_game_file_cannot_give_a_path_where_only_installed_plugins_may_load) {
    write_game("");
    cadre_game_options options = {.text = "{\"plugins\": [\"./specimen.so\"]}",
                                  .installed_plugins_only = true};
    assert_game_refused(options, "plugins[0]: './specimen.so' is not an installed plugin");
    options.text = "{\"providers\": {\"cadre.renderer\": \"mine.so\"}}";
    assert_game_refused(options, "providers.cadre.renderer: 'mine.so' is not an installed plugin");
}

static const char *const places[] = {"first_oracle.so", "libfirst_oracle.so",
                                     "build/first_oracle.so", "build/libfirst_oracle.so"};

START_TEST(the_newest_build_of_a_plugin_wins) {
    write_game("'providers': {'test.oracle': 'first_oracle'}");
    ck_assert_int_eq(unlink("build/first_oracle.so"), 0);
    for (int i = 0; i < (int)CADRE_COUNT(places); i++) {
        if (i == _i) {
            install_plugin("first_oracle", places[i]);
        } else {
            set_trap(places[i]);
            ck_assert_int_eq(utimensat(AT_FDCWD, places[i], (struct timespec[2]){{0}}, 0), 0);
        }
    }
    cadre_game_close(open_game((cadre_game_options){0}));
    ck_assert_ptr_nonnull(strstr(warnings, "and not the older"));
}

static void assert_game_is(const char *given, const char *base, bool is_warned) {
    test_path home = scratch_path("home");
    cadre_game_location location = {.game = given, .home = home.text};
    cadre_game *game = game_with("");
    cadre_game_files files;
    assert_ok(cadre_game_files_read(&files, &location, cadre_game_host(game), &error));
    ck_assert(cadre_path_is_same_file(files.paths.items[0], base));
    ck_assert_int_eq(strstr(warnings, "write ./skirmish") != NULL, is_warned);
    cadre_game_files_free(&files);
    cadre_game_close(game);
}

START_TEST(a_folder_does_not_hide_a_shipped_game) {
    const char *shipped = "home/games/skirmish/game.json";
    const char *local = "skirmish/game.json";
    write_file(shipped, "{}");
    assert_game_is("skirmish", shipped, false);
    write_file(local, "{}");
    write_file("by_name.json", "{'extends': 'skirmish'}");
    write_file("by_path.json", "{'extends': '.\\\\skirmish'}");
    assert_game_is(NULL, shipped, true);
    assert_game_is("skirmish", shipped, true);
    assert_game_is("by_name.json", shipped, true);
    assert_game_is("./skirmish", local, false);
    assert_game_is("skirmish/", local, false);
    assert_game_is("by_path.json", local, false);
}

void add_chosen_code_tests(Suite *suite) {
    add_loop_test(suite, a_library_does_not_load_by_lying_under_a_name_that_its_file_never_gave,
                  CADRE_COUNT(traps));
    add_test(suite, a_mod_that_lists_a_name_gets_its_own_library);
    add_test(suite, only_a_mod_with_plugins_of_its_own_replaces_one_that_it_does_not_list);
    add_test(suite, a_host_never_gets_a_service_from_the_games_folder_unless_the_game_picks_it);
    add_test(suite, a_need_is_not_met_from_a_folder_that_runs_no_code);
    add_test(suite, a_game_file_cannot_give_a_path_where_only_installed_plugins_may_load);
    add_loop_test(suite, the_newest_build_of_a_plugin_wins, CADRE_COUNT(places));
    add_test(suite, a_folder_does_not_hide_a_shipped_game);
}

// Assets that a plugin names in C, by the hash of a path that no game file gives.
#include "fixture.h"

#include <unistd.h>

enum {
    MODEL_COUNT = 100,
    JOB_COUNT = 8 * MODEL_COUNT
};

static cadre_asset asset_of(const char *path) {
    return (cadre_asset){cadre_name_of(path).hash};
}

static const cadre_model *model_of(const cadre_game *game, const char *path) {
    const cadre_assets *assets = cadre_game_assets(game);
    return assets->model(assets->self, asset_of(path));
}

START_TEST(a_file_is_found_by_the_hash_of_its_path) {
    write_game("");
    write_model("loot/rare/dagger.gltf", "{'mesh': 0}, {'mesh': 1}", "0, 1");
    write_model("mod/loot/rare/dagger.gltf", "{'mesh': 0}", "0");
    write_model("mod/loot/axe.gltf", "{'mesh': 0}", "0");
    write_file("mod/sounds/clang.wav", "clang");
    write_file("mod/game.json", "{'extends': '..'}");
    cadre_game *game = open_game((cadre_game_options){.game = "mod"});
    ck_assert_uint_eq(model_of(game, "loot/rare/dagger.gltf")->node_count, 2); // The base game's.
    const cadre_assets *assets = cadre_game_assets(game);
    ck_assert(!assets->is_loaded(assets->self, asset_of("loot/axe.gltf")));
    ck_assert_uint_eq(model_of(game, "loot/axe.gltf")->node_count, 1);
    ck_assert(assets->is_loaded(assets->self, asset_of("loot/axe.gltf")));
    ck_assert_str_eq(assets->path(assets->self, asset_of("sounds/clang.wav")),
                     "mod/sounds/clang.wav");
    // Saves and dumps can now give its name.
    const cadre_host *host = cadre_game_host(game);
    ck_assert_str_eq(host->spell(host, cadre_name_of("loot/axe.gltf")), "loot/axe.gltf");
    ck_assert_str_eq(warnings, "");
    cadre_game_close(game);
}

START_TEST(a_nodes_mesh_is_found_by_an_interned_name) {
    write_model("kit.gltf", "{'mesh': 0}, {'name': 'Axe', 'mesh': 1}", "0, 1");
    cadre_game *game = game_with("");
    cadre_game_host(game)->intern(cadre_game_host(game), "kit.gltf#Axe");
    ck_assert_str_eq(model_of(game, "kit.gltf#Axe")->nodes[0].name, "Axe");
    cadre_game_close(game);
}

static const struct {
    const char *path;
    bool is_interned;
    const char *words;
} failures[] = {
    {"daggre.gltf", true, "no such file; did you mean \"dagger.gltf\""},
    {"broken.gltf", false, "broken.gltf"},
    {"../outside.gltf", true, "it lies outside the game"},
};

START_TEST(one_that_cannot_be_loaded_is_reported_once) {
    write_model("outside.gltf", "{'mesh': 0}", "0");
    write_model("game/dagger.gltf", "{'mesh': 0}", "0");
    write_file("game/broken.gltf", "{");
    write_file("game/game.json", "{}");
    cadre_game *game = open_game((cadre_game_options){.game = "game"});
    if (failures[_i].is_interned) {
        cadre_game_host(game)->intern(cadre_game_host(game), failures[_i].path);
    }
    ck_assert_ptr_null(model_of(game, failures[_i].path));
    ck_assert_ptr_null(model_of(game, failures[_i].path));
    ck_assert_msg(strstr(warnings, failures[_i].words), "%s", warnings);
    ck_assert_str_eq(strchr(warnings, '\n'), "\n");
    cadre_game_close(game);
}

START_TEST(a_name_that_is_no_files_is_left_for_a_model_made_in_code) {
    write_model("outside.gltf", "{'mesh': 0}", "0");
    write_file("game/game.json", "{}");
    ck_assert_int_eq(symlink(".", "game/loop"), 0);
    cadre_game *game = open_game((cadre_game_options){.game = "game"});
    cadre_game_host(game)->intern(cadre_game_host(game), "effects.blot");
    ck_assert_ptr_null(model_of(game, "effects.blot"));
    ck_assert_ptr_null(model_of(game, "effects.spark"));
    ck_assert_ptr_null(model_of(game, "../outside.gltf"));
    ck_assert_str_eq(warnings, "");
    cadre_game_close(game);
}

START_TEST(a_new_world_sees_files_that_have_come) {
    cadre_game *game = game_with("");
    ck_assert_ptr_null(model_of(game, "late.gltf"));
    write_model("late.gltf", "{'mesh': 0}", "0");
    assert_ok(cadre_game_make_world(game, &error));
    ck_assert_ptr_nonnull(model_of(game, "late.gltf"));
    cadre_game_close(game);
}

typedef struct race {
    const cadre_game *game;
    const cadre_model *models[JOB_COUNT];
} race;

static cadre_path numbered(uint32_t index) {
    return cadre_path_format("%u.gltf", index);
}

static void ask(void *data, uint32_t index, uint32_t worker) {
    (void)worker;
    race *self = data;
    self->models[index] = model_of(self->game, numbered(index % MODEL_COUNT).text);
}

START_TEST(threads_that_ask_at_once_share_one_model) {
    write_game("");
    for (uint32_t i = 0; i < MODEL_COUNT; i++) {
        write_model(numbered(i).text, cadre_path_format("{'name': '%u.gltf'}", i).text, "0");
    }
    cadre_game *game = open_game((cadre_game_options){.registry.threads = 4});
    race self = {.game = game};
    cadre_game_host(game)->run_jobs(cadre_game_host(game), ask, &self, JOB_COUNT);
    for (uint32_t i = 0; i < JOB_COUNT; i++) {
        ck_assert_ptr_eq(self.models[i], self.models[i % MODEL_COUNT]);
        cadre_path name = numbered(i % MODEL_COUNT);
        ck_assert_str_eq(self.models[i]->nodes[0].name, name.text);
    }
    cadre_game_close(game);
}

void add_unnamed_asset_tests(Suite *suite) {
    add_test(suite, a_file_is_found_by_the_hash_of_its_path);
    add_test(suite, a_nodes_mesh_is_found_by_an_interned_name);
    add_loop_test(suite, one_that_cannot_be_loaded_is_reported_once, CADRE_COUNT(failures));
    add_test(suite, a_name_that_is_no_files_is_left_for_a_model_made_in_code);
    add_test(suite, a_new_world_sees_files_that_have_come);
    add_test(suite, threads_that_ask_at_once_share_one_model);
}

// The files that a game names, and the clips and joints in them.
#include "fixture.h"

#include <unistd.h>

static const char arm[] = "{'name': 'Arm', 'mesh': 0, 'children': [1]}, {'name': 'Wrist'}";

static const cadre_game_asset *asset_named(const cadre_game *game, const char *name) {
    const cadre_game_asset *asset;
    for (uint32_t i = 0; (asset = cadre_game_asset_at(game, i)); i++) {
        if (strcmp(asset->name, name) == 0) {
            return asset;
        }
    }
    ck_abort_msg("no asset is named %s", name);
    return NULL;
}

START_TEST(an_assets_name_does_not_depend_on_how_paths_are_spelled) {
    write_model("my game/models/arm.gltf", arm, "0");
    char text[4096];
    snprintf(text, sizeof text,
             "{'plugins': ['basics'], 'entities': ["
             "{'type': 'prop', 'name': 'a', 'model': '.\\\\models\\\\arm.gltf'},"
             "{'type': 'prop', 'name': 'b', 'model': 'x/../models//arm.gltf'},"
             "{'type': 'prop', 'name': 'c', 'model': '%s'}]}",
             scratch_path("my game/models/arm.gltf").text);
    write_file("my game/game.json", text);
    ck_assert_int_eq(symlink("my game", "link"), 0);
    test_path absolute = scratch_path("my game");
    for (const char *const *path =
             CADRE_NAMES("my game", "./my game/models/../game.json", "link/", absolute.text);
         *path; path++) {
        cadre_game *game = open_game((cadre_game_options){.game = *path});
        assert_field(game, "a", "model", "'models/arm.gltf'");
        assert_field(game, "b", "model", "'models/arm.gltf'");
        assert_field(game, "c", "model", "'models/arm.gltf'");
        const cadre_assets *assets = cadre_game_assets(game);
        ck_assert_uint_eq(assets->model(assets->self, *batch_of(game, "a").models)->node_count, 2);
        cadre_game_close(game);
    }
}

START_TEST(a_mod_and_its_base_each_keep_their_own_file_of_the_same_name) {
    write_game("'entities': [{'type': 'prop', 'name': 'base', 'model': 'thing.gltf'}]");
    write_model("thing.gltf", arm, "0");
    write_model("mod/thing.gltf", "{'mesh': 1}", "0");
    write_file("mod/game.json", "{'extends': '../game.json', 'entities': ["
                                "{'type': 'prop', 'name': 'mod', 'model': 'thing.gltf'},"
                                "{'type': 'specimen', 'name': 'lent', 'sound': 'bell.wav'}]}");
    cadre_game *game = open_game((cadre_game_options){.game = "mod"});
    const cadre_assets *assets = cadre_game_assets(game);
    assert_field(game, "base", "model", "'thing.gltf'");
    assert_field(game, "lent", "sound", "'bell.wav'");
    ck_assert_uint_eq(assets->model(assets->self, *batch_of(game, "base").models)->node_count, 2);
    cadre_asset own = *batch_of(game, "mod").models;
    ck_assert_uint_eq(assets->model(assets->self, own)->node_count, 1);
    // A save holds the name, and loads it again.
    const cadre_host *host = cadre_registry_host(cadre_game_registry(game));
    cadre_asset again;
    assert_ok(
        assets->load(assets->self, host->spell(host, (cadre_name){own.hash}), &again, &error));
    ck_assert_uint_eq(again.hash, own.hash);
    cadre_game_close(game);
}

START_TEST(an_initial_asset_is_loaded_and_its_content_is_hashed) {
    cadre_game *before = game_with("");
    write_file("bell.wav", "dong");
    cadre_game *after = open_game((cadre_game_options){0});
    const cadre_assets *assets = cadre_game_assets(after);
    ck_assert_str_eq(assets->path(assets->self, (cadre_asset){cadre_name_of("bell.wav").hash}),
                     "bell.wav");
    ck_assert_uint_ne(asset_named(before, "bell.wav")->content_hash,
                      asset_named(after, "bell.wav")->content_hash);
    ck_assert_str_eq(warnings, "");
    cadre_game_close(before);
    cadre_game_close(after);
}

START_TEST(a_missing_initial_asset_is_an_error_only_where_it_is_used) {
    write_game("'entities': [{'type': 'bell', 'name': 'a'}]");
    ck_assert_int_eq(unlink("bell.wav"), 0);
    assert_game_refused((cadre_game_options){0}, "entities[0].sound: bell.wav: no such file");
    cadre_game_close(open_game((cadre_game_options){.sets = CADRE_NAMES("a.sound=null")}));
    ck_assert_ptr_nonnull(strstr(warnings, "the initial sound of bell: bell.wav: no such file"));
}

START_TEST(an_edited_model_is_read_again_when_its_reader_is_reopened) {
    write_model("arm.gltf", arm, "0");
    write_game("'entities': [{'type': 'prop', 'model': 'arm.gltf'}]");
    cadre_game *game = open_game((cadre_game_options){.empty = true});
    write_model("arm.gltf", "{'mesh': 0}", "0");
    cadre_registry_close(cadre_registry_named(cadre_game_registry(game), "gltf"));
    assert_ok(cadre_game_make_world(game, &error));
    const cadre_assets *assets = cadre_game_assets(game);
    ck_assert_uint_eq(assets->model(assets->self, asset_named(game, "arm.gltf")->asset)->node_count,
                      1);
    cadre_game_close(game);
}

START_TEST(a_file_that_is_no_model_stays_an_asset) {
    cadre_game *game = game_with("");
    cadre_asset asset;
    assert_refused(cadre_game_load_model(game, "bell.wav", &asset, &error), "bell.wav");
    const cadre_assets *assets = cadre_game_assets(game);
    assert_ok(assets->load(assets->self, "bell.wav", &asset, &error));
    cadre_game_close(game);
}

START_TEST(clips_and_joints_are_found_in_the_right_model) {
    write_model("arm.gltf", arm, "0");
    cadre_game *game = game_with(
        "'prefabs': {'waving': {'type': 'prop', 'clip': 'wave'}}, 'entities': ["
        "{'type': 'prop', 'attach_to': 'a', 'attach_joint': 'Wrist'},"
        "{'type': 'waving', 'name': 'a', 'model': 'arm.gltf'},"
        "{'type': 'prop', 'name': 'b', 'model': 'arm.gltf', 'clip': 0},"
        "{'type': 'specimen', 'model': 'arm.gltf'}, {'type': 'specimen', 'model': 'arm.gltf'}]");
    assert_field(game, "b", "clip", "'0'");
    const char *warning = strstr(warnings, "the initial hand of specimen: arm.gltf has no joint");
    ck_assert_ptr_nonnull(warning);
    ck_assert_str_eq(strchr(warning, '\n'), "\n");
    cadre_game_close(game);
}

static const refusal refusals[] = {
    {"'model': 'absent.glb'", "game.json: entities[1].model: absent.glb: no such file"},
    {"'model': 'Models/ARM.gltf'", "letter case matters here: did you mean 'models/arm.gltf'"},
    {"'model': 'models/arm.glft'", "no such file; did you mean 'models/arm.gltf'"},
    {"'model': 'models\\tank.glb'", "a backslash is written"},
    {"'model': 'C:\\\\game\\\\tank.glb'", "instead of a drive letter"},
    {"'model': 'models'", "models: this is a folder"},
    {"'model': 'bell.wav'", "entities[1].model: bell.wav: "},
    {"'model': 'models/arm.gltf#Wirst'", "it has no node 'Wirst'; did you mean 'Wrist'"},
    {"'model': 'models/arm.gltf', 'clip': 'Wave'",
     "entities[1].clip: models/arm.gltf has no clip 'Wave'; did you mean 'wave'"},
    {"'model': 'models/arm.gltf', 'clip': 1", "has no clip '1' among its 1"},
    {"'attach_to': 'a', 'attach_joint': 'wrist'",
     "entities[1].attach_joint: models/arm.gltf has no joint 'wrist'; did you mean 'Wrist'"},
};

START_TEST(a_wrong_file_clip_or_joint_is_refused) {
    char keys[512];
    snprintf(keys, sizeof keys,
             "'entities': [{'type': 'prop', 'name': 'a', 'model': 'models/arm.gltf'},"
             " {'type': 'prop', %s}]",
             refusals[_i].keys);
    write_game(keys);
    write_model("models/arm.gltf", arm, "0");
    assert_game_refused((cadre_game_options){0}, refusals[_i].words);
}

START_TEST(the_models_that_may_be_drawn_are_listed_once_each) {
    write_model("yard.gltf", "{'mesh': 0}", "0");
    write_model("kit.gltf", arm, "0");
    write_model("arm.gltf", arm, "0");
    cadre_game *game = game_with("'level': 'yard.gltf', 'prefabs': {"
                                 "'a': {'type': 'marker', 'model': 'kit.gltf#Arm'},"
                                 "'b': {'type': 'specimen', 'sound': 'arm.gltf'},"
                                 "'c': {'type': 'marker', 'model': 'arm.gltf'}}");
    const cadre_assets *assets = cadre_game_assets(game);
    ck_assert_uint_eq(assets->loaded_model(assets->self, 0).hash,
                      cadre_name_of("kit.gltf#Arm").hash);
    ck_assert_uint_eq(assets->loaded_model(assets->self, 1).hash, cadre_name_of("arm.gltf").hash);
    ck_assert_uint_eq(assets->loaded_model(assets->self, 2).hash, 0);
    cadre_game_close(game);
}

START_TEST(a_game_without_a_view_decodes_no_pixels) {
    write_game("'entities': [{'type': 'marker', 'model': 'sign.gltf'}]");
    // Its picture is 5 pixels wide.
    write_file("sign.gltf",
               "{'asset': {'version': '2.0'}, 'textures': [{'source': 0}],"
               " 'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}],"
               " 'images': [{'uri': 'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAUAAAAB"
               "CAAAAAAzlTsvAAAAC0lEQVR4nGNgAAEAAAYAAf6MZ8gAAAAASUVORK5CYII='}]}");
    uint64_t hashes[2];
    for (int whole = 0; whole < 2; whole++) {
        cadre_game *game = open_game((cadre_game_options){.whole_models = whole});
        const cadre_assets *assets = cadre_game_assets(game);
        const cadre_model *sign =
            assets->model(assets->self, asset_named(game, "sign.gltf")->asset);
        ck_assert_int_eq(sign->textures[0]->width == 5, whole);
        hashes[whole] = sign->content_hash;
        cadre_game_close(game);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
}

void add_asset_tests(Suite *suite) {
    add_test(suite, the_models_that_may_be_drawn_are_listed_once_each);
    add_test(suite, a_game_without_a_view_decodes_no_pixels);
    add_test(suite, an_assets_name_does_not_depend_on_how_paths_are_spelled);
    add_test(suite, a_mod_and_its_base_each_keep_their_own_file_of_the_same_name);
    add_test(suite, an_initial_asset_is_loaded_and_its_content_is_hashed);
    add_test(suite, a_missing_initial_asset_is_an_error_only_where_it_is_used);
    add_test(suite, an_edited_model_is_read_again_when_its_reader_is_reopened);
    add_test(suite, a_file_that_is_no_model_stays_an_asset);
    add_test(suite, clips_and_joints_are_found_in_the_right_model);
    add_loop_test(suite, a_wrong_file_clip_or_joint_is_refused, CADRE_COUNT(refusals));
}

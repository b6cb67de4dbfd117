// A very small Skirmish, in which what a parser has accepted is put to use.
#include "fuzz.h"

#include <cadre/navigation.h>
#include <cadre/stage.h>
#include <cadre/view.h>

#include <glob.h>

/// Entities. In a heap each meets all the others, which is slow enough to be taken for a hang.
#define MOST_PLAYED 200

static void copy_files(const char *pattern) {
    glob_t found;
    fuzz_expect(glob(fuzz_source_path(pattern).text, 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        cadre_bytes content = fuzz_read(found.gl_pathv[i]);
        fuzz_write(basename(found.gl_pathv[i]), cadre_reader_of(&content));
        cadre_bytes_free(&content);
    }
    globfree(&found);
}

cadre_game *fuzz_open_game(const char *relative, bool view, cadre_error *failure) {
    fuzz_path file = fuzz_scratch_path(relative);
    fuzz_path home = fuzz_scratch_path("");
    cadre_game_options options = {.game = file.text,
                                  .players = 1,
                                  .view = view,
                                  .home = home.text,
                                  .registry = fuzz_registry_options()};
    cadre_game *game = cadre_game_open(&options, failure);
    if (game && view) {
        cadre_renderer renderer;
        cadre_view viewer;
        fuzz_must(cadre_game_load_plugin(game, "render_null", &error));
        cadre_registry_find(cadre_game_registry(game), CADRE_RENDERER, &renderer, sizeof renderer);
        cadre_registry_find(cadre_game_registry(game), CADRE_VIEW, &viewer, sizeof viewer);
        fuzz_must(renderer.start(
            renderer.self, &(cadre_render_target){.size = sizeof(cadre_render_target)}, &error));
        viewer.use_renderer(viewer.self, &renderer);
    }
    return game;
}

void fuzz_furnish_yard(void) {
    copy_files("tests/fuzz/yard/*");
    copy_files("examples/skirmish/models/*.glb");
    cadre_game *game;
    cadre_navigation navigation;
    fuzz_must(game = fuzz_open_game("empty.json", false, &error));
    cadre_registry_find(cadre_game_registry(game), CADRE_NAVIGATION, &navigation,
                        sizeof navigation);
    cadre_asset level = cadre_world_header_of(cadre_game_world(game))->level;
    fuzz_must(navigation.bake(navigation.self, level, NULL, NULL, &error));
    cadre_game_close(game);
}

void fuzz_input_for(uint64_t tick, cadre_input inputs[CADRE_MAX_PLAYERS]) {
    memset(inputs, 0, CADRE_MAX_PLAYERS * sizeof *inputs);
    inputs[0].present = true;
    inputs[0].values[tick % 16] = INT16_MAX;
    for (uint32_t slot = 0; slot < 16; slot++) {
        inputs[0].presses[slot] = (uint8_t)((tick + 16 - slot) / 16);
    }
}

static bool show(cadre_game *game, uint32_t sync, cadre_error *error) {
    cadre_view view;
    if (!cadre_registry_find(cadre_game_registry(game), CADRE_VIEW, &view, sizeof view)) {
        return true;
    }
    const cadre_game_view_desc *first = &(cadre_game_view_desc){.size = sizeof *first};
    cadre_frame_request request = {.size = sizeof request,
                                   .width = 320,
                                   .height = 200,
                                   .options = CADRE_VIEW_DIAGNOSTICS,
                                   .blend = 0.5f,
                                   .dt = 0.03f,
                                   .view_count = 1,
                                   .views = &first};
    return cadre_world_sync(cadre_game_world(game), sync, error) &&
           view.compose(view.self, &request, error);
}

bool fuzz_play(cadre_game *game, uint32_t ticks, cadre_error *error) {
    cadre_world *world = cadre_game_world(game);
    bool played = show(game, CADRE_SYNC_JUMP, error);
    for (uint32_t i = 0; played && i < ticks && cadre_world_entity_count(world) <= MOST_PLAYED;
         i++) {
        cadre_input inputs[CADRE_MAX_PLAYERS];
        fuzz_input_for(cadre_world_header_of(world)->tick, inputs);
        played = cadre_world_update(world, inputs, error) && show(game, CADRE_SYNC_STEP, error);
    }
    return played;
}

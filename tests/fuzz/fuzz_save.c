// Saves. One that is refused must leave the world as it was, and one that is loaded must play.
#include "fuzz.h"

#include <game/comparison.h>
#include <game/save.h>

static cadre_game *game;
static cadre_image *start;
static cadre_snapshot snapshot;

static fuzz_path add_seed(void) {
    fuzz_path path = fuzz_scratch_path("seed.save");
    fuzz_must(cadre_save_write(game, path.text, &error));
    fuzz_add_seed_records(path.text);
    return path;
}

void fuzz_start(void) {
    fuzz_furnish_yard();
    // Its tables are others, so it is small, and has to be migrated.
    fuzz_must(game = fuzz_open_game("props.json", false, &error));
    fuzz_add_seed_file(add_seed().text);
    cadre_game_close(game);
    fuzz_must(game = fuzz_open_game("skirmish.json", true, &error));
    fuzz_must(start = cadre_image_capture(game, &error));
    fuzz_must(cadre_world_snapshot(cadre_game_world(game), &snapshot, &error));
    for (uint32_t i = 0; i < 4; i++) {
        fuzz_must(fuzz_play(game, 25, &error));
        add_seed();
    }
}

void fuzz_try(cadre_reader input) {
    fuzz_path path = fuzz_write_records("input.save", "CADRESAV", input);
    cadre_error failure = {{0}};
    cadre_image *image = cadre_save_read(path.text, &failure);
    if (!image) {
        fuzz_expect_named(&failure, path.text);
        return;
    }
    cadre_comparison comparison;
    cadre_image_compare(start, image, CADRE_COMPARE_ALL_FIELDS, &comparison, &failure);
    cadre_image_free(image);
    cadre_world *world = cadre_game_world(game);
    fuzz_must(cadre_world_restore(world, &snapshot, &error));
    if (cadre_save_load(game, path.text, &(cadre_report){0}, &failure)) {
        fuzz_play(game, 2, &failure);
    } else {
        fuzz_expect_named(&failure, path.text);
        fuzz_expect(cadre_world_hash(world) == cadre_image_hash(start));
    }
}

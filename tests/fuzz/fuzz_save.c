// Saves. An input is a file, or else the image inside one, which is compressed here; either gets a
// right checksum. A refused save must leave the world as it was, and a loaded one must play.
#include "fuzz.h"

#include <game/comparison.h>
#include <game/save.h>

#include <xxhash.h>

#define HEAD "CADRESAV\1"
#define HEAD_SIZE (sizeof HEAD - 1)
#define CHECKSUM_SIZE sizeof(uint64_t)

static cadre_game *game;
static cadre_image *start;
static cadre_snapshot snapshot;

static void add_seed(const cadre_game *of, bool whole) {
    fuzz_path path = fuzz_scratch_path("seed.save");
    fuzz_must(cadre_save_write(of, path.text, &error));
    cadre_bytes file = fuzz_read(path.text), image = {0};
    file.size -= CHECKSUM_SIZE;
    fuzz_put_expanded(&image, (cadre_reader){file.data + HEAD_SIZE, file.size - HEAD_SIZE, false});
    fuzz_add_seed(cadre_reader_of(whole ? &file : &image));
    cadre_bytes_free(&file);
    cadre_bytes_free(&image);
}

void fuzz_start(void) {
    fuzz_furnish_yard();
    // Its tables are others, so it is small, and has to be migrated.
    fuzz_must(game = fuzz_open_game("props.json", false, &error));
    add_seed(game, false);
    add_seed(game, true);
    cadre_game_close(game);
    fuzz_must(game = fuzz_open_game("skirmish.json", true, &error));
    fuzz_must(start = cadre_image_capture(game, &error));
    fuzz_must(cadre_world_snapshot(cadre_game_world(game), &snapshot, &error));
    for (uint32_t i = 0; i < 4; i++) {
        fuzz_must(fuzz_play(game, 25, &error));
        add_seed(game, false);
    }
}

static fuzz_path write_save(cadre_reader input) {
    cadre_bytes file = {0};
    if (input.size >= HEAD_SIZE && memcmp(input.data, HEAD, HEAD_SIZE - 1) == 0) {
        cadre_put(&file, input.data, input.size);
    } else {
        cadre_put(&file, HEAD, HEAD_SIZE);
        fuzz_put_compressed(&file, input);
    }
    cadre_put_u64(&file, XXH3_64bits(file.data, file.size));
    fuzz_path path = fuzz_write("input.save", cadre_reader_of(&file));
    cadre_bytes_free(&file);
    return path;
}

void fuzz_try(cadre_reader input) {
    fuzz_path path = write_save(input);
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

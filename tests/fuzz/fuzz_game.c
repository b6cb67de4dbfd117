// Game files, from their encoding to the first ticks of the world that they describe.
#include "fuzz.h"
#include <os/paths.h>

#include "files/text_file.h"
#include "text/json_text.h"

static void add_seed_text(const char *text) {
    fuzz_add_seed((cadre_reader){(const uint8_t *)text, strlen(text), false});
}

void fuzz_start(void) {
    fuzz_furnish_yard();
    for (const char *const *name =
             CADRE_NAMES("empty.json", "props.json", "mod.json", "unclothed.json");
         *name; name++) {
        cadre_game *game;
        fuzz_must(game = fuzz_open_game(*name, false, &error));
        cadre_game_close(game);
        fuzz_add_seed_file(fuzz_scratch_path(*name).text);
    }
    fuzz_add_seed_file(fuzz_source_path("examples/fireworks/game.json").text);
    add_seed_text("\xef\xbb\xbf/* a */ {\"seed\": \"18446744073709551615\",\r\n // b\r\n}");
    fuzz_add_seed((cadre_reader){(const uint8_t *)u"\ufeff{\"tick_rate\": 30,}", 38, false});
    fuzz_add_seed((cadre_reader){(const uint8_t *)U"{\"seed\": 2}", 44, false});
}

/// A game file is trusted to name any library, and the fuzzer is not.
static bool stays_in_its_folder(json_t *value) {
    const char *text = json_string_value(value);
    if (text && cadre_path_may_leave(text)) {
        cadre_path_normalise(text);
        return false;
    }
    bool stays = true;
    size_t index;
    json_t *item;
    json_array_foreach (value, index, item) {
        stays &= stays_in_its_folder(item);
    }
    json_object_foreach (value, text, item) {
        stays &= stays_in_its_folder(item);
    }
    return stays;
}

void fuzz_try(cadre_reader input) {
    fuzz_path path = fuzz_write("input.json", input);
    cadre_error error = {{0}};
    char *text = cadre_text_file_read(path.text, &error);
    json_t *root = text ? cadre_json_parse(text, path.text, 1, &error) : NULL;
    bool left_out = root && !stays_in_its_folder(root);
    cadre_game *game = root && !left_out ? fuzz_open_game("input.json", false, &error) : NULL;
    if (game) {
        fuzz_play(game, 2, &error);
    } else {
        fuzz_expect(left_out || error.message[0]);
    }
    cadre_game_close(game);
    json_decref(root);
    free(text);
}

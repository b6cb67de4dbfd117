// See history.h.
#include "history.h"

#include <cadre/stage.h>
#include <game/comparison.h>

#include <inttypes.h>

history history_record(bench *self, uint64_t until, history_step *step) {
    history made = {.first = cadre_world_header_of(self->world)->tick + 1, .last_tick = until};
    for (uint64_t tick = made.first; tick <= until; tick++) {
        step(self);
        made.hashes[tick - made.first] = cadre_world_hash(self->world);
    }
    cadre_error error;
    made.last = cadre_image_capture(self->game, &error);
    conform_require(made.last, &error);
    return made;
}

void history_expect_same(const history *a, const history *b, const char *runs) {
    for (uint64_t tick = a->first > b->first ? a->first : b->first; tick <= a->last_tick; tick++) {
        if (a->hashes[tick - a->first] == b->hashes[tick - b->first]) {
            continue;
        }
        cadre_comparison found;
        cadre_error error;
        conform_require(
            cadre_image_compare(a->last, b->last, CADRE_COMPARE_ALL_FIELDS, &found, &error),
            &error);
        if (!found.count) {
            conform_fail("%s differ at tick %" PRIu64, runs, tick);
        }
        conform_fail("%s differ from tick %" PRIu64 "; at tick %" PRIu64 ", %s", runs, tick,
                     a->last_tick, cadre_difference_describe(&found.items[0]).text);
    }
}

void history_carry_over(const bench *from, bench *to) {
    cadre_error error;
    cadre_bytes bytes = {0};
    conform_doing("saving and loading the world");
    cadre_image *saved = cadre_image_capture(from->game, &error);
    conform_require(saved && cadre_image_compress(saved, NULL, &bytes, &error), &error);
    cadre_image *loaded =
        cadre_image_decompress(cadre_reader_of(&bytes), NULL, CADRE_MAX_IMAGE_SIZE, &error);
    conform_require(loaded && cadre_image_restore(loaded, to->game, NULL, &error) &&
                        bench_show(to, CADRE_SYNC_JUMP, NULL, &error),
                    &error);
    cadre_image_free(saved);
    cadre_image_free(loaded);
    cadre_bytes_free(&bytes);
}

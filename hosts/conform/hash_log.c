// See hash_log.h.
#include "hash_log.h"

#include <game/comparison.h>

#include <inttypes.h>

hash_log hash_log_record(fixture *self, uint64_t until, hash_log_step *step) {
    hash_log made = {.first = cadre_world_header_of(self->world)->tick + 1, .last_tick = until};
    for (uint64_t tick = made.first; tick <= until; tick++) {
        step(self);
        made.hashes[tick - made.first] = cadre_world_hash(self->world);
    }
    cadre_error error;
    made.last = cadre_image_capture(self->game, &error);
    conform_require(made.last, &error);
    return made;
}

void hash_log_expect_same(const hash_log *a, const hash_log *b, const char *runs) {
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

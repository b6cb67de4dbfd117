// See desync.h.
#include "desync.h"

#include <game/comparison.h>
#include <game/driver.h>

#include <inttypes.h>

// Without memory for it, the repair goes on without naming the field.
static void copy_snapshot(cadre_snapshot *copy, const cadre_snapshot *snapshot) {
    cadre_error ignored;
    if (!snapshot->size || !cadre_snapshot_copy(copy, snapshot, &ignored)) {
        cadre_snapshot_free(copy);
    }
}

void desync_begin(desync *found, uint64_t tick, const cadre_snapshot *agreed,
                  const cadre_snapshot *disputed) {
    found->request = WANTS_REPAIR;
    found->tick = tick;
    copy_snapshot(&found->agreed, agreed);
    copy_snapshot(&found->disputed, disputed);
}

void desync_free(desync *found) {
    cadre_snapshot_free(&found->agreed);
    cadre_snapshot_free(&found->disputed);
}

static void report(const desync *found, cadre_play *play, const cadre_comparison *comparison) {
    const cadre_host *host = cadre_registry_host(cadre_game_registry(cadre_play_game(play)));
    for (uint32_t i = 0; i < comparison->count; i++) {
        cadre_warn(host, "desync at tick %" PRIu64 ": %s on the server", found->tick,
                   cadre_difference_describe(&comparison->items[i]).text);
    }
    if (comparison->count == 0) {
        cadre_warn(host,
                   "desync at tick %" PRIu64 "; the states that would name the field are gone",
                   found->tick);
    }
    cadre_play_notify(play, 5, "desync at tick %" PRIu64 " repaired", found->tick);
    cadre_play_stress_notice(play);
}

void desync_report_tick(const desync *found, cadre_play *play) {
    report(found, play, &(cadre_comparison){0});
}

/// Null on failure.
static cadre_image *capture_snapshot(cadre_game *game, const cadre_snapshot *copy) {
    cadre_error ignored;
    if (!copy->size || !cadre_world_restore(cadre_game_world(game), copy, &ignored)) {
        return NULL;
    }
    return cadre_image_capture(game, &ignored);
}

static void report_differences(const desync *found, cadre_play *play, const cadre_image *theirs) {
    cadre_error ignored;
    cadre_comparison comparison = {0};
    cadre_image *ours = capture_snapshot(cadre_play_game(play), &found->disputed);
    if (ours) {
        cadre_image_compare(ours, theirs, CADRE_COMPARE_ALL_FIELDS, &comparison, &ignored);
    }
    cadre_image_free(ours);
    report(found, play, &comparison);
}

/// Null without a base.
static cadre_image *apply_delta(const cadre_image *base, cadre_reader delta) {
    cadre_error ignored;
    return base ? cadre_image_decompress(delta, base, LARGEST_IMAGE, &ignored) : NULL;
}

cadre_image *desync_read_repair(const desync *found, cadre_play *play,
                                const state_message *repair) {
    cadre_image *agreed = capture_snapshot(cadre_play_game(play), &found->agreed);
    cadre_image *disputed = apply_delta(agreed, repair->disputed);
    cadre_image *present = apply_delta(disputed, repair->image);
    if (present) {
        report_differences(found, play, disputed);
    }
    cadre_image_free(disputed);
    cadre_image_free(agreed);
    return present;
}

// cadre diff: the first difference between two saves, two replays, or one of each.
#include "divergence.h"

#include <game/replay.h>
#include <game/save.h>

#include <inttypes.h>

/// One of the two is set.
typedef struct operand {
    const char *path;
    cadre_image *save;
    cadre_replay *replay;
} operand;

static bool open_operand(operand *file, cadre_error *error) {
    if (cadre_is_replay(file->path)) {
        file->replay = cadre_replay_open(file->path, error);
    } else {
        file->save = cadre_save_read(file->path, error);
    }
    return file->replay || file->save;
}

static bool compare_images(const cadre_image *a, const cadre_image *b, cadre_divergence *divergence,
                           cadre_error *error) {
    if (!cadre_image_compare(a, b, CADRE_COMPARE_ALL_FIELDS, &divergence->comparison, error)) {
        return false;
    }
    divergence->found = divergence->comparison.count > 0;
    divergence->earliest_tick = divergence->tick = divergence->compared_tick = cadre_image_tick(a);
    if (cadre_image_tick(a) != cadre_image_tick(b)) {
        cadre_fail(&divergence->cause, "the second is of tick %" PRIu64, cadre_image_tick(b));
    }
    return true;
}

/// A save is held against the replay's first step that ends at the same tick.
static bool compare_mixed(const operand files[2], cadre_divergence *divergence,
                          cadre_error *error) {
    uint32_t side = files[1].replay != NULL;
    cadre_replay *replay = files[side].replay;
    const cadre_image *images[2] = {files[0].save, files[1].save};
    uint64_t tick = cadre_image_tick(images[!side]);
    size_t index;
    const cadre_replay_step *step =
        cadre_replay_find_tick(replay, tick, &index) ? cadre_replay_step_at(replay, index) : NULL;
    if (step && step->has_state) {
        images[side] = cadre_replay_state(replay, index, error);
        return images[side] && compare_images(images[0], images[1], divergence, error);
    }
    divergence->found = !step || !step->has_hash || step->hash != cadre_image_hash(images[!side]);
    divergence->earliest_tick = divergence->tick = tick;
    cadre_fail(&divergence->cause, "%s %s", files[side].path,
               step && step->has_hash ? "has another hash, and no state, for that tick"
                                      : "does not have that tick");
    return true;
}

static bool compare(const operand files[2], cadre_divergence *divergence, cadre_error *error) {
    if (files[0].replay && files[1].replay) {
        return cadre_replay_compare(files[0].replay, files[1].replay, divergence, error);
    }
    if (files[0].save && files[1].save) {
        return compare_images(files[0].save, files[1].save, divergence, error);
    }
    return compare_mixed(files, divergence, error);
}

static cli_status diff(const cli_arguments *arguments, cadre_error *error) {
    operand files[2] = {{.path = cli_operand(arguments, 0)}, {.path = cli_operand(arguments, 1)}};
    cadre_divergence divergence = {0};
    bool compared = open_operand(&files[0], error) && open_operand(&files[1], error) &&
                    compare(files, &divergence, error);
    for (uint32_t side = 0; side < 2; side++) {
        cadre_image_free(files[side].save);
        cadre_replay_close(files[side].replay);
    }
    char sides[1024];
    snprintf(sides, sizeof sides, "%s and %s", files[0].path, files[1].path);
    return compared ? cli_print_divergence(&divergence, sides, cli_has(arguments, "--json"), error)
                    : CLI_REFUSED;
}

const cli_command cli_diff_command = {
    .name = "diff",
    .operands = "A B",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Names the first tick, entity and field at which two saves or replays differ.",
    .example = "cadre diff mine.replay theirs.replay",
    .flags = CLI_FLAG_TABLES(CLI_FLAGS({"--json", CLI_SWITCH, .help = "print the result as JSON"})),
    .run = diff,
};

// Replays. Whatever opens is read to its end, and its inputs are played.
#include "fuzz.h"

#include <game/recorder.h>
#include <game/replay.h>

#define MOST_TICKS_PLAYED 4

static cadre_game *game;
static cadre_snapshot snapshot;
static cadre_replay *original;

static void record(const char *path, uint32_t ticks, bool states) {
    cadre_world *world = cadre_game_world(game);
    cadre_recorder *recorder;
    fuzz_must(cadre_world_restore(world, &snapshot, &error));
    fuzz_must(recorder =
                  cadre_recorder_open(path, game, (cadre_recorder_options){states, 1}, &error));
    for (uint32_t tick = 0; tick < ticks; tick++) {
        cadre_input inputs[CADRE_MAX_PLAYERS];
        fuzz_input_for(tick, inputs);
        inputs[2] = (cadre_input){.present = tick % 4 == 1, .command_count = tick % 4 == 1};
        fuzz_must(cadre_recorder_begin_tick(recorder, inputs, &error) &&
                  cadre_world_update(world, inputs, &error) &&
                  cadre_recorder_end_tick(recorder, &error));
        if (tick == 20) {
            cadre_recorder_jump(recorder);
        }
    }
    fuzz_must(cadre_recorder_close(recorder, &error));
    fuzz_add_seed_file(path);
    fuzz_add_seed_records(path);
}

void fuzz_start(void) {
    static fuzz_path path;
    path = fuzz_scratch_path("seed.replay");
    fuzz_furnish_yard();
    for (const char *const *name = CADRE_NAMES("props.json", "unclothed.json"); *name; name++) {
        if (game) {
            cadre_snapshot_free(&snapshot);
            cadre_game_close(game);
        }
        fuzz_must(game = fuzz_open_game(*name, false, &error));
        fuzz_must(cadre_world_snapshot(cadre_game_world(game), &snapshot, &error));
        record(path.text, 30, false);
        record(path.text, 3, true);
    }
    fuzz_must(original = cadre_replay_open(path.text, &error));
}

static void play(const cadre_input *recorded, const cadre_image *keyframe) {
    cadre_input inputs[CADRE_MAX_PLAYERS];
    cadre_error ignored;
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        inputs[player] = recorded[player];
        cadre_image_migrate_input(keyframe, game, &inputs[player], &ignored);
    }
    cadre_world_update(cadre_game_world(game), inputs, &ignored);
}

/// The states are left to the target for saves: here the inputs drive a sound world.
static bool read_steps(cadre_replay *replay, cadre_error *error) {
    const cadre_image *state = NULL;
    const cadre_replay_step *step;
    for (size_t i = 0; (step = cadre_replay_step_at(replay, i)); i++) {
        const cadre_input *inputs = step->is_jump ? NULL : cadre_replay_inputs(replay, i, error);
        if (!step->is_jump && !inputs) {
            return false;
        }
        if (inputs && i <= MOST_TICKS_PLAYED) {
            play(inputs, state);
        }
        if (step->has_state && !(state = cadre_replay_state(replay, i, error))) {
            return false;
        }
    }
    return true;
}

void fuzz_try(cadre_reader input) {
    fuzz_path path = fuzz_write_records("input.replay", "CADREREP", input);
    cadre_error failure = {{0}};
    cadre_replay *replay = cadre_replay_open(path.text, &failure);
    fuzz_must(cadre_world_restore(cadre_game_world(game), &snapshot, &error));
    if (!replay || !read_steps(replay, &failure)) {
        fuzz_expect_named(&failure, path.text);
    }
    if (replay) {
        cadre_path_list texts = {0};
        cadre_replay_find_game(replay, &texts, &failure);
        cadre_replay_list_sets(replay, &texts, &(cadre_report){0}, &failure);
        cadre_path_list_free(&texts);
        cadre_divergence divergence;
        cadre_replay_compare(original, replay, &divergence, &failure);
    }
    cadre_replay_close(replay);
}

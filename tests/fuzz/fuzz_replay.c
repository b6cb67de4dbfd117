// Replays. An input is a file, or else its records without checksums and with their states
// expanded, which are packed here. Whatever opens is read to its end, and its inputs are played.
#include "../../hosts/game/state/replay_records.h"
#include "fuzz.h"

#include <game/recorder.h>
#include <game/replay.h>

#define HEAD "CADREREP\1"
#define HEAD_SIZE (sizeof HEAD - 1)
#define MOST_TICKS_PLAYED 4

typedef void state_converter(cadre_bytes *bytes, cadre_reader state);

static cadre_game *game;
static cadre_snapshot snapshot;
static cadre_replay *original;

static cadre_bytes convert(record_kind kind, cadre_reader content, state_converter *put_state) {
    cadre_bytes converted = {0};
    if (kind == RECORD_JUMP) {
        cadre_put_number(&converted, cadre_take_number(&content, UINT64_MAX));
    }
    bool is_whole_state = kind == RECORD_JUMP || kind == RECORD_KEYFRAME;
    if (is_whole_state) {
        put_state(&converted, content);
    } else {
        cadre_put(&converted, content.data, content.size);
    }
    return converted;
}

static void add_seeds(const char *path) {
    cadre_bytes file = fuzz_read(path), seed = {0};
    cadre_reader records = {file.data + HEAD_SIZE, file.size - HEAD_SIZE, false}, content;
    for (record_kind kind; replay_take_record(&records, &kind, &content);) {
        cadre_bytes expanded = convert(kind, content, fuzz_put_expanded);
        cadre_put_number(&seed, kind);
        cadre_put_number(&seed, expanded.size);
        cadre_put(&seed, expanded.data, expanded.size);
        cadre_bytes_free(&expanded);
    }
    fuzz_add_seed(cadre_reader_of(&file));
    fuzz_add_seed(cadre_reader_of(&seed));
    cadre_bytes_free(&file);
    cadre_bytes_free(&seed);
}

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
    add_seeds(path);
}

void fuzz_start(void) {
    static fuzz_path path;
    path = fuzz_scratch_path("seed.replay");
    fuzz_furnish_yard();
    for (const char *const *name = CADRE_NAMES("props.json", "unclothed.json"); *name; name++) {
        if (game) {
            cadre_snapshot_free(cadre_game_world(game), &snapshot);
            cadre_game_close(game);
        }
        fuzz_must(game = fuzz_open_game(*name, false, &error));
        fuzz_must(cadre_world_snapshot(cadre_game_world(game), &snapshot, &error));
        record(path.text, 30, false);
        record(path.text, 3, true);
    }
    fuzz_must(original = cadre_replay_open(path.text, &error));
}

static fuzz_path write_replay(cadre_reader input) {
    if (input.size >= HEAD_SIZE && memcmp(input.data, HEAD, HEAD_SIZE - 1) == 0) {
        return fuzz_write("input.replay", input);
    }
    cadre_bytes file = {0};
    cadre_put(&file, HEAD, HEAD_SIZE);
    while (input.size) {
        record_kind kind = (record_kind)cadre_take_number(&input, UINT8_MAX);
        uint64_t size = cadre_take_number(&input, UINT64_MAX);
        cadre_reader content = cadre_take_part(&input, size < input.size ? size : input.size);
        cadre_bytes packed = convert(kind, content, fuzz_put_compressed);
        (&file, kind, cadre_reader_of(&packed));
        cadre_bytes_free(&packed);
    }
    fuzz_path path = fuzz_write("input.replay", cadre_reader_of(&file));
    cadre_bytes_free(&file);
    return path;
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
    fuzz_path path = write_replay(input);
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

// Skirmish, with its AI, through saves, rollbacks and replays within one process.
#include "harness.h"

#include "state/inputs.h"
#include <cadre/stage.h>
#include <game/playback.h>
#include <game/recorder.h>

#define TICKS 200

static cadre_game *open_skirmish(bool view) {
    test_path home = build_path("");
    test_path file = source_path("examples/skirmish/game.json");
    cadre_game_options options = {
        .game = file.text, .players = 1, .view = view, .home = home.text, .registry.threads = 1};
    cadre_game *game = NULL;
    assert_ok(game = cadre_game_open(&options, &error));
    return game;
}

static uint64_t hash_of(const cadre_game *game) {
    return cadre_world_hash(cadre_game_world(game));
}

static uint64_t tick_of(const cadre_game *game) {
    return cadre_world_header_of(cadre_game_world(game))->tick;
}

static int64_t counter(const cadre_game *game, const char *name) {
    const cadre_counter *found;
    for (uint32_t i = 0; (found = cadre_world_counter(cadre_game_world(game), i)); i++) {
        if (strcmp(found->name, name) == 0) {
            return found->value;
        }
    }
    ck_abort_msg("no counter is named %s", name);
}

/// Player 0 holds one action, or none.
static void step(cadre_game *game, const char *held) {
    cadre_input inputs[CADRE_MAX_PLAYERS] = {{.present = true}};
    const cadre_action *action;
    for (uint32_t slot = 0; (action = cadre_world_action(cadre_game_world(game), slot)); slot++) {
        if (held && strcmp(action->name, held) == 0) {
            inputs[0].values[slot] = CADRE_ACTION_FULL;
            inputs[0].presses[slot] = 1;
        }
    }
    assert_ok(cadre_world_update(cadre_game_world(game), inputs, &error));
}

static void play_straight(uint64_t *hashes, uint32_t ticks) {
    cadre_game *game = open_skirmish(false);
    for (uint32_t tick = 1; tick <= ticks; tick++) {
        step(game, NULL);
        hashes[tick] = hash_of(game);
    }
    cadre_game_close(game);
}

START_TEST(a_save_at_any_tick_and_between_any_two_think_slices_goes_on_the_same) {
    uint64_t hashes[TICKS + 4];
    play_straight(hashes, TICKS + 3);
    cadre_bytes saves[TICKS + 1] = {0};
    cadre_game *game = open_skirmish(false);
    for (uint32_t tick = 1; tick <= TICKS; tick++) {
        step(game, NULL);
        for (uint32_t slice = 0; slice < tick % (CADRE_THINK_SLICES + 1); slice++) {
            assert_ok(cadre_world_think(cadre_game_world(game), &error));
        }
        cadre_image *image = NULL;
        assert_ok((image = cadre_image_capture(game, &error)) &&
                  cadre_image_compress(image, NULL, &saves[tick], &error));
        cadre_image_free(image);
    }
    ck_assert_int_gt(counter(game, "paths"), 10);
    cadre_game_close(game);

    // Backwards, so that nothing that a plugin has kept from the last run can help it.
    game = open_skirmish(false);
    for (uint32_t tick = TICKS; tick > 0; tick--) {
        cadre_image *image = NULL;
        assert_ok((image = cadre_image_decompress(cadre_reader_of(&saves[tick]), NULL,
                                                  CADRE_MAX_IMAGE_SIZE, &error)) &&
                  cadre_image_restore(image, game, NULL, &error));
        for (uint32_t next = tick + 1; next <= (tick % 50 == 1 ? TICKS : tick + 3); next++) {
            step(game, NULL);
            ck_assert_msg(hash_of(game) == hashes[next], "saved at %u, differs at %u", tick, next);
        }
        cadre_image_free(image);
        cadre_bytes_free(&saves[tick]);
    }
    cadre_game_close(game);
}
END_TEST

START_TEST(two_worlds_that_take_turns_each_match_one_that_is_alone) {
    uint64_t hashes[61];
    play_straight(hashes, 60);
    cadre_game *games[2] = {open_skirmish(false), open_skirmish(true)};
    for (uint32_t turn = 0; turn < 90; turn++) {
        cadre_game *game = games[turn % 3 == 0];
        step(game, NULL);
        ck_assert_uint_eq(hash_of(game), hashes[tick_of(game)]);
    }
    cadre_game_close(games[0]);
    cadre_game_close(games[1]);
}
END_TEST

static uint64_t count_entities(const cadre_game *game) {
    return cadre_world_entity_count(cadre_game_world(game));
}

START_TEST(a_spawn_and_its_end_that_are_rolled_back_leave_no_trace) {
    uint64_t hashes[61];
    play_straight(hashes, 60);
    cadre_game *game = open_skirmish(true);
    cadre_world *world = cadre_game_world(game);
    cadre_snapshot confirmed = {0};
    step(game, NULL);
    uint64_t before = count_entities(game);
    assert_ok(cadre_world_snapshot(world, &confirmed, &error));

    // The guess is that he throws a grenade, and it lasts until that has gone off.
    bool spawned = false;
    while (!spawned || count_entities(game) > before) {
        step(game, "grenade");
        assert_ok(cadre_world_sync(world, CADRE_SYNC_STEP, &error));
        spawned |= count_entities(game) > before;
        ck_assert_uint_lt(tick_of(game), TICKS);
    }
    assert_ok(cadre_world_restore(world, &confirmed, &error));
    while (tick_of(game) < 60) {
        step(game, NULL);
        assert_ok(cadre_world_sync(world, CADRE_SYNC_CORRECTION, &error));
        ck_assert_uint_eq(hash_of(game), hashes[tick_of(game)]);
    }
    cadre_snapshot_free(&confirmed);
    cadre_game_close(game);
}
END_TEST

static uint64_t record(const char *path, uint32_t ticks) {
    cadre_game *game = open_skirmish(false);
    cadre_recorder *recorder = NULL;
    assert_ok(recorder = cadre_recorder_open(path, game, (cadre_recorder_options){0}, &error));
    for (uint32_t tick = 0; tick < ticks; tick++) {
        assert_ok(cadre_recorder_begin_tick(recorder, NULL, &error) &&
                  cadre_world_update(cadre_game_world(game), NULL, &error) &&
                  cadre_recorder_end_tick(recorder, &error));
    }
    assert_ok(cadre_recorder_close(recorder, &error));
    uint64_t hash = hash_of(game);
    cadre_game_close(game);
    return hash;
}

START_TEST(a_replay_that_is_restarted_halfway_ends_the_same) {
    test_path path = scratch_path("match.replay");
    uint64_t recorded = record(path.text, 60);
    cadre_playback playback = {.game = open_skirmish(true), .verifies = true};
    cadre_play *play = NULL;
    assert_ok(
        (playback.replay = cadre_replay_open(path.text, &error)) &&
        cadre_playback_open(&playback, NULL, &error) &&
        (play = cadre_play_open(playback.game, &(cadre_play_options){.headless = true}, &error)));
    cadre_playback_start(&playback, play);
    while (tick_of(playback.game) < 30) {
        assert_ok(cadre_play_frame(play, &error));
    }
    cadre_device_event home = {.kind = CADRE_DEVICE_CONTROL, .control = CADRE_KEY_HOME, .value = 1};
    ck_assert(playback.driver.hear(&playback.driver, play, &home));
    assert_ok(cadre_play_run(play, &error));
    ck_assert_uint_eq(playback.updates, 30 + 60);
    ck_assert(!playback.divergence.found);
    ck_assert_uint_eq(hash_of(playback.game), recorded);
    cadre_play_close(play);
    cadre_playback_close(&playback);
    cadre_replay_close(playback.replay);
    cadre_game_close(playback.game);
}
END_TEST

static void change_at_random(cadre_input *input, cadre_random *random) {
    input->present = cadre_random_below(random, 8) != 0;
    for (uint32_t changes = cadre_random_below(random, 4); changes > 0; changes--) {
        input->values[cadre_random_below(random, CADRE_MAX_GAME_ACTIONS)] =
            (int16_t)((int32_t)cadre_random_below(random, 1 << 16) + INT16_MIN);
        input->presses[cadre_random_below(random, CADRE_MAX_GAME_ACTIONS)] =
            (uint8_t)cadre_random_below(random, 256);
    }
    input->command_count = (uint8_t)cadre_random_below(random, CADRE_MAX_INPUT_COMMANDS + 1);
    for (uint32_t i = 0; i < input->command_count; i++) {
        input->commands[i] = (cadre_command){.type = {cadre_random_below(random, UINT32_MAX)}};
        input->commands[i].payload[cadre_random_below(random, CADRE_MAX_COMMAND_SIZE)] = 7;
    }
}

START_TEST(any_series_of_inputs_is_read_back) {
    cadre_random random = {1};
    cadre_input before[CADRE_MAX_PLAYERS] = {0};
    cadre_input inputs[CADRE_MAX_PLAYERS] = {0};
    cadre_input read[CADRE_MAX_PLAYERS] = {0};
    cadre_bytes bytes = {0};
    for (uint32_t tick = 0; tick < 2000; tick++) {
        change_at_random(&inputs[cadre_random_below(&random, CADRE_MAX_PLAYERS)], &random);
        cadre_bytes_clear(&bytes);
        cadre_put_inputs(&bytes, before, inputs);
        cadre_reader reader = cadre_reader_of(&bytes);
        cadre_take_inputs(&reader, read);
        bool same = !reader.failed && reader.size == 0;
        for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
            same &= cadre_input_equal(&inputs[player], &read[player]);
            before[player] = inputs[player];
            inputs[player].command_count = 0;
        }
        ck_assert_msg(same, "tick %u", tick);
    }
    cadre_bytes_free(&bytes);
}
END_TEST

void add_tests(Suite *suite) {
    add_test(suite, a_save_at_any_tick_and_between_any_two_think_slices_goes_on_the_same);
    add_test(suite, two_worlds_that_take_turns_each_match_one_that_is_alone);
    add_test(suite, a_spawn_and_its_end_that_are_rolled_back_leave_no_trace);
    add_test(suite, a_replay_that_is_restarted_halfway_ends_the_same);
    add_test(suite, any_series_of_inputs_is_read_back);
}

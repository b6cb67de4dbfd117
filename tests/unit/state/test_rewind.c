// Rewind, driven by its keys, through a match of Skirmish whose player never does the same twice.
#include "harness.h"

#include <cadre/stage.h>
#include <cadre/tables.h>
#include <game/playback.h>
#include <game/recorder.h>
#include <game/rewind.h>

enum {
    RATE = CADRE_DEFAULT_TICK_RATE,
    FRAMES_PER_TICK = 2,
    MOST_TICKS = 512,
};

typedef struct session {
    cadre_game *game;
    cadre_play *play;
    cadre_rewind *rewind;
    cadre_driver witness, player;
    cadre_random whims;
    uint64_t hashes[MOST_TICKS]; ///< Of each tick, when it was first played.
    uint64_t repeated, changed;  ///< Ticks that were played again, and those that differed.
} session;

static cadre_game *open_skirmish(void) {
    test_path home = build_path("");
    test_path file = source_path("examples/skirmish/game.json");
    cadre_game_options options = {
        .game = file.text, .players = 1, .view = true, .home = home.text, .registry.threads = 1};
    cadre_game *game = NULL;
    assert_ok(game = cadre_game_open(&options, &error));
    return game;
}

static uint64_t tick_of(const session *self) {
    return cadre_world_header_of(cadre_game_world(self->game))->tick;
}

static uint64_t hash_of(const cadre_game *game) {
    return cadre_world_hash(cadre_game_world(game));
}

static bool witness_tick(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                         cadre_error *error) {
    session *self = driver->self;
    bool updated = cadre_driver_update_below(driver, play, inputs, error);
    ck_assert_uint_lt(tick_of(self), MOST_TICKS);
    uint64_t *first = &self->hashes[tick_of(self)];
    self->repeated += *first != 0;
    *first = *first ? *first : hash_of(self->game);
    self->changed += *first != hash_of(self->game);
    return updated;
}

static bool act_on_a_whim(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                          cadre_error *error) {
    session *self = driver->self;
    cadre_input restless[CADRE_MAX_PLAYERS] = {inputs[0]};
    for (uint32_t slot = 0; cadre_world_action(cadre_game_world(self->game), slot); slot++) {
        restless[0].values[slot] = (int16_t)cadre_random_below(&self->whims, 8000);
    }
    return cadre_driver_update_below(driver, play, restless, error);
}

static void open_session_of(session *self, cadre_game *game) {
    *self = (session){
        .game = game,
        .witness = {.self = self, .update = witness_tick},
        .player = {.self = self, .update = act_on_a_whim},
        .whims = {1},
    };
    // A little under 30, so that two frames after a jump never fall a nanosecond short of a tick.
    cadre_play_options options = {
        .headless = true, .players = 1, .frame_rates = {29.999}, .frame_rate_count = 1};
    assert_ok(self->play = cadre_play_open(self->game, &options, &error));
    self->hashes[0] = hash_of(self->game);
    cadre_play_add_driver(self->play, &self->witness);
}

static void open_session(session *self) {
    open_session_of(self, open_skirmish());
}

static void start_rewind(session *self, cadre_rewind_options options) {
    assert_ok(self->rewind = cadre_rewind_start(self->play, options, &error));
    cadre_play_add_driver(self->play, &self->player);
}

static void close_session(session *self) {
    cadre_rewind_close(self->rewind);
    cadre_play_close(self->play);
    cadre_game_close(self->game);
}

static void play_frames(session *self, uint32_t count) {
    for (uint32_t frame = 0; frame < count; frame++) {
        assert_ok(cadre_play_frame(self->play, &error));
    }
}

static void play_ticks(session *self, uint32_t count) {
    play_frames(self, count * FRAMES_PER_TICK);
}

static void begin(session *self, cadre_rewind_options options, uint32_t ticks) {
    open_session(self);
    start_rewind(self, options);
    play_ticks(self, ticks);
}

static bool hear(session *self, cadre_device_event event) {
    cadre_driver *driver = cadre_rewind_driver(self->rewind);
    return driver->hear(driver, self->play, &event);
}

static bool set_key(session *self, uint32_t key, float value) {
    return hear(self,
                (cadre_device_event){.kind = CADRE_DEVICE_CONTROL, .control = key, .value = value});
}

/// All before one frame.
static void tap(session *self, uint32_t key, uint32_t times) {
    for (uint32_t i = 0; i < times; i++) {
        set_key(self, key, 1);
        set_key(self, key, 0);
    }
    play_frames(self, 1);
}

static void tap_forward(session *self, uint32_t times) {
    set_key(self, CADRE_KEY_LEFT_SHIFT, 1);
    tap(self, CADRE_KEY_BACKSPACE, times);
    set_key(self, CADRE_KEY_LEFT_SHIFT, 0);
}

/// As the pause key does.
static void play_on(session *self) {
    cadre_play_clock(self->play)->paused = false;
}

static const char *caption_of(session *self) {
    const char *caption = cadre_rewind_driver(self->rewind)->caption;
    return caption ? caption : "";
}

#define assert_paused_as_played(self, expected)                                                    \
    do {                                                                                           \
        ck_assert_uint_eq(tick_of(self), expected);                                                \
        ck_assert_uint_eq(cadre_play_clock((self)->play)->tick, expected);                         \
        ck_assert(cadre_play_clock((self)->play)->paused);                                         \
        ck_assert_uint_eq(hash_of((self)->game), (self)->hashes[expected]);                        \
    } while (0)

START_TEST(a_tap_is_one_tick_either_way_and_stops_at_both_ends) {
    session self;
    begin(&self, (cadre_rewind_options){0}, 20);
    tap_forward(&self, 1); // There is nothing ahead of live play.
    ck_assert(!cadre_play_clock(self.play)->paused);
    for (uint64_t tick = 20; tick-- > 0;) {
        tap(&self, CADRE_KEY_BACKSPACE, 1);
        assert_paused_as_played(&self, tick);
    }
    tap(&self, CADRE_KEY_BACKSPACE, 5);
    assert_paused_as_played(&self, 0);
    tap_forward(&self, 5);
    play_frames(&self, 9);
    assert_paused_as_played(&self, 5);
    ck_assert_ptr_nonnull(strstr(caption_of(&self), "Rewound 1.0 s"));
    tap_forward(&self, 99);
    assert_paused_as_played(&self, 20);
    close_session(&self);
}
END_TEST

START_TEST(a_held_key_scrubs_ever_faster_through_thirty_seconds_and_no_more) {
    session self;
    begin(&self, (cadre_rewind_options){0}, 33 * RATE + 7);
    const uint64_t newest = tick_of(&self);
    set_key(&self, CADRE_KEY_BACKSPACE, 1);
    play_frames(&self, 7);
    assert_paused_as_played(&self, newest - 1);

    play_frames(&self, 8);
    uint64_t before = tick_of(&self);
    play_ticks(&self, RATE);
    ck_assert_double_eq_tol((double)(before - tick_of(&self)), 2 * RATE, 1.5);
    play_ticks(&self, RATE);
    before = tick_of(&self);
    play_ticks(&self, RATE);
    ck_assert_double_eq_tol((double)(before - tick_of(&self)), 6 * RATE, 1.5);

    hear(&self, (cadre_device_event){.kind = CADRE_DEVICE_FOCUS_LOST});
    play_frames(&self, 1);
    before = tick_of(&self);
    play_frames(&self, 9);
    assert_paused_as_played(&self, before);

    tap(&self, CADRE_KEY_BACKSPACE, MOST_TICKS);
    assert_paused_as_played(&self, newest - 30 * RATE);
    close_session(&self);
}
END_TEST

START_TEST(the_oldest_tick_is_sound_wherever_the_history_has_wrapped) {
    session self;
    begin(&self, (cadre_rewind_options){.seconds = 1}, 3 * RATE);
    for (uint64_t newest = 3 * RATE; newest <= 4 * RATE + 1; newest++) {
        tap(&self, CADRE_KEY_BACKSPACE, 99);
        assert_paused_as_played(&self, newest - RATE);
        tap_forward(&self, 99);
        assert_paused_as_played(&self, newest);
        play_on(&self);
        play_ticks(&self, 1);
    }
    close_session(&self);
}
END_TEST

START_TEST(enter_plays_the_same_ticks_again_as_often_as_it_is_pressed) {
    session self;
    begin(&self, (cadre_rewind_options){0}, 40);
    ck_assert(!set_key(&self, CADRE_KEY_ENTER, 1)); // In live play it is the game's.
    tap(&self, CADRE_KEY_BACKSPACE, 33);
    for (uint64_t round = 1; round <= 2; round++) {
        tap(&self, CADRE_KEY_ENTER, 1);
        ck_assert_ptr_nonnull(strstr(caption_of(&self), "Replaying: 2.2 s to go"));
        play_ticks(&self, 40);
        assert_paused_as_played(&self, 40);
        ck_assert_uint_eq(self.repeated, round * 33);
        ck_assert_ptr_nonnull(strstr(caption_of(&self), "Replayed 2.2 s"));
    }
    ck_assert_uint_eq(self.changed, 0);
    close_session(&self);
}
END_TEST

START_TEST(a_game_that_ends_during_a_replay_is_left_at_a_commit) {
    session self;
    begin(&self, (cadre_rewind_options){0}, 20);
    tap(&self, CADRE_KEY_BACKSPACE, 10);
    tap(&self, CADRE_KEY_ENTER, 1);
    play_ticks(&self, 2);
    assert_ok(cadre_play_finish(self.play, &error));
    ck_assert_uint_eq(hash_of(self.game), self.hashes[tick_of(&self)]);
    close_session(&self);
}
END_TEST

START_TEST(playing_on_replaces_what_was_rewound) {
    session self;
    begin(&self, (cadre_rewind_options){0}, 50);
    tap(&self, CADRE_KEY_BACKSPACE, 40);
    play_on(&self);
    play_ticks(&self, 25);
    ck_assert_uint_eq(self.changed, 25);
    ck_assert_str_eq(caption_of(&self), "");

    uint64_t other_ending = hash_of(self.game);
    tap(&self, CADRE_KEY_BACKSPACE, 30);
    assert_paused_as_played(&self, 5);
    tap_forward(&self, 99);
    ck_assert_uint_eq(tick_of(&self), 35);
    ck_assert_uint_eq(hash_of(self.game), other_ending);
    close_session(&self);
}
END_TEST

START_TEST(a_load_begins_another_history) {
    session self;
    begin(&self, (cadre_rewind_options){0}, 5);
    cadre_world *world = cadre_game_world(self.game);
    cadre_snapshot saved = {0};
    assert_ok(cadre_world_snapshot(world, &saved, &error));
    play_ticks(&self, 20);
    tap(&self, CADRE_KEY_BACKSPACE, 3);
    assert_ok(cadre_world_restore(world, &saved, &error) && cadre_play_jump(self.play, &error));
    cadre_snapshot_free(&saved);
    play_ticks(&self, 4);
    ck_assert_uint_eq(cadre_rewind_reach_of(self.rewind).newest_tick, 9);
    tap(&self, CADRE_KEY_BACKSPACE, 99);
    assert_paused_as_played(&self, 5);
    close_session(&self);
}
END_TEST

/// What a history takes with its first keyframe, and for each later one.
static void measure_history(uint64_t *least, uint64_t *keyframe) {
    session self;
    begin(&self, (cadre_rewind_options){0}, 0);
    *least = cadre_rewind_reach_of(self.rewind).bytes;
    play_ticks(&self, RATE);
    *keyframe = cadre_rewind_reach_of(self.rewind).bytes - *least;
    close_session(&self);
}

// A miner has a megabyte of rock in a table, and digs at one place.

enum {
    CHUNKS = 4096,
    ROCK_BYTES = CHUNKS * 256,
};

typedef struct chunk {
    uint8_t voxels[256];
} chunk;

static const cadre_field chunk_fields[] = {CADRE_ARRAY_FIELD(chunk, voxels)};
static const cadre_table_desc rock = {CADRE_TABLE("rock", chunk, chunk_fields)};

typedef struct miner {
    uint32_t blows;
} miner;

typedef struct mining {
    cadre_tables tables;
} mining;

static void dig(const cadre_tick *tick, const cadre_batch *batch) {
    const cadre_tables *tables = &((const mining *)tick->self)->tables;
    for (uint32_t key = tables->count(tick, &rock); key < CHUNKS; key++) {
        tables->put(tick, &rock, CADRE_NO_OWNER, key);
    }
    uint32_t blows = ++((miner *)batch->states)->blows;
    ((chunk *)tables->put(tick, &rock, CADRE_NO_OWNER, 7))->voxels[blows % 256]++;
}

static const cadre_field miner_fields[] = {CADRE_FIELD(miner, blows)};
static const cadre_entity_vtable miner_type = {CADRE_ENTITY_TYPE(miner, miner_fields),
                                               .update = dig};
static const cadre_plugin mine = {
    CADRE_PLUGIN_HEAD("mine", "1.0.0"), .context_size = sizeof(mining),
    .needs = CADRE_NEEDS(CADRE_NEED(mining, tables, CADRE_TABLES)),
    .entity_types = CADRE_LIST(&miner_type), .tables = CADRE_LIST(&rock)};

static bool add_mine(void *user, cadre_registry *registry, cadre_error *error) {
    (void)user;
    return cadre_registry_add(registry, &mine, error) != NULL;
}

START_TEST(rows_that_did_not_change_are_counted_once) {
    test_path home = build_path("");
    cadre_game_options options = {.game = "mine",
                                  .text = "{\"entities\": [{\"type\": \"miner\"}]}",
                                  .players = 1,
                                  .view = true,
                                  .home = home.text,
                                  .registry.threads = 1,
                                  .before_opening = add_mine};
    cadre_game *game = NULL;
    assert_ok(game = cadre_game_open(&options, &error));
    session self;
    open_session_of(&self, game);
    start_rewind(&self, (cadre_rewind_options){.seconds = 5, .most_bytes = 2 * ROCK_BYTES});
    play_ticks(&self, 12 * RATE); // The keyframe that first held the rock has gone by then.
    ck_assert_uint_gt(cadre_rewind_reach_of(self.rewind).bytes, ROCK_BYTES);
    ck_assert_uint_le(cadre_rewind_reach_of(self.rewind).bytes, 2 * ROCK_BYTES);
    tap(&self, CADRE_KEY_BACKSPACE, 20);
    assert_paused_as_played(&self, 12 * RATE - 20);
    tap(&self, CADRE_KEY_BACKSPACE, 99);
    assert_paused_as_played(&self, 7 * RATE);
    close_session(&self);
}
END_TEST

START_TEST(a_cap_on_the_bytes_shortens_the_history) {
    uint64_t least, keyframe;
    measure_history(&least, &keyframe);
    const uint64_t cap = least + 3 * keyframe;
    session self;
    begin(&self, (cadre_rewind_options){.most_bytes = cap}, 0);
    for (uint32_t tick = 0; tick < 10 * RATE; tick++) {
        play_ticks(&self, 1);
        ck_assert_uint_le(cadre_rewind_reach_of(self.rewind).bytes, cap);
    }
    uint64_t oldest = cadre_rewind_reach_of(self.rewind).oldest_tick;
    ck_assert_uint_ge(oldest, 2 * RATE);
    ck_assert_uint_le(oldest, 9 * RATE);
    tap(&self, CADRE_KEY_BACKSPACE, MOST_TICKS);
    assert_paused_as_played(&self, oldest);
    ck_assert_uint_le(cadre_rewind_reach_of(self.rewind).bytes, cap);
    close_session(&self);
}
END_TEST

START_TEST(a_world_that_is_larger_than_the_cap_plays_on) {
    uint64_t least, keyframe;
    measure_history(&least, &keyframe);
    session self;
    open_session(&self);
    assert_refused(cadre_rewind_start(self.play, (cadre_rewind_options){.most_bytes = 9}, &error),
                   "9 bytes are too few");
    start_rewind(&self, (cadre_rewind_options){.most_bytes = keyframe / 2});
    play_ticks(&self, 20);
    tap(&self, CADRE_KEY_BACKSPACE, 5);
    play_frames(&self, 1);
    ck_assert_uint_eq(tick_of(&self), 21);
    ck_assert_uint_le(cadre_rewind_reach_of(self.rewind).bytes, keyframe / 2);
    close_session(&self);
}
END_TEST

static void verify(const char *path, uint64_t updates, uint64_t hash) {
    cadre_playback playback = {.game = open_skirmish(), .verifies = true};
    cadre_play *play = NULL;
    assert_ok(
        (playback.replay = cadre_replay_open(path, &error)) &&
        cadre_playback_open(&playback, NULL, &error) &&
        (play = cadre_play_open(playback.game, &(cadre_play_options){.headless = true}, &error)));
    cadre_playback_start(&playback, play);
    assert_ok(cadre_play_run(play, &error) && cadre_playback_finish(&playback, &error));
    ck_assert(!playback.divergence.found);
    ck_assert_uint_eq(playback.updates, updates);
    ck_assert_uint_eq(hash_of(playback.game), hash);
    cadre_play_close(play);
    cadre_playback_close(&playback);
    cadre_replay_close(playback.replay);
    cadre_game_close(playback.game);
}

START_TEST(a_recording_holds_what_was_played_and_not_the_scrubbing) {
    test_path path = scratch_path("rewound.replay");
    session self;
    open_session(&self);
    cadre_recorder *recorder = NULL;
    assert_ok(recorder =
                  cadre_recorder_open(path.text, self.game, (cadre_recorder_options){0}, &error));
    cadre_play_add_driver(self.play, cadre_recorder_driver(recorder));
    start_rewind(&self, (cadre_rewind_options){0});

    play_ticks(&self, 30);
    tap(&self, CADRE_KEY_BACKSPACE, 12);
    tap(&self, CADRE_KEY_BACKSPACE, 8);
    tap(&self, CADRE_KEY_ENTER, 1);
    play_ticks(&self, 25);
    tap(&self, CADRE_KEY_BACKSPACE, 5);
    play_on(&self);
    play_ticks(&self, 10);
    tap(&self, CADRE_KEY_BACKSPACE, 2);
    assert_ok(cadre_recorder_close(recorder, &error));
    verify(path.text, 30 + 20 + 10, hash_of(self.game));
    close_session(&self);
}
END_TEST

void add_tests(Suite *suite) {
    add_test(suite, a_tap_is_one_tick_either_way_and_stops_at_both_ends);
    add_test(suite, a_held_key_scrubs_ever_faster_through_thirty_seconds_and_no_more);
    add_test(suite, the_oldest_tick_is_sound_wherever_the_history_has_wrapped);
    add_test(suite, enter_plays_the_same_ticks_again_as_often_as_it_is_pressed);
    add_test(suite, a_game_that_ends_during_a_replay_is_left_at_a_commit);
    add_test(suite, playing_on_replaces_what_was_rewound);
    add_test(suite, a_load_begins_another_history);
    add_test(suite, rows_that_did_not_change_are_counted_once);
    add_test(suite, a_cap_on_the_bytes_shortens_the_history);
    add_test(suite, a_world_that_is_larger_than_the_cap_plays_on);
    add_test(suite, a_recording_holds_what_was_played_and_not_the_scrubbing);
}

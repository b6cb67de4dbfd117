// The frame loop as a program that embeds it, or a driver, sees it.
#include "harness.h"
#include "parts.h"

#include <game/driver.h>
#include <game/world.h>

typedef struct session {
    cadre_game *game;
    cadre_play *play;
} session;

static session open_session(uint64_t ticks, const char *trace) {
    test_path home = build_path("");
    cadre_game_options game_options = {
        .game = "test",
        .text =
            "{\"plugins\": [\"basics\"], \"entities\": ["
            "{\"type\": \"camera\", \"position\": [0, 0, 20]},"
            "{\"type\": \"prop\", \"name\": \"a\", \"velocity\": [1, 0, 0], \"spin\": [0, 3, 0]}]}",
        .players = 1,
        .view = true,
        .home = home.text,
    };
    cadre_play_options options = {.headless = true, .players = 1, .ticks = &ticks, .trace = trace};
    session opened;
    assert_ok(opened.game = cadre_game_open(&game_options, &error));
    assert_ok(opened.play = cadre_play_open(opened.game, &options, &error));
    return opened;
}

static void play_frames(session playing, int count) {
    for (int frame = 0; frame < count; frame++) {
        assert_ok(cadre_play_frame(playing.play, &error));
    }
}

static uint64_t run_to_the_end(session playing) {
    assert_ok(cadre_play_run(playing.play, &error));
    uint64_t hash = cadre_world_hash(cadre_game_world(playing.game));
    cadre_play_close(playing.play);
    cadre_game_close(playing.game);
    return hash;
}

START_TEST(the_list_of_keys_has_the_hosts_own_and_escape) {
    session playing = open_session(1, NULL);
    playing.play->keys.panels = CADRE_PANEL_KEYS;
    play_frames(playing, 1);
    ck_assert_ptr_nonnull(strstr(playing.play->overlay.text, "F1   this list\n"));
    ck_assert_ptr_nonnull(strstr(playing.play->overlay.text, "Escape   free the mouse"));
    run_to_the_end(playing);
}
END_TEST

/// Where "a" was drawn in each frame of a trace.
static uint32_t read_path(const char *trace, double *xs, uint32_t capacity) {
    FILE *file = fopen(trace, "r");
    ck_assert_ptr_nonnull(file);
    uint32_t count = 0;
    for (json_t *line;
         count < capacity && (line = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL));) {
        ck_assert_int_eq(
            json_unpack(line, "{s:[{s:[{s:[F]}]}]}", "views", "drawn", "position", &xs[count++]),
            0);
        json_decref(line);
    }
    fclose(file);
    return count;
}

START_TEST(a_pause_and_slow_motion_change_neither_the_picture_nor_the_hash) {
    test_path trace = scratch_path("trace.jsonl");
    session playing = open_session(10, trace.text);
    cadre_clock *clock = cadre_play_clock(playing.play);
    play_frames(playing, 7);
    clock->paused = true;
    play_frames(playing, 200);
    clock->paused = false;
    clock->scale = 0.1;
    ck_assert_uint_eq(run_to_the_end(playing), run_to_the_end(open_session(10, NULL)));

    double xs[400];
    uint32_t count = read_path(trace.text, xs, CADRE_COUNT(xs));
    ck_assert(count == 7 + 200 + 130 || count == 7 + 200 + 131);
    for (uint32_t frame = 7; frame < count; frame++) {
        ck_assert_double_eq_tol(xs[frame] - xs[frame - 1], frame < 207 ? 0 : 0.1 / 30,
                                frame < 207 ? 1e-30 : 1e-6);
    }
}
END_TEST

static bool note_update(cadre_driver *driver, cadre_play *play, const cadre_input *inputs,
                        cadre_error *error) {
    char *log = driver->self;
    ck_assert(inputs[0].present && !inputs[1].present);
    log[strlen(log)] = driver->keys[0];
    return cadre_driver_update_below(driver, play, inputs, error);
}

START_TEST(an_update_passes_down_the_drivers_to_plain_play) {
    char log[16] = "";
    cadre_driver lower = {.self = log, .keys = "l\n", .update = note_update};
    cadre_driver idle = {0};
    cadre_driver upper = {.self = log, .keys = "u\n", .update = note_update};
    session playing = open_session(3, NULL);
    cadre_play_add_driver(playing.play, &lower);
    cadre_play_add_driver(playing.play, &idle);
    cadre_play_add_driver(playing.play, &upper);
    ck_assert_uint_eq(run_to_the_end(playing), run_to_the_end(open_session(3, NULL)));
    ck_assert_str_eq(log, "ululul");
}
END_TEST

START_TEST(play_goes_on_from_a_restored_tick) {
    session playing = open_session(UINT64_MAX, NULL);
    cadre_world *world = cadre_game_world(playing.game);
    cadre_snapshot snapshot = {0};
    play_frames(playing, 8);
    assert_ok(cadre_world_snapshot(world, &snapshot, &error));
    play_frames(playing, 21);
    assert_ok(cadre_world_restore(world, &snapshot, &error) &&
              cadre_play_jump(playing.play, &error));
    cadre_snapshot_free(&snapshot);
    ck_assert_uint_eq(cadre_play_clock(playing.play)->tick, 4);
    cadre_play_end_after(playing.play, 6);
    ck_assert_uint_eq(run_to_the_end(playing), run_to_the_end(open_session(10, NULL)));
}
END_TEST

START_TEST(play_goes_on_in_a_new_world_with_a_restarted_renderer) {
    session playing = open_session(UINT64_MAX, NULL);
    play_frames(playing, 9);
    assert_ok(cadre_play_use_renderer(playing.play, "null", &error));
    play_frames(playing, 1);
    assert_ok(cadre_game_make_world(playing.game, &error) &&
              cadre_game_populate(playing.game, &error) &&
              cadre_play_reconnect(playing.play, &error));
    cadre_play_end_after(playing.play, 10);
    ck_assert_uint_eq(run_to_the_end(playing), run_to_the_end(open_session(10, NULL)));
}
END_TEST

void add_tests(Suite *suite) {
    add_test(suite, a_pause_and_slow_motion_change_neither_the_picture_nor_the_hash);
    add_test(suite, an_update_passes_down_the_drivers_to_plain_play);
    add_test(suite, play_goes_on_from_a_restored_tick);
    add_test(suite, the_list_of_keys_has_the_hosts_own_and_escape);
    add_test(suite, play_goes_on_in_a_new_world_with_a_restarted_renderer);
}

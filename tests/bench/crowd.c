// The article's comparison, through the whole engine on the null renderer: a 15 Hz tick with
// interpolation and animation LOD, against a tick on every frame with neither.
#include "bench.h"

#include <game/play.h>
#include <kernel/state.h>

enum {
    SOLDIERS = 10000,
    STEPS_PER_SECOND = 3,
    STEPS_PER_ROUND = 4,
    ROUNDS = 5
};

// From the middle of the field, a view that is 90 degrees wide holds a quarter of it.
static const char game_text[] =
    "{\"plugins\": [\"basics\", \"crowd\"], \"tick_rate\": %u, \"entities\": ["
    "{\"type\": \"camera\", \"position\": [0, 3, 0], \"look_at\": [0, 2, -20], \"fov\": 1.025},"
    "{\"type\": \"marcher\", \"model\": \"soldier_detailed.glb\", \"drills\": false,"
    " \"count\": %d, \"scatter\": [300, 0, 300]}]}";

typedef struct side {
    cadre_game *game;
    cadre_play *play;
    cadre_view view;
    uint32_t fps;
    bool failed;
    cadre_error error;
} side;

static bool open_side(side *opened, uint32_t rate, uint32_t view_options, cadre_error *error) {
    char text[sizeof game_text + 32];
    snprintf(text, sizeof text, game_text, rate, SOLDIERS);
    cadre_game_options game = {.game = "the crowd row",
                               .text = text,
                               .folder = SOURCE_FOLDER "/tests/bench",
                               .view = true,
                               .home = BUILD_FOLDER,
                               .registry.threads = 1};
    cadre_play_options play = {.headless = true,
                               .players = 1,
                               .renderer = "null",
                               .frame_rates = {opened->fps},
                               .frame_rate_count = 1,
                               .view_options = view_options};
    opened->game = cadre_game_open(&game, error);
    opened->play = opened->game ? cadre_play_open(opened->game, &play, error) : NULL;
    return opened->play && cadre_registry_find(cadre_game_registry(opened->game), CADRE_VIEW,
                                               &opened->view, sizeof opened->view);
}

static void play_step(side *playing) {
    for (uint32_t i = 0; i < playing->fps / STEPS_PER_SECOND && !playing->failed; i++) {
        playing->failed = !cadre_play_frame(playing->play, &playing->error);
    }
}

static void play_ours(void *data) {
    play_step((side *)data);
}

static void play_peer(void *data) {
    play_step((side *)data + 1);
}

static cadre_vec3 first_soldier(const side *playing) {
    return cadre_locate(cadre_world_editor(cadre_game_world(playing->game)), (cadre_entity){1, 1})
        .position;
}

static bool same_scene(void *data, cadre_error *error) {
    const side *sides = data;
    for (const side *playing = sides; playing < sides + 2; playing++) {
        uint32_t drawn = playing->view.drawn_count(playing->view.self, 0);
        if (playing->failed) {
            return cadre_fail(error, "%s", playing->error.message);
        }
        if (drawn < SOLDIERS * 0.23 || drawn > SOLDIERS * 0.28) {
            return cadre_fail(error, "%u soldiers are in view, and not a quarter", drawn);
        }
    }
    // Either may have run its next update early.
    return cadre_distance(first_soldier(&sides[0]), first_soldier(&sides[1])) < 0.15f ||
           cadre_fail(error, "the two crowds have drifted apart");
}

static bool run_at(uint32_t fps, bench_result *result, cadre_error *error) {
    side sides[] = {{.fps = fps}, {.fps = fps}};
    uint32_t frames = fps / STEPS_PER_SECOND * STEPS_PER_ROUND;
    bench_race race = {
        sides,           .ours = play_ours,        .peer = play_peer, .check = same_scene,
        .units = frames, .steps = STEPS_PER_ROUND, .rounds = ROUNDS};
    bool measured = open_side(&sides[0], CADRE_DEFAULT_TICK_RATE, 0, error) &&
                    open_side(&sides[1], fps,
                              CADRE_VIEW_NO_INTERPOLATION | CADRE_VIEW_NO_ANIMATION_LOD, error) &&
                    bench_run(&race, result, error);
    if (measured) {
        cadre_view_counters counters = {.size = sizeof counters};
        sides[0].view.count(sides[0].view.self, &counters);
        double bones = (double)counters.bones_blended / (frames * ROUNDS);
        snprintf(result->note, sizeof result->note, "%.2f ns for each visible bone and frame",
                 result->cadre * 1e3 / bones);
    }
    for (int i = 0; i < 2; i++) {
        cadre_play_close(sides[i].play);
        cadre_game_close(sides[i].game);
    }
    return measured;
}

static bool run_crowd(bench_result *result, cadre_error *error) {
    return run_at(144, result, error);
}

static bool run_crowd_60(bench_result *result, cadre_error *error) {
    return run_at(60, result, error);
}

BENCH_FAMILY({"crowd", "us/frame", "a 144 Hz tick", 4, 8, run_crowd},
             {"crowd_60", "us/frame", "a 60 Hz tick", 2, 3.5, run_crowd_60})

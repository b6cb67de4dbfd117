// The article's comparison, through the whole engine on the null renderer: a 15 Hz tick with
// interpolation and animation LOD, against a tick on every frame with neither.
#include "played.h"

#include <game/world.h>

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
    " \"count\": %u, \"scatter\": [300, 0, 300]}]}";

typedef struct crowds {
    played_game sides[2];
    uint32_t soldiers;
} crowds;

static bool open_side(played_game *side, uint32_t soldiers, uint32_t fps, bool at_full_rate,
                      cadre_error *error) {
    char text[sizeof game_text + 32];
    snprintf(text, sizeof text, game_text, at_full_rate ? fps : CADRE_DEFAULT_TICK_RATE, soldiers);
    uint32_t plain = CADRE_VIEW_NO_INTERPOLATION | CADRE_VIEW_NO_ANIMATION_LOD;
    return played_open(side, text, fps, at_full_rate ? plain : 0, error);
}

static void play_ours(void *data) {
    played_game *side = &((crowds *)data)->sides[0];
    played_frames(side, side->fps / STEPS_PER_SECOND);
}

static void play_peer(void *data) {
    played_game *side = &((crowds *)data)->sides[1];
    played_frames(side, side->fps / STEPS_PER_SECOND);
}

static cadre_vec3 first_soldier(const played_game *side) {
    return cadre_locate(cadre_world_editor(cadre_game_world(side->game)), (cadre_entity){1, 1})
        .position;
}

static bool same_scene(void *data, cadre_error *error) {
    const crowds *both = data;
    if (!played_soundly(both->sides, 2, error)) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        uint32_t drawn = played_drawn_count(&both->sides[i]);
        if (drawn < both->soldiers * 0.23 || drawn > both->soldiers * 0.29) {
            return cadre_fail(error, "%u soldiers are in view, and not a quarter", drawn);
        }
    }
    // Either may have run its next update early.
    return cadre_distance(first_soldier(&both->sides[0]), first_soldier(&both->sides[1])) < 0.15f ||
           cadre_fail(error, "the two crowds have drifted apart");
}

static bool run_at(uint32_t soldiers, uint32_t fps, bench_result *result, cadre_error *error) {
    crowds both = {.soldiers = soldiers};
    uint32_t frames = fps / STEPS_PER_SECOND * STEPS_PER_ROUND;
    bench_race race = {
        &both,           .ours = play_ours,        .peer = play_peer, .check = same_scene,
        .units = frames, .steps = STEPS_PER_ROUND, .rounds = ROUNDS};
    bool measured = open_side(&both.sides[0], soldiers, fps, false, error) &&
                    open_side(&both.sides[1], soldiers, fps, true, error) &&
                    bench_run(&race, result, error);
    if (measured) {
        double bones = (double)played_counters(&both.sides[0]).bones_blended / (frames * ROUNDS);
        snprintf(result->note, sizeof result->note, "%.2f ns for each visible bone and frame",
                 result->cadre * 1e3 / bones);
    }
    played_close(&both.sides[0]);
    played_close(&both.sides[1]);
    return measured;
}

static bool run_crowd(bench_result *result, cadre_error *error) {
    return run_at(SOLDIERS, 144, result, error);
}

static bool run_crowd_60(bench_result *result, cadre_error *error) {
    return run_at(SOLDIERS, 60, result, error);
}

// The other points of the manual's chart.
static bool run_1k(bench_result *result, cadre_error *error) {
    return run_at(1000, 144, result, error);
}

static bool run_5k(bench_result *result, cadre_error *error) {
    return run_at(5000, 144, result, error);
}

static bool run_20k(bench_result *result, cadre_error *error) {
    return run_at(20000, 144, result, error);
}

BENCH_FAMILY({"crowd", "us/frame", "a 144 Hz tick", 4, 8, run_crowd},
             {"crowd_60", "us/frame", "a 60 Hz tick", 2, 3.5, run_crowd_60},
             {"crowd_of_1000", "us/frame", "a 144 Hz tick", .run = run_1k},
             {"crowd_of_5000", "us/frame", "a 144 Hz tick", .run = run_5k},
             {"crowd_of_20000", "us/frame", "a 144 Hz tick", .run = run_20k})

// The shipped games as a player gets them, drawn off screen at 1280 by 720 on every processor.
// Nothing waits for a display, so a frame takes as long as the slower of the game and the device.
#include "bench.h"

#include <cadre/renderer.h>
#include <game/play.h>
#include <game/world.h>

enum {
    FPS = 30,
    FIRST_FRAMES = 5, ///< They upload the models and compile the shaders.
    FRAMES = 30,
};

typedef struct showing {
    cadre_game *game;
    cadre_play *play;
    cadre_renderer renderer;
    cadre_renderer_info info;
    uint64_t device_ns, hash;
    double cpu_seconds;
    bool failed;
    cadre_error error;
} showing;

static void play_frame(void *data) {
    showing *shown = data;
    shown->failed = shown->failed || !cadre_play_frame(shown->play, &shown->error);
    shown->info.size = sizeof shown->info;
    shown->renderer.describe(shown->renderer.self, &shown->info);
    shown->device_ns += shown->info.gpu_ns;
}

static bool still_plays(void *data, cadre_error *error) {
    const showing *shown = data;
    return !shown->failed || cadre_fail(error, "%s", shown->error.message);
}

static bool open_showing(showing *shown, const char *name, const char *renderer,
                         cadre_error *error) {
    cadre_game_options game = {.game = name, .view = true, .home = BUILD_FOLDER};
    cadre_play_options play = {.headless = true,
                               .players = 1,
                               .renderer = renderer,
                               .frame_rates = {FPS},
                               .frame_rate_count = 1};
    shown->game = cadre_game_open(&game, error);
    shown->play = shown->game ? cadre_play_open(shown->game, &play, error) : NULL;
    if (!shown->play || !cadre_registry_find(cadre_game_registry(shown->game), CADRE_RENDERER,
                                             &shown->renderer, sizeof shown->renderer)) {
        return false;
    }
    for (int i = 0; i < FIRST_FRAMES; i++) {
        play_frame(shown);
    }
    shown->device_ns = 0;
    return true;
}

/// The renderers cannot take turns, since each would be timed with the other's frames in flight.
static bool show(showing *shown, const char *name, const char *renderer, bench_result *result,
                 cadre_error *error) {
    bench_race race = {shown,           .ours = play_frame, .check = still_plays, .units = FRAMES,
                       .steps = FRAMES, .rounds = 1,        .wall_clock = true};
    bool measured = open_showing(shown, name, renderer, error);
    double began = bench_cpu_seconds();
    measured = measured && bench_run(&race, result, error);
    shown->cpu_seconds = bench_cpu_seconds() - began;
    measured = measured && cadre_play_finish(shown->play, error);
    shown->hash = measured ? cadre_world_hash(cadre_game_world(shown->game)) : 0;
    cadre_play_close(shown->play);
    cadre_game_close(shown->game);
    return measured;
}

static bool run_game(const char *name, bench_result *result, cadre_error *error) {
    showing vulkan = {0}, gl = {0};
    bench_result in_gl;
    if (!show(&vulkan, name, "vulkan", result, error) || !show(&gl, name, "gl", &in_gl, error)) {
        return false;
    }
    result->peer = in_gl.cadre;
    snprintf(result->note, sizeof result->note,
             "%.1f ms of CPU on all threads, and %.1f ms by the timestamps of %.100s",
             vulkan.cpu_seconds / FRAMES * 1e3, (double)vulkan.device_ns / FRAMES / 1e6,
             vulkan.info.device);
    return vulkan.hash == gl.hash || cadre_fail(error, "the renderer changed the game");
}

static bool run_skirmish(bench_result *result, cadre_error *error) {
    return run_game("skirmish", result, error);
}

static bool run_crowd(bench_result *result, cadre_error *error) {
    return run_game("crowd", result, error);
}

BENCH_FAMILY({"frame_skirmish", "ms/frame", "the same in OpenGL", .run = run_skirmish},
             {"frame_crowd", "ms/frame", "the same in OpenGL", .run = run_crowd})

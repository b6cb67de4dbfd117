// What thinking between the updates is for: the slow frames of Skirmish with 64 soldiers at 30 fps.
#include "played.h"

#include <game/driver.h>
#include <game/world.h>

#include <stdlib.h>

enum {
    FPS = 30,
    FRAMES = 60 * FPS,
    REPEATS = 3
};

static const char game_text[] =
    "{\"extends\": \"skirmish\", \"entities\": [{\"name\": \"match\", \"team_size\": 32}]}";

/// The same frames come again in each repeat, so the least that one took is what it costs.
static bool time_frames(bool thinks_early, double *seconds, uint64_t *hash, cadre_error *error) {
    played_game played;
    cadre_driver driver = {.no_early_think = !thinks_early};
    bool sound = played_open(&played, game_text, FPS, 0, error);
    if (sound) {
        cadre_play_add_driver(played.play, &driver);
        for (uint32_t i = 0; i < FRAMES; i++) {
            double start = bench_cpu_seconds();
            played_frames(&played, 1);
            double taken = bench_cpu_seconds() - start;
            seconds[i] = seconds[i] > 0 ? fmin(seconds[i], taken) : taken;
        }
        sound = played_soundly(&played, 1, error);
        *hash = cadre_world_hash(cadre_game_world(played.game));
    }
    played_close(&played);
    return sound;
}

static int compare_seconds(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool run_even_frames(bench_result *result, cadre_error *error) {
    double seconds[2][FRAMES] = {0};
    uint64_t hashes[2] = {0, 0};
    for (int run = 0; run < 2 * REPEATS; run++) {
        if (!time_frames(run % 2 == 0, seconds[run % 2], &hashes[run % 2], error)) {
            return false;
        }
    }
    qsort(seconds[0], FRAMES, sizeof(double), compare_seconds);
    qsort(seconds[1], FRAMES, sizeof(double), compare_seconds);
    result->cadre = seconds[0][FRAMES * 99 / 100] * bench_units_per_second;
    result->peer = seconds[1][FRAMES * 99 / 100] * bench_units_per_second;
    snprintf(result->note, sizeof result->note,
             "the 99th percentile; the medians are %.2f and %.2f",
             seconds[0][FRAMES / 2] * bench_units_per_second,
             seconds[1][FRAMES / 2] * bench_units_per_second);
    return hashes[0] == hashes[1] || cadre_fail(error, "the two matches differ");
}

BENCH_FAMILY({"even_frames", "ms/frame", "the AI on update frames", .run = run_even_frames})

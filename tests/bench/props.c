// A million props with their view: the memory that each takes, and how the time grows.
#include "played.h"

#include <malloc.h>
#include <stdlib.h>

enum {
    MANY = 1000000,
    FPS = 30,
    FRAMES_PER_TICK = FPS / CADRE_DEFAULT_TICK_RATE,
    BYTES_ALLOWED = 384
};

// All of them move. Without a camera, the view frames them all.
static bool open_props(played_game *opened, uint32_t count, bool camera, cadre_error *error) {
    char text[512];
    double side = 2 * sqrt(count);
    snprintf(text, sizeof text,
             "{\"plugins\": [\"basics\"], \"entities\": [{\"type\": \"prop\", \"count\": %u,"
             " \"velocity\": [1, 0, 0], \"scatter\": [%.0f, 0, %.0f]}, {\"type\": \"camera\","
             " \"count\": %d, \"position\": [0, 200, 100], \"look_at\": [0, 0, 0]}]}",
             count, side, side, camera);
    return played_open(opened, text, FPS, 0, error);
}

/// One of the sizes in /proc/self/status; 0 if there is none.
static double resident_bytes(const char *label) {
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];
    double bytes = 0;
    while (status && fgets(line, sizeof line, status)) {
        if (strncmp(line, label, strlen(label)) == 0) {
            bytes = 1024 * strtod(line + strlen(label), NULL);
        }
    }
    if (status) {
        fclose(status);
    }
    return bytes;
}

static bool forget_peak(cadre_error *error) {
    FILE *file = fopen("/proc/self/clear_refs", "w");
    bool written = file && fputs("5", file) >= 0;
    return (file && fclose(file) == 0 && written) ||
           cadre_fail(error, "/proc/self/clear_refs: cannot be written");
}

static bool measure_peak(bool camera, double *bytes_each, uint32_t *drawn, cadre_error *error) {
    malloc_trim(0);
    double before = resident_bytes("VmRSS:");
    played_game props = {0};
    bool measured = forget_peak(error) && open_props(&props, MANY, camera, error);
    if (measured) {
        played_frames(&props, 10 * FRAMES_PER_TICK);
        measured = played_soundly(&props, 1, error);
        *bytes_each = (resident_bytes("VmHWM:") - before) / MANY;
        *drawn = played_drawn_count(&props);
    }
    played_close(&props);
    return measured;
}

static bool run_memory(bench_result *result, cadre_error *error) {
    double with_all;
    uint32_t some, all;
    if (!measure_peak(true, &result->cadre, &some, error) ||
        !measure_peak(false, &with_all, &all, error)) {
        return false;
    }
    result->peer = BYTES_ALLOWED;
    snprintf(result->note, sizeof result->note,
             "the peak of resident memory, with %u in view; %.0f with %u", some, with_all, all);
    return true;
}

static void play_many(void *data) {
    played_frames((played_game *)data, FRAMES_PER_TICK);
}

static void play_few(void *data) {
    played_frames((played_game *)data + 1, FRAMES_PER_TICK);
}

static bool both_run(void *data, cadre_error *error) {
    return played_soundly(data, 2, error);
}

static bool run_growth(bench_result *result, cadre_error *error) {
    played_game games[2] = {0};
    bench_race race = {games,      .ours = play_many, .peer = play_few, .check = both_run,
                       .units = 5, .steps = 5,        .rounds = 4};
    bool measured = open_props(&games[0], MANY, false, error) &&
                    open_props(&games[1], MANY / 10, false, error) &&
                    bench_run(&race, result, error);
    if (measured) {
        snprintf(result->note, sizeof result->note,
                 "a million props, with two frames a tick, cost %.1f times as much",
                 result->cadre / result->peer);
    }
    played_close(&games[0]);
    played_close(&games[1]);
    return measured;
}

BENCH_FAMILY({"memory", "bytes/prop", "the budget", 1, 1, run_memory},
             {"growth_props", "ms/tick", "100,000 props", 1 / 15.0, 1 / 10.0, run_growth})

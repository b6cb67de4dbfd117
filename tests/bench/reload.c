// From a rebuilt plugin's arrival on the disk to its first tick, in Skirmish with a full history to
// rewind through. The clock is virtual, so no time goes on waiting for a frame or a tick's
// boundary.
#include "bench.h"

#include <game/reload.h>

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#define FOLDER BUILD_FOLDER "/tests/bench/reload"

enum {
    ROUNDS = 5,
    PATIENCE_MS = 60000,
};

typedef struct workshop {
    cadre_game *game;
    cadre_play *play;
    cadre_rewind *rewind;
    cadre_reloader *reloader;
} workshop;

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/// A number after the library's end makes it another build.
static bool write_build(uint32_t number, cadre_error *error) {
    FILE *from = fopen(BUILD_FOLDER "/plugins/soldier.so", "rb");
    FILE *to = from ? fopen(FOLDER "/soldier.so", "wb") : NULL;
    char block[4096];
    while (to && !feof(from) && !ferror(from)) {
        fwrite(block, 1, fread(block, 1, sizeof block, from), to);
    }
    bool written = to && fprintf(to, "%u", number) > 0;
    written = to && fclose(to) == 0 && written;
    if (from) {
        fclose(from);
    }
    return written || cadre_fail(error, "soldier.so cannot be copied to " FOLDER);
}

static bool open_workshop(workshop *self, cadre_error *error) {
    cadre_game_options options = {.game = "reload",
                                  .text = "{\"extends\": \"skirmish\", \"plugins\": [\"soldier\"]}",
                                  .folder = FOLDER,
                                  .players = 1,
                                  .view = true,
                                  .home = BUILD_FOLDER,
                                  .registry = {.threads = 1, .private_copies = true}};
    cadre_play_options headless = {.headless = true, .players = 1};
    mkdir(FOLDER, 0777);
    return write_build(0, error) && (self->game = cadre_game_open(&options, error)) &&
           (self->play = cadre_play_open(self->game, &headless, error)) &&
           (self->rewind = cadre_rewind_start(self->play, (cadre_rewind_options){0}, error)) &&
           (self->reloader = cadre_reloader_start(self->play, self->rewind, error));
}

static bool play_ticks(const workshop *self, uint32_t count, cadre_error *error) {
    const cadre_clock *clock = cadre_play_clock(self->play);
    bool played = true;
    for (uint64_t end = clock->tick + count; played && clock->tick < end;) {
        played = cadre_play_frame(self->play, error);
    }
    return played;
}

typedef struct timing {
    double whole_ms, noticing_ms;
    double busy_ms; ///< CPU time after that, which other programs do not lengthen.
} timing;

static bool time_reload(const workshop *self, uint32_t number, timing *timed, cadre_error *error) {
    if (!play_ticks(self, CADRE_DEFAULT_REWIND_SECONDS * CADRE_DEFAULT_TICK_RATE, error) ||
        !write_build(number, error)) {
        return false;
    }
    double began = now_ms();
    double noticed = 0;
    while (cadre_reloader_counts(self->reloader).reloads < number) {
        timed->noticing_ms = now_ms() - began;
        noticed = bench_cpu_seconds();
        if (timed->noticing_ms > PATIENCE_MS) {
            return cadre_fail(error, "the build did not take over");
        }
        if (!cadre_play_frame(self->play, error)) {
            return false;
        }
    }
    bool ticked = play_ticks(self, 1, error);
    timed->whole_ms = now_ms() - began;
    timed->busy_ms = (bench_cpu_seconds() - noticed) * 1e3;
    return ticked;
}

static bool run_reload(bench_result *result, cadre_error *error) {
    workshop self = {0};
    timing best = {.whole_ms = INFINITY};
    bool measured = open_workshop(&self, error);
    for (uint32_t round = 1; measured && round <= ROUNDS; round++) {
        timing timed = {0};
        measured = time_reload(&self, round, &timed, error);
        best = timed.whole_ms < best.whole_ms ? timed : best;
    }
    if (measured) {
        result->cadre = best.whole_ms;
        snprintf(result->note, sizeof result->note,
                 "%.0f ms to see that the file is whole, then %.1f ms of CPU; %.1f MiB of history",
                 best.noticing_ms, best.busy_ms,
                 (double)cadre_rewind_reach_of(self.rewind).bytes / (1 << 20));
    }
    cadre_reloader_close(self.reloader);
    cadre_rewind_close(self.rewind);
    cadre_play_close(self.play);
    cadre_game_close(self.game);
    return measured;
}

BENCH_FAMILY({"reload", "ms", .run = run_reload})

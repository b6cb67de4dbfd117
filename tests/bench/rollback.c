// What an online client does after a wrong guess, at each moment of a minute of Skirmish.
#include "bench.h"

#include <game/driver.h>
#include <game/world.h>

enum {
    DEPTH = 8,
    ROLLBACKS = 60 * CADRE_DEFAULT_TICK_RATE / DEPTH,
};

typedef struct client {
    cadre_play *play;
    cadre_world *world;
    cadre_snapshot states[DEPTH + 1];
    uint64_t first_hash, hash;
    double slowest;
    bool failed;
    cadre_error error;
} client;

static bool run_ticks(client *self) {
    for (uint32_t i = 1; i <= DEPTH; i++) {
        if (!cadre_world_update(self->world, NULL, &self->error) ||
            !cadre_world_snapshot(self->world, &self->states[i], &self->error)) {
            return false;
        }
        self->hash = cadre_world_hash(self->world);
        cadre_world_drop_events(self->world);
    }
    return true;
}

static void play_on(void *data) {
    client *self = data;
    self->failed = !cadre_world_snapshot(self->world, &self->states[0], &self->error) ||
                   !run_ticks(self) || !cadre_play_jump(self->play, &self->error);
    self->first_hash = self->hash;
}

static void roll_back(void *data) {
    client *self = data;
    double began = bench_cpu_seconds();
    self->failed = self->failed ||
                   !cadre_world_restore(self->world, &self->states[0], &self->error) ||
                   !run_ticks(self) || !cadre_play_correct(self->play, &self->error);
    self->slowest = fmax(self->slowest, bench_cpu_seconds() - began);
}

static bool ends_as_before(void *data, cadre_error *error) {
    const client *self = data;
    return self->failed ? cadre_fail(error, "%s", self->error.message)
                        : self->hash == self->first_hash || cadre_fail(error, "the hashes differ");
}

static bool measure(const char *team_size, bench_result *result, cadre_error *error) {
    cadre_game_options options = {.game = "skirmish",
                                  .sets = CADRE_NAMES(team_size),
                                  .view = true,
                                  .home = BUILD_FOLDER,
                                  .registry.threads = 1};
    cadre_game *game = cadre_game_open(&options, error);
    if (!game) {
        return false;
    }
    client self = {.play = cadre_play_open(game, &(cadre_play_options){.headless = true}, error),
                   .world = cadre_game_world(game)};
    bench_race race = {&self,
                       play_on,
                       roll_back,
                       .check = ends_as_before,
                       .units = ROLLBACKS,
                       .steps = ROLLBACKS,
                       .rounds = 1};
    bool measured = self.play && bench_run(&race, result, error);
    snprintf(result->note, sizeof result->note, "the mean of %d; the slowest took %.2f ms",
             ROLLBACKS, self.slowest * 1e3);
    for (uint32_t i = 0; i <= DEPTH; i++) {
        cadre_snapshot_free(&self.states[i]);
    }
    cadre_play_close(self.play);
    cadre_game_close(game);
    return measured;
}

static bool run_shipped(bench_result *result, cadre_error *error) {
    return measure("match.team_size=8", result, error);
}

static bool run_crowded(bench_result *result, cadre_error *error) {
    return measure("match.team_size=80", result, error);
}

BENCH_FAMILY({"rollback", "ms/8 ticks", .run = run_shipped},
             {"rollback_160", "ms/8 ticks", .run = run_crowded})

// How a tick of Skirmish, thinking included, grows with the soldiers and the ground.
#include "bench.h"
#include "blocks.h"

#include <game/game.h>

enum {
    TICKS = 40 * CADRE_DEFAULT_TICK_RATE
};

typedef struct battle {
    cadre_game *game;
    bool failed;
    cadre_error error;
} battle;

static bool open_battle(battle *opened, int sectors, cadre_error *error) {
    cadre_game_options options = {
        .game = BUILD_FOLDER "/tests/bench", .home = BUILD_FOLDER, .registry.threads = 1};
    if (!blocks_write_front(options.game, sectors)) {
        return cadre_fail(error, "%s: cannot be written to", options.game);
    }
    opened->game = cadre_game_open(&options, error);
    return opened->game != NULL;
}

static void run_tick(battle *fought) {
    cadre_world *world = cadre_game_world(fought->game);
    fought->failed = fought->failed || !cadre_world_update(world, NULL, &fought->error);
    cadre_world_drop_events(world);
}

static void run_large(void *data) {
    run_tick((battle *)data);
}

static void run_small(void *data) {
    run_tick((battle *)data + 1);
}

static bool both_run(void *data, cadre_error *error) {
    const battle *battles = data;
    const battle *suspect = battles[0].failed ? &battles[0] : &battles[1];
    return !suspect->failed || cadre_fail(error, "%s", suspect->error.message);
}

static bool run_growth(bench_result *result, cadre_error *error) {
    battle battles[2] = {0};
    bench_race race = {battles,        .ours = run_large, .peer = run_small, .check = both_run,
                       .units = TICKS, .steps = TICKS,    .rounds = 1};
    bool measured = open_battle(&battles[0], MOST_SECTORS, error) &&
                    open_battle(&battles[1], 1, error) && bench_run(&race, result, error);
    if (measured) {
        snprintf(result->note, sizeof result->note,
                 "640 soldiers on ten times the ground cost %.1f times as much",
                 result->cadre / result->peer);
    }
    cadre_game_close(battles[0].game);
    cadre_game_close(battles[1].game);
    return measured;
}

BENCH_FAMILY({"growth_soldiers", "ms/tick", "64 soldiers", 1 / 15.0, 1 / 10.0, run_growth})

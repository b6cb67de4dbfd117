// Whole matches: the AI wins, never gets stuck, keeps nothing outside its state, and scales.
#include "battlefield.h"

#include "../../../plugins/ai/mind.h"

#include <game/world.h>

#include <stdio.h>

#define SOLDIERS 16

static uint32_t find_minds(cadre_entity *minds, uint32_t capacity) {
    return cadre_search(world(), (cadre_query){.tag = cadre_name_of(AI_MIND)}, minds, capacity);
}

// The chargers have the same senses, aim and trigger, since those are the same code.
static combat_match play_against_chargers(uint64_t seed, int32_t chargers) {
    open_mod("", seed, NULL);
    cadre_entity minds[SOLDIERS];
    ck_assert_uint_eq(find_minds(minds, SOLDIERS), SOLDIERS);
    for (uint32_t i = 0; i < SOLDIERS; i++) {
        if (combat_target_of(world(), ai_status_of(world(), minds[i]).body).team == chargers) {
            cadre_send(world(), minds[i], &ai_order_message, &(ai_order){.task = AI_TASK_CHARGE});
        }
    }
    combat_match match = {0};
    while (!match.over) {
        run_tick();
        combat_match_read(world(), &match);
    }
    printf("# seed %d: tactics %u, chargers %u\n", (int)seed, match.scores[1 - chargers],
           match.scores[chargers]);
    close_game();
    return match;
}

START_TEST(tactics_beat_a_charge_in_16_of_20_matches) {
    int wins = 0;
    uint32_t losses_to_chargers = 0;
    for (int number = 0; number < 20; number++) {
        int32_t chargers = number % 2;
        combat_match match = play_against_chargers(1 + number / 2, chargers);
        wins += match.winner == 1 - chargers;
        losses_to_chargers += match.scores[chargers];
    }
    fflush(stdout);
    ck_assert_int_ge(wins, 16);
    ck_assert_msg(losses_to_chargers >= 20 * 5, "chargers who cannot kill prove nothing");
}

// Stuck is alive, within 1.5 m of one place, and not shooting, whatever he may be waiting for.
static void assert_nobody_gets_stuck(const char *level, uint64_t seed) {
    open_mod("", seed, level);
    cadre_entity minds[SOLDIERS];
    cadre_vec3 places[SOLDIERS] = {0};
    int ticks[SOLDIERS] = {0};
    ck_assert_uint_eq(find_minds(minds, SOLDIERS), SOLDIERS);
    for (int tick = 0; tick < 180 * TICK_RATE; tick++) {
        run_tick();
        for (uint32_t i = 0; i < SOLDIERS; i++) {
            ai_status state = ai_status_of(world(), minds[i]);
            cadre_vec3 place = cadre_locate(world(), state.body).position;
            if (cadre_distance(place, places[i]) > 1.5f || is_held(state.body, "fire") ||
                combat_target_of(world(), state.body).health <= 0) {
                places[i] = place;
                ticks[i] = tick;
            }
            if (tick - ticks[i] > 10 * TICK_RATE) {
                ck_abort_msg("soldier %u is stuck at (%g, %g, %g) in tick %d, in behaviour %d", i,
                             (double)place.x, (double)place.y, (double)place.z, tick,
                             state.behaviour);
            }
        }
    }
    ck_assert_int_eq(counter("fell_out"), 0);
    ck_assert_int_ge(counter("kills"), 10);
    close_game();
}

START_TEST(nobody_gets_stuck_or_falls_out_of_the_village) {
    assert_nobody_gets_stuck(NULL, _i);
}

static const char *const levels[] = {"levels/collision-world.glb", "levels/dungeon.glb",
                                     "levels/nav_test.glb", "levels/zdm2.glb"};

START_TEST(nobody_gets_stuck_or_falls_out_of_a_strangers_level) {
    assert_nobody_gets_stuck(data_path(levels[_i % CADRE_COUNT(levels)]).text,
                             _i / CADRE_COUNT(levels));
}

START_TEST(the_same_state_leads_to_the_same_decisions_from_any_slice) {
    open_mod("", 3, NULL);
    cadre_world *match = cadre_game_world(game);
    cadre_snapshot snapshot = {0};
    for (int round = 0; round < 20; round++) {
        for (int slice = 0; slice < round % CADRE_THINK_SLICES; slice++) {
            assert_ok(cadre_world_think(match, &error));
        }
        assert_ok(cadre_world_snapshot(match, &snapshot, &error));
        run_seconds(2);
        uint64_t hash = cadre_world_hash(match);
        assert_ok(cadre_world_restore(match, &snapshot, &error));
        run_seconds(2);
        ck_assert_uint_eq(cadre_world_hash(match), hash);
        assert_ok(cadre_world_check_finite(match, &error));
    }
    ck_assert_int_gt(counter("kills"), 0);
    cadre_snapshot_free(&snapshot);
    close_game();
}

// The operations that the AI really asks for, counted between it and the plugins that do them.
static struct {
    cadre_collision collision;
    cadre_navigation navigation;
    uint64_t operations;
} meter;

static uint32_t metered_sight(void *self, const cadre_tick *tick, const cadre_filter *filter,
                              const cadre_sight_line *lines, uint32_t count, bool *clear) {
    meter.operations += count;
    return meter.collision.test_sight(self, tick, filter, lines, count, clear);
}

static bool metered_ray(void *self, const cadre_tick *tick, const cadre_filter *filter,
                        const cadre_ray *ray, cadre_hit *hit) {
    meter.operations++;
    return meter.collision.cast_ray(self, tick, filter, ray, hit);
}

static cadre_path metered_path(void *self, const cadre_tick *tick,
                               const cadre_path_request *request, cadre_vec3 *points,
                               uint32_t capacity) {
    cadre_path path = meter.navigation.find_path(self, tick, request, points, capacity);
    meter.operations += path.spent;
    return path;
}

static void install_meter(void) {
    ai_context *ai = cadre_registry_named(cadre_game_registry(game), "ai")->context;
    meter.collision = ai->collision;
    meter.navigation = ai->navigation;
    ai->collision.test_sight = metered_sight;
    ai->collision.cast_ray = metered_ray;
    ai->navigation.find_path = metered_path;
}

static uint64_t operations_on_a_front(int sectors, uint64_t seed) {
    open_front(sectors, seed);
    install_meter();
    uint64_t total = 0;
    for (int tick = 0; tick < 10 * TICK_RATE; tick++) {
        for (int slice = 0; slice < CADRE_THINK_SLICES; slice++) {
            meter.operations = 0;
            cadre_world_think(cadre_game_world(game), &(cadre_error){0});
            ck_assert_uint_le(meter.operations,
                              THINK_BUDGET * sectors * SECTOR_SOLDIERS / CADRE_THINK_SLICES);
            total += meter.operations;
        }
        run_tick();
    }
    close_game();
    return total;
}

START_TEST(twice_the_soldiers_on_twice_the_ground_take_twice_the_operations) {
    // A sector with no neighbours has less to look at, so even the shorter front has five.
    uint64_t half = operations_on_a_front(MOST_SECTORS / 2, 1);
    ck_assert_uint_lt(operations_on_a_front(MOST_SECTORS, 1), half * 22 / 10);
}

// Alone in his slice he has nobody to borrow from, and a maze takes more than one search.
START_TEST(a_lone_mind_keeps_its_budget_and_still_gets_across_a_large_level) {
    cuboid blocks[2 + 30 * 30] = {{-62, 62, -62, 62, 1}};
    for (int i = 0; i < 30 * 30; i++) {
        int column = i % 30, row = i / 30;
        float x = (float)(4 * column - 60 + row % 2 * 2);
        float z = (float)(4 * row - 60);
        blocks[1 + i] = (cuboid){x, x + 1.5f, z, z + 1.5f, 3};
    }
    blocks[1] = (cuboid){-62, -20, 38.2f, 38.7f, 3};
    open_field(blocks,
               ME("[-55, 0, -61]", "",
                  ", 'order': {'task': 'advance', 'place': [-55, 0, 55], 'radius': 3}"),
               1);
    install_meter();
    uint64_t most = 0;
    for (int tick = 0; status().behaviour != AI_DEFEND; tick++) {
        ck_assert_int_lt(tick, 120 * TICK_RATE);
        meter.operations = 0;
        run_tick();
        most = meter.operations > most ? meter.operations : most;
    }
    ck_assert_uint_le(most, THINK_BUDGET);
    ck_assert_uint_gt(most, THINK_BUDGET / 2);
    close_game();
}

void add_match_tests(Suite *suite) {
    add_test(suite, tactics_beat_a_charge_in_16_of_20_matches);
    add_loop_test(suite, nobody_gets_stuck_or_falls_out_of_the_village, seeds_or(1));
    add_data_loop_test(suite, nobody_gets_stuck_or_falls_out_of_a_strangers_level,
                       seeds_or(1) * (int)CADRE_COUNT(levels));
    add_test(suite, the_same_state_leads_to_the_same_decisions_from_any_slice);
    add_test(suite, twice_the_soldiers_on_twice_the_ground_take_twice_the_operations);
    add_test(suite, a_lone_mind_keeps_its_budget_and_still_gets_across_a_large_level);
}

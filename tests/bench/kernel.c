// The kernel with no view: a tick, spawning, the job pool, snapshots and the hash.
#include "bench.h"
#include "movers.h"

#include <game/world.h>

#include <stdlib.h>
#include <xxhash.h>
#ifdef HAVE_XXH3_DISPATCH
#include <xxh_x86dispatch.h> // Gives the peer its AVX2 code.
#endif

enum {
    MANY = 1000000,
    SOME = 100000
};
#define DT (1.0f / CADRE_DEFAULT_TICK_RATE)

typedef struct scene {
    cadre_registry *registry;
    cadre_world *world;
    struct scene *twin;
    const cadre_table *table;
    float *positions, *velocities;
    entt_world *entt;
    cadre_entity *ids;
    cadre_snapshot snapshot;
    uint8_t *source, *copy;
    size_t state_size;
    uint64_t answers[2];
    cadre_error error;
    bool failed;
} scene;

static bool open_scene(scene *made, const char *type, uint32_t count, uint32_t threads,
                       cadre_error *error) {
    made->registry = cadre_registry_create(&(cadre_registry_options){.threads = threads}, error);
    if (!made->registry ||
        !cadre_registry_load(made->registry, BUILD_FOLDER "/tests/bench/movers.so", error) ||
        !cadre_registry_open(made->registry, error)) {
        return false;
    }
    made->world = cadre_world_open(made->registry, &(cadre_world_header){0}, error);
    if (!made->world) {
        return false;
    }
    made->positions = bench_allocate(count, sizeof(cadre_vec3));
    made->velocities = bench_allocate(count, sizeof(cadre_vec3));
    cadre_random random = {1};
    for (size_t i = 0; i < (size_t)count * 3; i++) {
        made->positions[i] = cadre_random_between(&random, -MOVER_BOUND, MOVER_BOUND);
        made->velocities[i] = cadre_random_between(&random, -50, 50);
    }
    cadre_prefab prefab = *cadre_world_prefab(made->world, cadre_name_of(type));
    for (size_t i = 0; i < count; i++) {
        memcpy(&prefab.transform.position, made->positions + 3 * i, sizeof(cadre_vec3));
        prefab.state = made->velocities + 3 * i;
        cadre_world_spawn(made->world, &prefab, (cadre_name){0});
    }
    made->table = cadre_world_table(made->world, prefab.type);
    for (uint32_t i = 0; i < CADRE_COLUMN_COUNT; i++) {
        made->state_size += (size_t)count * made->table->columns[i].layout->size;
    }
    return cadre_world_commit(made->world, NULL, error);
}

static void close_scene(scene *made) {
    if (made->world) {
        cadre_snapshot_free(&made->snapshot);
    }
    cadre_world_destroy(made->world);
    cadre_registry_destroy(made->registry);
    void *blocks[] = {made->positions, made->velocities, made->ids, made->source, made->copy};
    for (uint32_t i = 0; i < CADRE_COUNT(blocks); i++) {
        free(blocks[i]);
    }
}

// Runs the race if the scene opened, and closes the scene.
static bool race_in(scene *made, bool opened, bench_race race, bench_result *result,
                    cadre_error *error) {
    race.data = made;
    bool measured = opened && bench_run(&race, result, error);
    if (made->failed) {
        *error = made->error;
    }
    close_scene(made);
    return measured && !made->failed;
}

static void tick(void *data) {
    scene *made = data;
    made->failed |= !cadre_world_update(made->world, NULL, &made->error);
}

static void loop_plainly(void *data) {
    scene *made = data;
    plain_update(made->positions, made->velocities, MANY, DT);
}

// Reads only a sample, so that the check leaves neither side's arrays in the cache.
static bool positions_agree(void *data, cadre_error *error) {
    scene *made = data;
    const cadre_vec3 *ours = made->table->columns[CADRE_COLUMN_POSITION].rows;
    for (uint32_t i = 0; i < MANY; i += 997) {
        const float *theirs = made->positions + 3 * (size_t)i;
#ifdef HAVE_ENTT
        theirs = made->entt ? entt_position(made->entt, i) : theirs;
#endif
        if (memcmp(&ours[i], theirs, sizeof *ours) != 0) {
            return cadre_fail(error, "entity %u is elsewhere", i);
        }
    }
    return true;
}

static bool run_update(bench_result *result, cadre_error *error) {
    scene made = {0};
    bench_race race = {.ours = tick, .peer = loop_plainly, .check = positions_agree, .units = MANY};
    return race_in(&made, open_scene(&made, "mover", MANY, 1, error), race, result, error);
}

static bool answers_agree(void *data, cadre_error *error) {
    const scene *made = data;
    return made->answers[0] == made->answers[1] || cadre_fail(error, "the answers differ");
}

#ifdef HAVE_ENTT
static void tick_entt(void *data) {
    entt_update(((scene *)data)->entt, DT);
}

static bool run_update_entt(bench_result *result, cadre_error *error) {
    scene made = {0};
    bool opened = open_scene(&made, "mover", MANY, 1, error);
    made.entt = entt_open(made.positions, made.velocities, opened ? MANY : 0);
    bench_race race = {.ours = tick, .peer = tick_entt, .check = positions_agree, .units = MANY};
    bool measured = race_in(&made, opened, race, result, error);
    entt_close(made.entt);
    return measured;
}

static void spawn_and_destroy(void *data) {
    scene *made = data;
    const cadre_tick *editor = cadre_world_editor(made->world);
    cadre_spawn_desc desc = {.prefab = cadre_name_of("mover"), .position = {1, 2, 3}};
    for (uint32_t i = 0; i < SOME; i++) {
        made->ids[i] = cadre_spawn(editor, desc);
    }
    made->failed |= !cadre_world_commit(made->world, NULL, &made->error);
    made->answers[0] = cadre_world_entity_count(made->world);
    for (uint32_t i = 0; i < SOME; i++) {
        cadre_destroy(editor, made->ids[i]);
    }
    made->failed |= !cadre_world_commit(made->world, NULL, &made->error);
    made->answers[0] += cadre_world_entity_count(made->world);
}

static void spawn_and_destroy_entt(void *data) {
    scene *made = data;
    made->answers[1] = entt_create_and_destroy(made->entt, SOME);
}

static bool run_spawn(bench_result *result, cadre_error *error) {
    scene made = {.entt = entt_open(NULL, NULL, 0),
                  .ids = bench_allocate(SOME, sizeof(cadre_entity))};
    bench_race race = {.ours = spawn_and_destroy,
                       .peer = spawn_and_destroy_entt,
                       .check = answers_agree,
                       .units = SOME};
    bool measured = race_in(&made, open_scene(&made, "mover", 0, 1, error), race, result, error);
    entt_close(made.entt);
    return measured;
}
#else
#define run_update_entt NULL
#define run_spawn NULL
#endif

static void tick_twin(void *data) {
    tick(((scene *)data)->twin);
}

static bool twins_agree(void *data, cadre_error *error) {
    scene *made = data;
    made->answers[0] = cadre_world_hash(made->world);
    made->answers[1] = cadre_world_hash(made->twin->world);
    return answers_agree(made, error);
}

static bool run_threads(bench_result *result, cadre_error *error) {
    scene alone = {0};
    scene made = {.twin = &alone};
    bool opened =
        open_scene(&made, "toiler", SOME, 2, error) && open_scene(&alone, "toiler", SOME, 1, error);
    bench_race race = {
        .ours = tick, .peer = tick_twin, .check = twins_agree, .units = SOME, .wall_clock = true};
    bool measured = race_in(&made, opened, race, result, error);
    close_scene(&alone);
    return measured;
}

// The peers of `snapshot` and `hash` get the same bytes in one block.
static bool open_with_flat_state(scene *made, cadre_error *error) {
    if (!open_scene(made, "mover", SOME, 1, error)) {
        return false;
    }
    uint8_t *at = made->source = bench_allocate(made->state_size, 1);
    made->copy = bench_allocate(made->state_size, 1);
    for (uint32_t i = 0; i < CADRE_COLUMN_COUNT; i++) {
        const cadre_column *column = &made->table->columns[i];
        at = mempcpy(at, column->rows, (size_t)SOME * column->layout->size);
    }
    made->answers[1] = cadre_world_hash(made->world);
    return true;
}

static void snapshot(void *data) {
    scene *made = data;
    made->failed |= !cadre_world_snapshot(made->world, &made->snapshot, &made->error);
}

static void copy_state(void *data) {
    scene *made = data;
    memcpy(made->copy, made->source, made->state_size);
}

static bool run_snapshot(bench_result *result, cadre_error *error) {
    scene made = {0};
    bench_race race = {&made, .ours = snapshot, .peer = copy_state, .units = SOME};
    bool measured = open_with_flat_state(&made, error) && bench_run(&race, result, error) &&
                    cadre_world_update(made.world, NULL, error) &&
                    cadre_world_restore(made.world, &made.snapshot, error);
    made.answers[0] = measured ? cadre_world_hash(made.world) : 0;
    measured = measured && answers_agree(&made, error);
    close_scene(&made);
    return measured;
}

static void hash(void *data) {
    scene *made = data;
    made->answers[0] = cadre_world_hash(made->world);
}

static void hash_flat(void *data) {
    scene *made = data;
    XXH64_hash_t answer = XXH3_64bits(made->source, made->state_size);
    memcpy(made->copy, &answer, sizeof answer);
}

static bool run_hash(bench_result *result, cadre_error *error) {
    scene made = {0};
    bench_race race = {.ours = hash, .peer = hash_flat, .check = answers_agree, .units = SOME};
    return race_in(&made, open_with_flat_state(&made, error), race, result, error);
}

BENCH_FAMILY({"update", "ns/entity", "a plain C loop", 0.85, 0.95, run_update},
             {"update_entt", "ns/entity", "EnTT owning group", 2, 3, run_update_entt},
             {"spawn", "ns/entity", "EnTT", 2, 4, run_spawn},
             {"threads", "ns/entity", "one thread", 1.5, 1.8, run_threads},
             {"snapshot", "ns/entity", "memcpy", 0.8, 1, run_snapshot},
             {"hash", "ns/entity", "XXH3", 0.4, 0.8, run_hash})

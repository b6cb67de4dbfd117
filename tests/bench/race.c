// What every row uses: the stopwatch, the real plugins, and memory.
#include "bench.h"

#include <game/world.h>

#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#define LEAST_ROUNDS 5
#define SECONDS_PER_RACE 1.0
#define HUGE_PAGE ((size_t)2 << 20)

double bench_units_per_second;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_cpu_seconds(void) {
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

static double time_side(const bench_race *race, void (*side)(void *data)) {
    if (!side) {
        return 0;
    }
    clockid_t clock = race->wall_clock   ? CLOCK_MONOTONIC
                      : race->own_thread ? CLOCK_THREAD_CPUTIME_ID
                                         : CLOCK_PROCESS_CPUTIME_ID;
    double start = seconds_on(clock);
    side(race->data);
    return seconds_on(clock) - start;
}

/// Adds up our time and the peer's.
static bool run_round(const bench_race *race, uint32_t round, double seconds[2],
                      cadre_error *error) {
    for (uint32_t step = 0; step < race->steps || step == 0; step++) {
        if (race->prepare) {
            race->prepare(race->data);
        }
        // Whoever goes first finds the prepared data in the cache.
        for (uint32_t turn = 0; turn < 2; turn++) {
            uint32_t side = (round + step + turn) % 2;
            seconds[side] += time_side(race, side ? race->peer : race->ours);
        }
        if (race->check && !race->check(race->data, error)) {
            return false;
        }
    }
    return true;
}

bool bench_run(const bench_race *race, bench_result *result, cadre_error *error) {
    double best[2] = {INFINITY, INFINITY};
    double start = bench_cpu_seconds();
    for (uint32_t round = 0;
         race->rounds ? round < race->rounds
                      : round < LEAST_ROUNDS || bench_cpu_seconds() - start < SECONDS_PER_RACE;
         round++) {
        double seconds[2] = {0, 0};
        if (!run_round(race, round, seconds, error)) {
            return false;
        }
        best[0] = fmin(best[0], seconds[0]);
        best[1] = fmin(best[1], seconds[1]);
    }
    double scale = bench_units_per_second / (race->units > 0 ? race->units : 1);
    result->cadre = best[0] * scale;
    result->peer = best[1] * scale;
    return true;
}

cadre_registry *bench_open_plugins(const cadre_registry_options *options,
                                   const cadre_plugin *built_in, const char *const *plugins,
                                   cadre_error *error) {
    const cadre_registry_options one_thread = {.threads = 1};
    cadre_registry *registry = cadre_registry_create(options ? options : &one_thread, error);
    if (!registry) {
        return NULL;
    }
    bool loaded = cadre_registry_add(registry, &cadre_tables_plugin, error) &&
                  (!built_in || cadre_registry_add(registry, built_in, error));
    for (; loaded && plugins && *plugins; plugins++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/plugins/%s.so", BUILD_FOLDER, *plugins);
        loaded = cadre_registry_load(registry, path, error) != NULL;
    }
    if (!loaded || !cadre_registry_open(registry, error)) {
        cadre_registry_destroy(registry);
        return NULL;
    }
    return registry;
}

void *bench_allocate(size_t count, size_t element_size) {
    size_t size = (count * element_size / 64 + 1) * 64;
    void *block = NULL;
    if (posix_memalign(&block, size >= 2 * HUGE_PAGE ? HUGE_PAGE : 64, size) != 0) {
        fprintf(stderr, "bench: there is no memory for %zu bytes\n", size);
        exit(2);
    }
    // The peers get the huge pages that the engine's allocator asks for.
    if (size >= 2 * HUGE_PAGE) {
        (void)madvise(block, size - size % HUGE_PAGE, MADV_HUGEPAGE);
    }
    return memset(block, 0, size);
}

static const cadre_model *only_model(void *self, cadre_asset asset) {
    return asset.hash == BENCH_MODEL.hash ? self : NULL;
}

static const char *no_path(void *self, cadre_asset asset) {
    (void)self, (void)asset;
    return NULL;
}

static const cadre_assets assets = {.size = sizeof assets, .model = only_model, .path = no_path};
static const cadre_plugin one_model = {CADRE_PLUGIN_HEAD("one_model", "1.0.0"),
                                       .context_size = sizeof(cadre_model),
                                       .provides = CADRE_PROVIDES({CADRE_ASSETS, &assets})};

cadre_registry *bench_open_with_model(const cadre_model *model, const char *const *plugins,
                                      cadre_error *error) {
    cadre_registry *registry = bench_open_plugins(NULL, &one_model, plugins, error);
    if (registry) {
        *(cadre_model *)cadre_registry_named(registry, "one_model")->context = *model;
    }
    return registry;
}

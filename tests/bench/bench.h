// The benchmark: each row times Cadre and a peer on the same data, in turns, in one process.
//
// To add rows, write a file that ends with BENCH_FAMILY and name it in meson.build:
//
//     static bool run_copy(bench_result *result, cadre_error *error) {
//         scene data = ...;
//         bench_race race = {.data = &data, .ours = copy, .peer = copy_plainly, .check = agree,
//                            .units = ENTITIES};
//         return bench_run(&race, result, error);
//     }
//     BENCH_FAMILY({"copy", "ns/entity", "memcpy", .floor = 0.8, .goal = 1, .run = run_copy})
#pragma once

#include <cadre/assets.h>
#include <kernel/registry.h>

/// Costs, in the row's unit.
typedef struct bench_result {
    double cadre;
    double peer;
    char note[200]; ///< Anything else that the row measured, for a person.
} bench_result;

typedef struct bench_row {
    const char *name;
    const char *unit;      ///< For bench_run it begins with "ns", "us" or "ms".
    const char *peer_name; ///< Null for a figure that is only stated.
    double floor, goal;    ///< For the peer's cost over ours.
    /// False if the row could not run, or if the answers differ. Null if the peer is missing.
    bool (*run)(bench_result *result, cadre_error *error);
} bench_row;

/// Registers rows, given as initialisers.
#define BENCH_FAMILY(...)                                                                          \
    __attribute__((constructor)) static void add_family(void) {                                    \
        static const bench_row rows[] = {__VA_ARGS__};                                             \
        bench_add_rows(rows, CADRE_COUNT(rows));                                                   \
    }

void bench_add_rows(const bench_row *rows, uint32_t count);

/// A step is `prepare`, then `ours` and `peer` in alternating order, then `check`. Each side's cost
/// is that of its best round, so make a round long enough to hold any work that recurs.
typedef struct bench_race {
    void *data;
    void (*prepare)(void *data); ///< Optional, and not timed.
    void (*ours)(void *data);
    void (*peer)(void *data);                      ///< Optional.
    bool (*check)(void *data, cadre_error *error); ///< Whether the answers agree; not timed.
    double units;                                  ///< Done in a round; 0 for 1.
    uint32_t steps;                                ///< In a round; 0 for 1.
    uint32_t rounds;                               ///< 0 for as many as fit in about a second.
    bool wall_clock; ///< For work on several threads. Otherwise time is the process's CPU time.
    bool own_thread; ///< Only the caller's CPU time, where a driver's threads work beside it.
} bench_race;

/// Sets the result's two costs.
bool bench_run(const bench_race *race, bench_result *result, cadre_error *error);

double bench_cpu_seconds(void);

/// Loads and opens these of our plugins, from CADRE_NAMES. Null `options` mean one thread. The
/// optional `built_in` plugin is added first: a row's own entity types, say.
cadre_registry *bench_open_plugins(const cadre_registry_options *options,
                                   const cadre_plugin *built_in, const char *const *plugins,
                                   cadre_error *error);

#define BENCH_MODEL ((cadre_asset){1})

/// The same, on one thread, with assets in which BENCH_MODEL is this model.
cadre_registry *bench_open_with_model(const cadre_model *model, const char *const *plugins,
                                      cadre_error *error);

/// Zeroed and aligned to 64 bytes, for `free`. The program ends if there is no memory.
void *bench_allocate(size_t count, size_t element_size);

// The macros BUILD_FOLDER and SOURCE_FOLDER are the paths of those folders.

/// What the runner sets before each row: how many of its unit's times make a second.
extern double bench_units_per_second;

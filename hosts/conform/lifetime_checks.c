// What every plugin must stand: being opened and closed, again and again and side by side, by a
// host that is short of memory or older than it.
#include "exercise.h"
#include "fence.h"
#include "probe.h"

#include <dirent.h>
#include <inttypes.h>
#include <unistd.h>

static uint64_t digest_of(const conform_trial *trial, bench_options options, uint32_t steps) {
    exercise run;
    cadre_error error;
    conform_require(exercise_run(&run, trial, options, steps, &error), &error);
    return run.digest;
}

/// Starting a device or reading a game's models takes as long as a hundred plain openings.
static bool is_slow_to_open(const conform_trial *trial) {
    return trial->subject->aspects & ASPECT_RENDERER || trial->options->game;
}

static void check_opens(const conform_trial *trial) {
    bench self;
    bench_open(&self, trial, (bench_options){0});
    bench_close(&self);
}

/// An exercise kills its entities off, so the long run has a world of its own.
static void check_runs(const conform_trial *trial) {
    digest_of(trial, (bench_options){0}, EXERCISE_STEPS);
    bench self;
    cadre_error error;
    bench_open(&self, trial, (bench_options){0});
    conform_require(population_settle(&self, 3, &error), &error);
    script_ticks(&self, trial->subject->aspects & ASPECT_AI ? LONGEST_AI_RUN : LONGEST_RUN);
    bench_close(&self);
}

// Reloading

static uint32_t count_entries(const char *folder) {
    uint32_t count = 0;
    DIR *listing = opendir(folder);
    while (listing && readdir(listing)) {
        count++;
    }
    if (listing) {
        closedir(listing);
    }
    return count;
}

/// A thread that has been joined may take a moment more to vanish.
static void expect_no_growth(const char *folder, uint32_t before, uint32_t rounds,
                             const char *what) {
    for (int waits = 0; count_entries(folder) >= before + rounds; waits++) {
        if (waits == 100) {
            conform_fail("%u more rounds of loading and unloading leave %u more %s", rounds,
                         count_entries(folder) - before, what);
        }
        usleep(10000);
    }
}

/// Counting starts after a first round, in which libraries set up what they keep for good.
static void check_reloads(const conform_trial *trial) {
    uint32_t rounds = is_slow_to_open(trial) ? 2 : 10;
    uint64_t first = digest_of(trial, (bench_options){0}, 2);
    uint32_t files = count_entries("/proc/self/fd");
    uint32_t threads = count_entries("/proc/self/task");
    for (uint32_t round = 0; round < rounds; round++) {
        if (digest_of(trial, (bench_options){0}, 2) != first) {
            conform_fail("it behaves differently after it has been unloaded and loaded again");
        }
    }
    expect_no_growth("/proc/self/fd", files, rounds, "open files");
    expect_no_growth("/proc/self/task", threads, rounds, "threads");
}

// Two worlds

/// The other world opens later, closes earlier and has another seed.
static void check_two_worlds(const conform_trial *trial) {
    uint64_t alone = digest_of(trial, (bench_options){0}, EXERCISE_STEPS);
    exercise watched, other;
    cadre_error error;
    conform_require(exercise_begin(&watched, trial, (bench_options){0}, &error) &&
                        exercise_begin(&other, trial, (bench_options){.variant = 1}, &error),
                    &error);
    while (watched.steps < EXERCISE_STEPS / 2) {
        conform_require(exercise_step(&other, &error) && exercise_step(&watched, &error), &error);
    }
    exercise_end(&other);
    while (watched.steps < EXERCISE_STEPS) {
        conform_require(exercise_step(&watched, &error), &error);
    }
    exercise_end(&watched);
    if (watched.digest != alone) {
        conform_fail("a world behaves differently when there is another beside it");
    }
}

// Memory

static void check_memory_balance(const conform_trial *trial) {
    exercise run;
    cadre_error error;
    conform_require(exercise_run(&run, trial, (bench_options){0}, EXERCISE_STEPS, &error), &error);
    ledger_expect_balance(&run.bench.ledger, "once it is closed");
}

/// A refusal may end the exercise with an error, which is how it should be reported.
static void check_memory_refused(const conform_trial *trial) {
    exercise run;
    cadre_error error;
    conform_require(exercise_run(&run, trial, (bench_options){0}, 2, &error), &error);
    uint64_t requests = run.bench.ledger.requests;
    uint64_t stride = requests / (is_slow_to_open(trial) ? 4 : 64) + 1;
    for (uint64_t refused = 1 + trial->options->seed % stride; refused <= requests;
         refused += stride) {
        cadre_error when;
        cadre_fail(&when, "when allocation %" PRIu64 " of %" PRIu64 " is refused", refused,
                   requests);
        fprintf(stderr, "%s:\n", when.message);
        exercise_run(&run, trial, (bench_options){.refused = refused}, 2, &error);
        ledger_expect_balance(&run.bench.ledger, when.message);
    }
}

// The floating-point mode

static void check_float_mode(const conform_trial *trial) {
    exercise run;
    cadre_error error;
    conform_require(exercise_run(&run, trial, (bench_options){0}, 4, &error), &error);
    if (run.bench.float_mode_changed) {
        conform_fail("it changes the floating-point mode %s", run.bench.float_mode_changed);
    }
}

// An older host

static void call_past_the_host(const cadre_host *host, const char *span) {
    (void)host, (void)span;
    conform_fail("it calls `profile`, which is past the size of this host's cadre_host");
}

static void lend_tables(const probe_call *call) {
    const cadre_world_api *api = call->tick->api;
    probe_pass_on(call, fence_lend(call->batch, sizeof *call->batch), fence_lend(api, api->size));
    fence_take_back();
}

/// A plugin that was built against later headers finds nothing past the end of today's tables.
static void make_host_older(cadre_module *module) {
    module->host.size = offsetof(cadre_host, profile);
    module->host.profile = call_past_the_host;
    probe_install(module, lend_tables);
}

static void check_older_host(const conform_trial *trial) {
    fence_means("it reads or writes past the `size` of a struct that the host gave it");
    digest_of(trial, (bench_options){.older_host = true, .alter = make_host_older}, 4);
}

const conform_check lifetime_checks[] = {
    {"plugin.opens", "A plugin opens and closes with its initial settings.",
     "Put the plugins that it needs beside it or on CADRE_PLUGIN_PATH. If it needs a game's "
     "settings or files, name that game with --game.",
     .builds_on = CADRE_NAMES("plugin.slots", "entity.fields"), .run = check_opens},
    {"plugin.runs", "In ordinary use a plugin does not crash, hang, exit or stop the game.",
     "Report a problem with a cadre_error or cadre_reject, and make each call only in a phase that "
     "its header allows. If its types need a game's prefabs or level, name that game with --game.",
     .builds_on = CADRE_NAMES("plugin.opens"), .run = check_runs},
    {"plugin.reloads", "A plugin can be loaded and unloaded any number of times.",
     "In `close`, close every file and join every thread that the plugin has started, and keep "
     "nothing outside its context.",
     .builds_on = CADRE_NAMES("plugin.runs"), .run = check_reloads},
    {"plugin.two_worlds", "Two worlds in one process do not affect each other.",
     "Move whatever changes out of statics: state into an entity's fields, and the host, "
     "interfaces and caches into the plugin's context.",
     .builds_on = CADRE_NAMES("plugin.runs"), .run = check_two_worlds},
    {"plugin.memory_balance", "A plugin frees each block that it allocates, once.",
     "Free it with cadre_free in `close`, or in the `destroy` or `stop` of what it belongs to.",
     .builds_on = CADRE_NAMES("plugin.runs"), .run = check_memory_balance},
    {"plugin.memory_refused", "A plugin survives any allocation failing, and leaks nothing then.",
     "Test what cadre_allocate and cadre_reserve return. `close` is called after a failed `open` "
     "too, so it must cope with a context that is half set up.",
     .builds_on = CADRE_NAMES("plugin.memory_balance"), .provokes = true,
     .run = check_memory_refused},
    {"plugin.float_mode", "A plugin leaves the floating-point mode as it found it.",
     "Link without -ffast-math and -Ofast, which flush denormals in the whole process. Around a "
     "library that changes the mode, use fegetenv and fesetenv.",
     .builds_on = CADRE_NAMES("plugin.runs"), .run = check_float_mode},
    {"plugin.older_host", "A plugin reads and writes no struct past its `size`.",
     "Use cadre_span, test a late member with CADRE_HAS, or copy the struct with cadre_read_sized, "
     "which makes a missing tail zero.",
     .builds_on = CADRE_NAMES("plugin.runs"), .run = check_older_host},
    {0},
};

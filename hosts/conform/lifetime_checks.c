// What every plugin must stand: being opened and closed, again and again and side by side, by a
// host that is short of memory.
#include "malloc_watch.h"
#include "workload.h"

#include <os/process.h>
#include <os/time.h>

#include <inttypes.h>

static uint64_t digest_of(const conform_trial *trial, fixture_options options, uint32_t steps) {
    workload run;
    cadre_error error;
    conform_require(workload_run(&run, trial, options, steps, &error), &error);
    return run.digest;
}

/// Starting a device or reading a game's models takes as long as a hundred plain openings.
static bool is_slow_to_open(const conform_trial *trial) {
    return trial->subject->aspects & ASPECT_RENDERER || trial->options->game;
}

static void check_opens(const conform_trial *trial) {
    fixture self;
    fixture_open(&self, trial, (fixture_options){0});
    fixture_close(&self);
}

/// A workload kills its entities off, so the long run has a world of its own.
static void check_runs(const conform_trial *trial) {
    digest_of(trial, (fixture_options){0}, WORKLOAD_STEPS);
    fixture self;
    cadre_error error;
    fixture_open(&self, trial, (fixture_options){0});
    conform_require(population_fill(&self, 3, &error), &error);
    random_play_ticks(&self, trial->subject->aspects & ASPECT_AI ? LONGEST_AI_RUN : LONGEST_RUN);
    fixture_close(&self);
}

// Reloading

/// A thread that has been joined may take a moment more to vanish.
static void expect_no_growth(uint32_t (*count)(void), uint32_t before, uint32_t rounds,
                             const char *what) {
    for (int waits = 0; count() >= before + rounds; waits++) {
        if (waits == 100) {
            conform_fail("%u more rounds of loading and unloading leave %u more %s", rounds,
                         count() - before, what);
        }
        cadre_sleep_until(cadre_time_ns() + 10000000);
    }
}

/// Counting starts after a first round, in which libraries set up what they keep for good.
static void check_reloads(const conform_trial *trial) {
    uint32_t rounds = is_slow_to_open(trial) ? 2 : 10;
    uint64_t first = digest_of(trial, (fixture_options){0}, 2);
    uint32_t files = cadre_process_open_files();
    uint32_t threads = cadre_process_threads();
    for (uint32_t round = 0; round < rounds; round++) {
        if (digest_of(trial, (fixture_options){0}, 2) != first) {
            conform_fail_with("Keep nothing outside the plugin's context, such as in a file, the "
                              "environment or another library.",
                              "it behaves differently after it has been unloaded and loaded again");
        }
    }
    expect_no_growth(cadre_process_open_files, files, rounds, "open files");
    expect_no_growth(cadre_process_threads, threads, rounds, "threads");
}

// Two worlds

/// The other world opens later, closes earlier and has another seed.
static void check_two_worlds(const conform_trial *trial) {
    uint64_t alone = digest_of(trial, (fixture_options){0}, WORKLOAD_STEPS);
    workload watched, other;
    cadre_error error;
    conform_require(workload_begin(&watched, trial, (fixture_options){0}, &error) &&
                        workload_begin(&other, trial, (fixture_options){.variant = 1}, &error),
                    &error);
    while (watched.steps < WORKLOAD_STEPS / 2) {
        conform_require(workload_step(&other, &error) && workload_step(&watched, &error), &error);
    }
    workload_end(&other);
    while (watched.steps < WORKLOAD_STEPS) {
        conform_require(workload_step(&watched, &error), &error);
    }
    workload_end(&watched);
    if (watched.digest != alone) {
        conform_fail("a world behaves differently when there is another beside it");
    }
}

// Memory

/// Fails the check if a block of the host's is left.
static void use_and_close(const conform_trial *trial) {
    workload run;
    cadre_error error;
    conform_require(workload_run(&run, trial, (fixture_options){0}, WORKLOAD_STEPS, &error),
                    &error);
    checked_allocator_expect_no_leak(&run.fixture.allocator, "once it is closed");
    if (trial->subject->aspects & ASPECT_ENTITIES) {
        fixture_open(&run.fixture, trial, (fixture_options){0});
        random_play_begin_busy(&run.fixture);
        for (uint32_t tick = 0; tick < 20; tick++) {
            random_play_busy_tick(&run.fixture);
        }
        fixture_close(&run.fixture);
        checked_allocator_expect_no_leak(&run.fixture.allocator, "once it is closed");
    }
}

/// The library stays loaded after a first world, in which it may set up what it keeps for good.
static void check_memory_balance(const conform_trial *trial) {
    conform_load(trial);
    use_and_close(trial);
    malloc_watch_remember();
    use_and_close(trial);
    malloc_watch_expect_no_leak();
}

/// A refusal may end the workload with an error, which is how it should be reported.
static void check_memory_refused(const conform_trial *trial) {
    workload run;
    cadre_error error;
    conform_require(workload_run(&run, trial, (fixture_options){0}, 2, &error), &error);
    uint64_t requests = run.fixture.allocator.requests;
    uint64_t stride = requests / (is_slow_to_open(trial) ? 4 : 64) + 1;
    for (uint64_t refused = 1 + trial->options->seed % stride; refused <= requests;
         refused += stride) {
        cadre_error when;
        cadre_fail(&when, "when allocation %" PRIu64 " of %" PRIu64 " is refused", refused,
                   requests);
        fprintf(stderr, "%s:\n", when.message);
        workload_run(&run, trial, (fixture_options){.refused = refused}, 2, &error);
        checked_allocator_expect_no_leak(&run.fixture.allocator, when.message);
    }
}

// The floating-point mode

static void check_float_mode(const conform_trial *trial) {
    workload run;
    cadre_error error;
    conform_require(workload_run(&run, trial, (fixture_options){0}, 4, &error), &error);
    if (run.fixture.float_mode_changed) {
        conform_fail("it changes the floating-point mode %s", run.fixture.float_mode_changed);
    }
}

const conform_check opening_checks[] = {
    {"plugin.opens", "A plugin opens and closes with its initial settings.",
     "Put the plugins that it needs beside it or on CADRE_PLUGIN_PATH. If it needs a game's "
     "settings or files, name that game with --game.",
     .builds_on = CADRE_NAMES("plugin.slots", "entity.fields"), .run = check_opens},
    {"plugin.runs", "In ordinary use a plugin does not crash, hang, exit or stop the game.",
     "Report a problem with a cadre_error or cadre_reject, and make each call only in a phase that "
     "its header allows. If its types need a game's prefabs or level, name that game with --game.",
     .builds_on = CADRE_NAMES("plugin.opens"), .run = check_runs},
    {0},
};

const conform_check lifetime_checks[] = {
    {"plugin.reloads", "A plugin can be loaded and unloaded any number of times.",
     "In `close`, close every file and join every thread that the plugin has started.",
     .builds_on = CADRE_NAMES("plugin.runs", "entity.processes"), .run = check_reloads},
    {"plugin.two_worlds", "Two worlds in one process do not affect each other.",
     "Move whatever changes out of statics: state into an entity's fields, and the host, "
     "interfaces and caches into the plugin's context.",
     .builds_on = CADRE_NAMES("plugin.runs", "entity.statics"), .run = check_two_worlds},
    {"plugin.memory_balance", "A plugin frees each block that it allocates, once.",
     "Free it with cadre_free in `close`, or in the `destroy` or `stop` of what it belongs to.",
     .builds_on = CADRE_NAMES("plugin.runs", "entity.random_values", "entity.random_messages"),
     .run = check_memory_balance},
    {"plugin.memory_refused", "A plugin survives any allocation failing, and leaks nothing then.",
     "Test what cadre_allocate and cadre_reserve return. `close` is called after a failed `open` "
     "too, so it must cope with a context that is half set up.",
     .builds_on = CADRE_NAMES("plugin.memory_balance"), .provokes = true,
     .run = check_memory_refused},
    {"plugin.float_mode", "A plugin leaves the floating-point mode as it found it.",
     "Link without -ffast-math and -Ofast, which flush denormals in the whole process. Around a "
     "library that changes the mode, use fegetenv and fesetenv.",
     .builds_on = CADRE_NAMES("plugin.runs"), .run = check_float_mode},
    {0},
};

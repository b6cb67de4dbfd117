// Whether the same seed and input give the same state: in another process, on other threads, after
// a load, and whatever the bytes that are not state hold. All of them run as a server does.
#include "hash_log.h"

#include <game/synctest.h>
#include <os/pages.h>
#include <os/process.h>

#include <errno.h>
#include <stdlib.h>

static void open_busy(fixture *self, const conform_trial *trial, fixture_options options) {
    options.server = true;
    fixture_open(self, trial, options);
    random_play_begin_busy(self);
}

static hash_log run_busy(const conform_trial *trial, fixture_options options, hash_log_step *step) {
    fixture self;
    open_busy(&self, trial, options);
    hash_log run = hash_log_record(&self, LOGGED_TICKS, step);
    fixture_close(&self);
    return run;
}

// Processes

/// A fork would load libraries and find memory at its parent's addresses, so it takes those first.
static void move_addresses(void) {
    for (size_t size = 1 << 24; size >= 4096; size /= 2) {
        for (int i = 0; i < 16; i++) {
            cadre_pages_reserve(NULL, size);
        }
    }
    for (size_t size = 16; size < 100000; size += size / 8) {
        void *volatile taken = malloc(size);
        (void)taken; // NOLINT(clang-analyzer-unix.Malloc): it is to stay taken.
    }
}

typedef struct other_process {
    const conform_trial *trial;
    FILE *answer;
} other_process;

static void be_the_other_process(const void *user) {
    const other_process *self = user;
    cadre_bytes bytes = {0};
    cadre_error error;
    move_addresses();
    hash_log run = run_busy(self->trial, (fixture_options){.junk = 0x3c}, random_play_busy_tick);
    conform_require(cadre_image_compress(run.last, NULL, &bytes, &error), &error);
    // A write that fails leaves the answer short, which its reader notices.
    fwrite(&run, sizeof run, 1, self->answer);
    fwrite(&bytes.size, sizeof bytes.size, 1, self->answer);
    fwrite(bytes.data, 1, bytes.size, self->answer);
    fflush(self->answer);
}

/// Returns what it wrote.
static FILE *run_other_process(const conform_trial *trial) {
    other_process other = {trial, tmpfile()};
    if (!other.answer) {
        conform_skip("cannot make a temporary file: %s", strerror(errno));
    }
    cadre_child_result child;
    cadre_error error;
    if (!cadre_child_run(be_the_other_process, &other, INFINITY, &child, &error)) {
        conform_skip("%s", error.message);
    }
    fputs(child.output, stderr);
    return other.answer;
}

static hash_log run_in_another_process(const conform_trial *trial) {
    FILE *answer = run_other_process(trial);
    hash_log run;
    size_t size;
    cadre_bytes bytes = {0};
    cadre_error error = trial->verdict->detail;
    rewind(answer);
    if (fread(&run, sizeof run, 1, answer) != 1 || fread(&size, sizeof size, 1, answer) != 1 ||
        !cadre_bytes_extend(&bytes, size) || fread(bytes.data, 1, size, answer) != size) {
        conform_fail("in another process, %s",
                     trial->verdict->outcome ? error.message : "it crashed or exited");
    }
    fclose(answer);
    run.last = cadre_image_decompress(cadre_reader_of(&bytes), NULL, CADRE_MAX_IMAGE_SIZE, &error);
    conform_require(run.last, &error);
    return run;
}

static void check_processes(const conform_trial *trial) {
    hash_log there = run_in_another_process(trial);
    hash_log here = run_busy(trial, (fixture_options){0}, random_play_busy_tick);
    hash_log_expect_same(&here, &there, "two processes");
}

// Threads

static hash_log run_crowded(const conform_trial *trial, fixture_options options) {
    fixture self;
    cadre_error error;
    open_busy(&self, trial, options);
    for (uint32_t type = 0; population_next_type(&self, &type); type++) {
        if (cadre_world_type(self.world, type)->vtable->parallel) {
            conform_require(population_add_crowd(&self, type, MOST_ENTITIES, &error), &error);
        }
    }
    hash_log run = hash_log_record(&self, LOGGED_TICKS / 2, random_play_busy_tick);
    fixture_close(&self);
    return run;
}

static void check_threads(const conform_trial *trial) {
    hash_log alone = run_crowded(trial, (fixture_options){.threads = 1});
    hash_log together = run_crowded(trial, (fixture_options){.threads = 5});
    hash_log_expect_same(&alone, &together, "runs on 1 and 5 threads");
    hash_log scalar = run_crowded(trial, (fixture_options){.scalar = true});
    hash_log_expect_same(&alone, &scalar, "runs with and without SIMD");
}

// Resuming

/// Leaves the world with `slices` of the next tick's thinking done.
static void run_into(fixture *self, uint32_t tick, uint32_t slices) {
    cadre_error error;
    while (cadre_world_header_of(self->world)->tick < tick) {
        random_play_busy_tick(self);
    }
    while (slices--) {
        conform_require(cadre_world_think(self->world, &error), &error);
    }
}

static void check_resume(const conform_trial *trial) {
    hash_log whole = run_busy(trial, (fixture_options){0}, random_play_busy_tick);
    fixture saved;
    cadre_error error;
    cadre_snapshot snapshot = {0};
    open_busy(&saved, trial, (fixture_options){0});
    for (uint32_t i = 0; i < 3; i++) {
        fixture loaded;
        run_into(&saved, 1 + 11 * i, i);
        fixture_open(&loaded, trial, (fixture_options){.server = true});
        fixture_copy_world(&saved, &loaded);
        hash_log resumed = hash_log_record(&loaded, LOGGED_TICKS, random_play_busy_tick);
        hash_log_expect_same(&whole, &resumed, "a run and one that was saved and loaded");
        fixture_close(&loaded);
    }
    conform_require(cadre_world_snapshot(saved.world, &snapshot, &error), &error);
    run_into(&saved, LOGGED_TICKS, 1);
    conform_require(cadre_world_restore(saved.world, &snapshot, &error), &error);
    hash_log again = hash_log_record(&saved, LOGGED_TICKS, random_play_busy_tick);
    hash_log_expect_same(&whole, &again, "a run and one that was rolled back");
}

// Undeclared members

static void tick_with_unused_bytes(fixture *self, uint8_t filler) {
    cadre_bytes record = {0};
    cadre_error error;
    conform_require(cadre_fill_unused(self->world, filler, &record, &error), &error);
    cadre_bytes_free(&record);
    random_play_busy_tick(self);
}

static void tick_with_zeros(fixture *self) {
    tick_with_unused_bytes(self, 0);
}

/// The junk varies, since a forgotten member may matter at only some values.
static void tick_with_junk(fixture *self) {
    tick_with_unused_bytes(self,
                           (uint8_t)(1 + cadre_world_header_of(self->world)->tick * 127 % 255));
}

static void check_undeclared(const conform_trial *trial) {
    hash_log plain = run_busy(trial, (fixture_options){0}, random_play_busy_tick);
    hash_log junk = run_busy(trial, (fixture_options){0}, tick_with_junk);
    hash_log_expect_same(&plain, &junk, "a run and one with junk in the bytes that no field has");
    hash_log zeros = run_busy(trial, (fixture_options){0}, tick_with_zeros);
    hash_log_expect_same(&plain, &zeros, "a run and one with zeros in the bytes that no field has");
}

#define SOUND_SO_FAR "plugin.two_worlds", "entity.random_values", "entity.random_messages"

const conform_check determinism_checks[] = {
    {"entity.processes", "The same seed and input give the same state in every process.",
     "Let no address, process id, clock or uninitialised memory reach the state or decide an "
     "order.",
     ASPECT_ENTITIES, CADRE_NAMES(SOUND_SO_FAR), .run = check_processes},
    {"entity.threads", "Neither the number of threads nor the SIMD level changes the state.",
     "A parallel update writes only its batch, and never its context: drop `.parallel` otherwise. "
     "Cut jobs into pieces of a fixed size, and merge their results in the pieces' order.",
     ASPECT_ENTITIES, CADRE_NAMES("entity.processes"), .run = check_threads},
    {"entity.undeclared", "Only what a field table declares has any effect.",
     "Declare the member that is missing from the table, which may be small enough to hide in "
     "padding. Read no item of a list past its count, and no text past its end.",
     ASPECT_ENTITIES, CADRE_NAMES("entity.processes"), .run = check_undeclared},
    {"entity.resume", "A world that is saved and loaded, or rolled back, goes on as it would have.",
     "Move what the plugin remembers from its context into an entity's fields. The context may "
     "hold only what can be worked out from those again, and `restored` must drop it.",
     ASPECT_ENTITIES, CADRE_NAMES("entity.undeclared"), .run = check_resume},
    {0},
};

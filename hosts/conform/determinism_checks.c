// Whether the same seed and input give the same state: in another process, on other threads, after
// a load, and whatever the bytes that are not state hold. All of them run as a server does.
#include "history.h"

#include <game/synctest.h>

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void open_lively(bench *self, const conform_trial *trial, bench_options options) {
    options.server = true;
    bench_open(self, trial, options);
    script_begin_lively(self);
}

static history run_lively(const conform_trial *trial, bench_options options, history_step *step) {
    bench self;
    open_lively(&self, trial, options);
    history run = history_record(&self, HISTORY_TICKS, step);
    bench_close(&self);
    return run;
}

// Processes

/// A fork would load libraries and find memory at its parent's addresses, so it takes those first.
static void move_addresses(void) {
    for (size_t size = 1 << 24; size >= 4096; size /= 2) {
        for (int i = 0; i < 16; i++) {
            (void)mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        }
    }
    for (size_t size = 16; size < 100000; size += size / 8) {
        void *volatile taken = malloc(size);
        (void)taken; // NOLINT(clang-analyzer-unix.Malloc): it is to stay taken.
    }
}

_Noreturn static void be_the_other_process(const conform_trial *trial, FILE *answer) {
    cadre_bytes bytes = {0};
    cadre_error error;
    move_addresses();
    history run = run_lively(trial, (bench_options){.junk = 0x3c}, script_lively_tick);
    conform_require(cadre_image_compress(run.last, NULL, &bytes, &error), &error);
    bool written = fwrite(&run, sizeof run, 1, answer) == 1 &&
                   fwrite(&bytes.size, sizeof bytes.size, 1, answer) == 1 &&
                   fwrite(bytes.data, 1, bytes.size, answer) == bytes.size && fflush(answer) == 0;
    _exit(!written);
}

static history run_in_another_process(const conform_trial *trial) {
    FILE *answer = fdopen(memfd_create("history", MFD_CLOEXEC), "w+");
    pid_t other = answer ? fork() : -1;
    if (other < 0) {
        conform_skip("cannot start a process: %s", strerror(errno));
    }
    if (other == 0) {
        be_the_other_process(trial, answer);
    }
    waitpid(other, NULL, 0);
    history run;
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
    history there = run_in_another_process(trial);
    history here = run_lively(trial, (bench_options){0}, script_lively_tick);
    history_expect_same(&here, &there, "two processes");
}

// Threads

static history run_crowded(const conform_trial *trial, bench_options options) {
    bench self;
    cadre_error error;
    open_lively(&self, trial, options);
    for (uint32_t type = 0; population_next_type(&self, &type); type++) {
        if (cadre_world_type(self.world, type)->vtable->parallel) {
            conform_require(population_add_crowd(&self, type, MOST_ENTITIES, &error), &error);
        }
    }
    history run = history_record(&self, HISTORY_TICKS / 2, script_lively_tick);
    bench_close(&self);
    return run;
}

static void check_threads(const conform_trial *trial) {
    history alone = run_crowded(trial, (bench_options){.threads = 1});
    history together = run_crowded(trial, (bench_options){.threads = 5});
    history_expect_same(&alone, &together, "runs on 1 and 5 threads");
    history scalar = run_crowded(trial, (bench_options){.scalar = true});
    history_expect_same(&alone, &scalar, "runs with and without SIMD");
}

// Resuming

/// Leaves the world with `slices` of the next tick's thinking done.
static void run_into(bench *self, uint32_t tick, uint32_t slices) {
    cadre_error error;
    while (cadre_world_header_of(self->world)->tick < tick) {
        script_lively_tick(self);
    }
    while (slices--) {
        conform_require(cadre_world_think(self->world, &error), &error);
    }
}

static void check_resume(const conform_trial *trial) {
    history whole = run_lively(trial, (bench_options){0}, script_lively_tick);
    bench saved;
    cadre_error error;
    cadre_snapshot snapshot = {0};
    open_lively(&saved, trial, (bench_options){0});
    for (uint32_t i = 0; i < 3; i++) {
        bench loaded;
        run_into(&saved, 1 + 11 * i, i);
        bench_open(&loaded, trial, (bench_options){.server = true});
        history_carry_over(&saved, &loaded);
        history resumed = history_record(&loaded, HISTORY_TICKS, script_lively_tick);
        history_expect_same(&whole, &resumed, "a run and one that was saved and loaded");
        bench_close(&loaded);
    }
    conform_require(cadre_world_snapshot(saved.world, &snapshot, &error), &error);
    run_into(&saved, HISTORY_TICKS, 1);
    conform_require(cadre_world_restore(saved.world, &snapshot, &error), &error);
    history again = history_record(&saved, HISTORY_TICKS, script_lively_tick);
    history_expect_same(&whole, &again, "a run and one that was rolled back");
}

// Undeclared members

static void tick_with_unused_bytes(bench *self, uint8_t filler) {
    cadre_bytes record = {0};
    cadre_error error;
    conform_require(cadre_fill_unused(self->world, filler, &record, &error), &error);
    cadre_bytes_free(&record);
    script_lively_tick(self);
}

static void tick_with_zeros(bench *self) {
    tick_with_unused_bytes(self, 0);
}

/// The junk varies, since a forgotten member may matter at only some values.
static void tick_with_junk(bench *self) {
    tick_with_unused_bytes(self,
                           (uint8_t)(1 + cadre_world_header_of(self->world)->tick * 127 % 255));
}

static void check_undeclared(const conform_trial *trial) {
    history plain = run_lively(trial, (bench_options){0}, script_lively_tick);
    history junk = run_lively(trial, (bench_options){0}, tick_with_junk);
    history_expect_same(&plain, &junk, "a run and one with junk in the bytes that no field has");
    history zeros = run_lively(trial, (bench_options){0}, tick_with_zeros);
    history_expect_same(&plain, &zeros, "a run and one with zeros in the bytes that no field has");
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

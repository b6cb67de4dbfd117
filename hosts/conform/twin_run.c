// Plays a scenario with some variations, in a child process.
#include "twin_run.h"

#include "child.h"
#include "statics.h"

#include <game/synctest.h>
#include <os/pages.h>

#include <errno.h>
#include <stdlib.h>
#include <time.h>

enum {
    TICKS_ROLLED_BACK = 3,
    MOST_RUNS = 24,
    STACK_MARGIN = 1 << 18,
    /// A slow plugin gets more time, to come this far.
    FEWEST_TIMED_TICKS = 1000,
};

typedef struct twin {
    twin_plan plan;
    twin_run *run;
    FILE *image;
    fixture fixture;
    statics_image statics;
} twin;

/// All the runs are mapped at once, so that each twin finds the same addresses free.
static struct {
    twin_run *runs;
    uint32_t count;
    uintptr_t stack;
} shared;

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

static void open_twin(twin *self) {
    uint32_t varies = self->plan.variations;
    fixture_options options = {
        .server = !(varies & VARY_VIEW),
        .threads = varies & VARY_THREADS ? 5 : 1,
        .scalar = varies & VARY_SIMD,
        .reverses_jobs = varies & VARY_JOB_ORDER,
        .junk = varies & VARY_HEAP ? 0x42 : 0,
        .stack_junk = varies & VARY_STACK ? 0x42 : 0,
    };
    self->plan.played->open(&self->fixture, self->plan.trial, options);
    free(self->statics.bytes);
    self->statics = statics_take(&self->fixture.module->library.object);
}

static void keep_statics(twin *self) {
    const cadre_library_memory *memory = &self->statics.memory;
    twin_run *run = self->run;
    run->statics_address = (uintptr_t)memory->statics - memory->base;
    run->statics_size =
        memory->statics_size < MOST_STATICS_SIZE ? memory->statics_size : MOST_STATICS_SIZE;
    cadre_library_copy(run->statics, memory->statics, run->statics_size);
    memcpy(run->opened_statics, self->statics.bytes, run->statics_size);
}

/// It saves between two slices of thinking, and loads in a plugin that has just been opened.
static void save_and_load(twin *self, uint32_t slices) {
    cadre_error error;
    while (slices--) {
        conform_require(cadre_world_think(self->fixture.world, &error), &error);
    }
    cadre_bytes save = fixture_save(&self->fixture);
    fixture_close(&self->fixture);
    open_twin(self);
    fixture_load(&self->fixture, &save);
}

/// The ticks that are undone have other input, as a prediction has.
static void roll_back(twin *self) {
    cadre_snapshot snapshot = {0};
    cadre_error error;
    conform_require(cadre_world_snapshot(self->fixture.world, &snapshot, &error), &error);
    self->fixture.seed++;
    for (uint32_t i = 0; i < TICKS_ROLLED_BACK; i++) {
        self->plan.played->tick(&self->fixture);
    }
    self->fixture.seed--;
    conform_require(cadre_world_restore(self->fixture.world, &snapshot, &error), &error);
    cadre_snapshot_free(&snapshot);
}

static void interrupt(twin *self, uint32_t count) {
    if (self->plan.variations & VARY_STATICS) {
        statics_put_back(&self->statics);
    }
    if (self->plan.variations & VARY_BY_LOADING) {
        save_and_load(self, count % CADRE_THINK_SLICES);
    }
    if (self->plan.variations & VARY_BY_ROLLING_BACK) {
        roll_back(self);
    }
}

/// The junk varies, since a forgotten member may matter at only some values.
static void fill_gaps(twin *self, uint32_t tick) {
    uint32_t varies = self->plan.variations;
    cadre_bytes record = {0};
    cadre_error error;
    if (varies & (VARY_GAPS_WITH_JUNK | VARY_GAPS_WITH_ZEROS)) {
        uint8_t filler = varies & VARY_GAPS_WITH_JUNK ? (uint8_t)(1 + tick * 127 % 255) : 0;
        conform_require(cadre_fill_unused(self->fixture.world, filler, &record, &error), &error);
    }
    cadre_bytes_free(&record);
}

static void trace_call(fixture *self, void *user, bool begins) {
    twin_run *run = user;
    if (begins && run->call_count < MOST_TRACED_CALLS) {
        traced_call *call = &run->calls[run->call_count++];
        call->hash = cadre_world_hash(self->world);
        snprintf(call->name, sizeof call->name, "%s", self->trial->verdict->call);
    } else if (!begins && run->call_count && conform_is_calling_subject()) {
        // By now it is known which handler that was.
        snprintf(run->calls[run->call_count - 1].name, sizeof run->calls->name, "%s",
                 self->trial->verdict->call);
    }
}

static void make_step(twin *self, uint32_t step) {
    const twin_plan *plan = &self->plan;
    if (step % plan->period == 2) {
        interrupt(self, step / plan->period);
    }
    fill_gaps(self, step);
    if (plan->is_traced && step == plan->ticks) {
        self->fixture.observer = trace_call;
        self->fixture.observer_user = self->run;
    }
    (step ? plan->played->tick : plan->played->populate)(&self->fixture);
    self->run->hashes[step] = cadre_world_hash(self->fixture.world);
    self->run->steps++;
}

static bool is_out_of_time(const twin *self, uint32_t step) {
    if (!self->plan.is_timed || step % 16) {
        return false;
    }
    double allowed = self->plan.played->seconds * (step < FEWEST_TIMED_TICKS ? 3 : 1);
    return (double)clock() / CLOCKS_PER_SEC > allowed;
}

static void be_the_twin(const void *user) {
    twin *self = conform_allocate(1, sizeof *self);
    *self = *(const twin *)user;
    conform_go_on_in_child();
    if (self->plan.variations & VARY_ADDRESSES) {
        move_addresses();
    }
    open_twin(self);
    for (uint32_t step = 0; step <= self->plan.ticks; step++) {
        make_step(self, step);
        if (step && is_out_of_time(self, step)) {
            break;
        }
    }
    if (self->image) {
        keep_statics(self);
        cadre_bytes save = fixture_save(&self->fixture);
        fwrite(save.data, 1, save.size, self->image);
        fflush(self->image);
    }
    self->run->failed = false;
}

/// Null if it was not written whole.
static cadre_image *read_image(FILE *file) {
    cadre_bytes bytes = {0};
    cadre_error ignored;
    char block[4096];
    rewind(file);
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;) {
        cadre_put(&bytes, block, size);
    }
    fclose(file);
    cadre_image *image =
        cadre_image_decompress(cadre_reader_of(&bytes), NULL, CADRE_MAX_IMAGE_SIZE, &ignored);
    cadre_bytes_free(&bytes);
    return image;
}

/// Twins start at one depth of the stack, wherever they were started from, unless that is varied.
static void start_twin(const void *user) {
    const twin *self = user;
    uintptr_t depth = (uintptr_t)__builtin_frame_address(0) - shared.stack;
    volatile char *padding =
        __builtin_alloca(depth + (self->plan.variations & VARY_ADDRESSES ? 4160 : 0));
    padding[0] = 0;
    be_the_twin(user);
    padding[0] = 1;
}

static twin_run *next_run(void) {
    if (!shared.runs) {
        shared.runs = cadre_pages_share(MOST_RUNS * sizeof *shared.runs);
        shared.stack = (uintptr_t)__builtin_frame_address(0) - STACK_MARGIN;
    }
    if (!shared.runs || shared.count == MOST_RUNS) {
        conform_skip("cannot share memory with a process: %s", strerror(errno));
    }
    return &shared.runs[shared.count++];
}

const twin_run *twin_run_of(twin_plan plan) {
    twin self = {.plan = plan, .run = next_run()};
    self.image = plan.is_traced ? tmpfile() : NULL;
    self.run->failed = true;
    cadre_child_result child;
    cadre_error error;
    if (!cadre_child_run(start_twin, &self, INFINITY, &child, &error)) {
        conform_skip("%s", error.message);
    }
    if (self.run->failed) {
        fputs(child.output, stderr);
        child_explain_death(plan.trial, &child);
    }
    if (plan.trial->verdict->outcome == CONFORM_SKIPPED) {
        conform_skip("%s", plan.trial->verdict->detail.message);
    }
    self.run->image = self.image ? read_image(self.image) : NULL;
    return self.run;
}

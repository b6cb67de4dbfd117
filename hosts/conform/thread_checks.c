// Whether a plugin is safe on many threads. Its races are found without running two at once.
#include "call_hook.h"
#include "statics.h"
#include "twins.h"

#include <xxhash.h>

enum {
    CROWD = 4500, ///< More than two of the kernel's chunks.
    /// A table that is built on first use changes in fewer ticks than this.
    TICKS_WITH_WRITES = 3,
};

static struct {
    const fixture *fixture;
    statics_image statics;
    uint64_t last_tick;
    uint32_t ticks_with_writes;
} watch;

static void add_crowds(fixture *self) {
    cadre_error error;
    random_play_begin_busy(self);
    for (uint32_t type = 0; population_next_type(self, &type); type++) {
        if (cadre_world_type(self->world, type)->vtable->parallel) {
            conform_require(population_add_crowd(self, type, CROWD, &error), &error);
        }
    }
}

static uint64_t hash_of_context(const fixture *self) {
    const cadre_module *module = self->module;
    return XXH3_64bits(module->context, module->library.plugin.context_size) +
           checked_allocator_hash(&self->allocator);
}

static void watch_writes(const hooked_call *call) {
    if (!call->is_parallel) {
        hook_pass_on(call, call->batch, NULL);
        return;
    }
    const cadre_library_memory *memory = &watch.statics.memory;
    uint64_t context = hash_of_context(watch.fixture);
    cadre_library_copy(watch.statics.bytes, memory->statics, memory->statics_size);
    hook_pass_on(call, call->batch, NULL);
    bool in_static = statics_have_changed(&watch.statics);
    if (!in_static && context == hash_of_context(watch.fixture)) {
        return;
    }
    watch.ticks_with_writes += call->tick->number != watch.last_tick;
    watch.last_tick = call->tick->number;
    if (watch.ticks_with_writes == TICKS_WITH_WRITES) {
        conform_fail_with("Keep scratch memory on the stack and totals in cadre_count, or drop "
                          ".parallel.",
                          "the parallel update of %s writes to %s, which all threads share",
                          call->type->state.name,
                          in_static ? "a static variable" : "the plugin's context");
    }
}

/// In a batch of one, each other entity of its type could be a second thread's.
static void pass_on_one_by_one(const hooked_call *call) {
    if (!call->is_parallel) {
        hook_pass_on(call, call->batch, NULL);
        return;
    }
    for (uint32_t i = 0; i < call->batch->count; i++) {
        cadre_batch one = hook_part_of(call, i, 1);
        hook_pass_on(call, &one, NULL);
    }
}

static void check_parallel_types(const conform_trial *trial) {
    fixture self;
    fixture_open(&self, trial, (fixture_options){.server = true, .hook = watch_writes});
    watch.fixture = &self;
    watch.statics = statics_take(&self.module->library.object);
    random_play_begin_busy(&self);
    for (uint32_t tick = 0; tick < 30; tick++) {
        random_play_busy_tick(&self);
    }
    fixture_close(&self);
    fixture_open(&self, trial, (fixture_options){.server = true, .hook = pass_on_one_by_one});
    add_crowds(&self);
    for (uint32_t tick = 0; tick < 4; tick++) {
        random_play_busy_tick(&self);
    }
    fixture_close(&self);
}

static void check_threads(const conform_trial *trial) {
    static const scenario crowded = {fixture_open, add_crowds, random_play_busy_tick, .ticks = 12,
                                     .interruptions = 1};
    if (trial->subject->aspects & ASPECT_PARALLEL) {
        check_parallel_types(trial);
    }
    twins_expect_same(trial, &crowded, VARY_JOB_ORDER);
    twins_expect_same(trial, &crowded, VARY_THREADS | VARY_SIMD);
}

const conform_check thread_checks[] = {
    {"entity.threads",
     "Neither threads, nor the order of jobs, nor the SIMD level changes the state.",
     "A parallel update writes only its batch, and reads no other entity of its type. Drop "
     "`.parallel` otherwise.",
     ASPECT_ENTITIES, CADRE_NAMES("entity.statics"), .run = check_threads},
    {0},
};

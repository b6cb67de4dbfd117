// Whether entity types keep to the batches that they are given, whatever their size.
#include "call_hook.h"
#include "guarded_memory.h"
#include "random_play.h"

#include <stdlib.h>

enum {
    MANY = 300,
    MANY_IN_PARALLEL = 4500, ///< More than two of the kernel's chunks.
};

/// Every other tick, a call is cut into one for each entity.
static void pass_on_in_parts(const hooked_call *call, call_hook *pass_on) {
    if (call->tick->number % 2 == 0 || call->function != call->type->update) {
        pass_on(call);
        return;
    }
    for (uint32_t i = 0; i < call->batch->count; i++) {
        cadre_batch one = hook_part_of(call, i, 1);
        hooked_call part = *call;
        part.batch = &one;
        pass_on(&part);
    }
}

// Bounds

static bool lends_batches;

/// The kernel, and look-ups, still reach the entities themselves. So only changes are copied back.
static void copy_changes(void *target, const void *changed, const void *before, size_t size) {
    for (size_t i = 0; i < size; i++) {
        if (((const uint8_t *)changed)[i] != ((const uint8_t *)before)[i]) {
            ((uint8_t *)target)[i] = ((const uint8_t *)changed)[i];
        }
    }
}

static void lend_batch(const hooked_call *call) {
    const cadre_batch *own = call->batch;
    if (!lends_batches) {
        hook_pass_on(call, own, NULL);
        return;
    }
    const cadre_batch *before = hook_lend_batch(own, &call->type->state, false);
    const cadre_batch *lent = hook_lend_batch(own, &call->type->state, false);
    hook_pass_on(call, lent, NULL);
#define COPY_CHANGES(array, element_size)                                                          \
    copy_changes(own->array, lent->array, before->array, (size_t)own->count *(element_size))
    COPY_CHANGES(positions, sizeof *own->positions);
    COPY_CHANGES(rotations, sizeof *own->rotations);
    COPY_CHANGES(scales, sizeof *own->scales);
    COPY_CHANGES(models, sizeof *own->models);
    COPY_CHANGES(states, call->type->state.size);
    guarded_take_back();
}

/// A tick with copies is not quite the real one, so it is undone.
static void check_bounds(const conform_trial *trial) {
    fixture self;
    cadre_error error;
    cadre_snapshot snapshot = {0};
    guarded_set_message("it reaches outside its batch, or into one from an earlier call");
    fixture_open(&self, trial, (fixture_options){.server = true, .hook = lend_batch});
    conform_require(population_fill(&self, 3, &error), &error);
    for (uint32_t tick = 0; tick < 16; tick++) {
        cadre_random random = fixture_random(&self, "bounds", tick);
        conform_require(cadre_world_snapshot(self.world, &snapshot, &error), &error);
        lends_batches = true;
        guarded_guard_starts(tick % 2);
        for (uint32_t type = 0; tick < 2 && population_next_type(&self, &type); type++) {
            conform_require(population_add_crowd(&self, type, 1, &error), &error);
        }
        population_cull(&self, &random, 4);
        random_play_busy_tick(&self);
        lends_batches = false;
        conform_require(cadre_world_restore(self.world, &snapshot, &error), &error);
        random_play_ticks(&self, 1);
    }
}

// Sizes

static void pass_on_as_it_is(const hooked_call *call) {
    hook_pass_on(call, call->batch, NULL);
}

/// An empty batch goes before each of the first calls, and before a few of the thousands later.
static void vary_sizes(const hooked_call *call) {
    if (call->function && (call->tick->number < 2 || call->batch->ids[0].index % 64 == 0)) {
        cadre_batch none = hook_part_of(call, 0, 0);
        hook_pass_on(call, hook_lend_batch(&none, &call->type->state, false), NULL);
        guarded_take_back();
    }
    pass_on_in_parts(call, pass_on_as_it_is);
}

static void check_batches(const conform_trial *trial) {
    fixture self;
    cadre_error error;
    guarded_set_message("it touches an entity of a batch that has none");
    fixture_open(&self, trial, (fixture_options){.server = true, .hook = vary_sizes});
    conform_require(population_fill(&self, 1, &error), &error);
    cadre_random random = fixture_random(&self, "batches", 0);
    random_play_ticks(&self, 4);
    for (uint32_t type = 0; population_next_type(&self, &type); type++) {
        bool parallel = cadre_world_type(self.world, type)->vtable->parallel;
        conform_require(
            population_add_crowd(&self, type, parallel ? MANY_IN_PARALLEL : MANY, &error), &error);
    }
    random_play_ticks(&self, 3);
    population_cull(&self, &random, 1);
    random_play_ticks(&self, 2);
    fixture_close(&self);
}

// Writes

/// The entity tables as they were before the call that is being made, and what it may change.
static struct {
    cadre_world *world;
    cadre_world_api kernels, api;
    bool may_write_own;
    cadre_bytes before;
    uint32_t call;     ///< Counts them.
    uint32_t *granted; ///< By entity index: the last call that was allowed to change it.
} watch;

static void grant(cadre_entity entity) {
    if (entity.index < CADRE_MAX_ENTITIES) {
        watch.granted[entity.index] = watch.call;
    }
}

static bool look_up(const cadre_tick *tick, cadre_entity entity, cadre_batch *one) {
    bool found = watch.kernels.look_up(tick, entity, one);
    if (found && one->states && watch.may_write_own) {
        grant(entity);
    }
    return found;
}

static cadre_controller *drive(const cadre_tick *tick, cadre_entity entity) {
    grant(entity);
    return watch.kernels.drive(tick, entity);
}

static bool may_change(cadre_entity entity, uint32_t column) {
    return column != CADRE_COLUMN_ID && column != CADRE_COLUMN_IDENTITY &&
           watch.granted[entity.index] == watch.call;
}

/// With the first row past the end, if the table has room for it.
static size_t watched_size(const cadre_table *table, uint32_t column) {
    uint32_t rows = table->count < table->capacity ? table->count + 1 : table->count;
    return (size_t)rows * table->columns[column].layout->size;
}

static void compare_column(const hooked_call *call, const cadre_table *table, uint32_t column,
                           const uint8_t *before) {
    size_t size = table->columns[column].layout->size;
    if (!size || memcmp(before, table->columns[column].rows, watched_size(table, column)) == 0) {
        return;
    }
    for (uint32_t row = 0; row * size < watched_size(table, column); row++) {
        if (memcmp(before + row * size, cadre_table_cell(table, column, row), size) == 0) {
            continue;
        }
        const char *type = call->type->state.name;
        if (row == table->count) {
            conform_fail("the %s of %s writes past the end of its batch", call->slot, type);
        }
        cadre_entity id = cadre_table_id(table, row);
        if (!may_change(id, column)) {
            conform_fail(
                "the %s of %s changes the %s of %s (%u:%u), which it may not", call->slot, type,
                column == CADRE_COLUMN_STATE ? "state" : table->columns[column].layout->name,
                table->name, id.index, id.generation);
        }
    }
}

static void watch_call(const hooked_call *call) {
    cadre_bytes_clear(&watch.before);
    for (uint32_t type = 0; cadre_world_type(watch.world, type); type++) {
        const cadre_table *table = cadre_world_table(watch.world, type);
        for (uint32_t column = 0; table->capacity && column < CADRE_COLUMN_COUNT; column++) {
            cadre_put(&watch.before, table->columns[column].rows, watched_size(table, column));
        }
    }
    cadre_error error;
    conform_require(cadre_bytes_are_sound(&watch.before, &error), &error);
    watch.call++;
    for (uint32_t i = 0; i < call->batch->count; i++) {
        grant(call->batch->ids[i]);
    }
    watch.may_write_own = call->tick->phase != CADRE_PHASE_THINK && !call->is_parallel;
    hook_pass_on(call, call->batch, &watch.api);
    const uint8_t *before = watch.before.data;
    for (uint32_t type = 0; cadre_world_type(watch.world, type); type++) {
        const cadre_table *table = cadre_world_table(watch.world, type);
        for (uint32_t column = 0; table->capacity && column < CADRE_COLUMN_COUNT; column++) {
            compare_column(call, table, column, before);
            before += watched_size(table, column);
        }
    }
}

/// Copying a large world for every entity would take too long.
static void watch_calls(const hooked_call *call) {
    if (cadre_world_entity_count(watch.world) > 1000 && call->batch->count > 1) {
        watch_call(call);
    } else {
        pass_on_in_parts(call, watch_call);
    }
}

static void check_writes(const conform_trial *trial) {
    fixture self;
    fixture_open(&self, trial, (fixture_options){.server = true, .hook = watch_calls});
    watch.world = self.world;
    watch.granted = conform_allocate(CADRE_MAX_ENTITIES, sizeof *watch.granted);
    watch.kernels = watch.api = *cadre_world_editor(self.world)->api;
    watch.api.look_up = look_up;
    watch.api.drive = drive;
    random_play_begin_busy(&self);
    for (uint32_t tick = 0; tick < 20; tick++) {
        random_play_busy_tick(&self);
    }
    cadre_random random = fixture_random(&self, "writes", 0);
    population_cull(&self, &random, 2);
    random_play_ticks(&self, 1);
    fixture_close(&self);
}

const conform_check batch_checks[] = {
    {"entity.bounds",
     "A callback reads and writes its batch only below `count`, and only in that call.",
     "Keep every index from 0 to below batch->count, and keep no pointer into a batch.",
     ASPECT_ENTITIES, CADRE_NAMES("entity.random_messages"), .run = check_bounds},
    {"entity.batches", "A batch may hold no entity, one, or thousands.",
     "Loop from 0 to batch->count, and keep no array of a fixed size for a batch.", ASPECT_ENTITIES,
     CADRE_NAMES("entity.bounds"), .provokes = true, .run = check_batches},
    {"entity.writes",
     "A callback writes only to its batch, to Controllers that it drives and, unless it is `think` "
     "or a parallel update, to its own plugin's entities that it looks up.",
     "Leave ids alone, and change other entities by message.", ASPECT_ENTITIES,
     CADRE_NAMES("entity.random_values", "entity.bounds"), .run = check_writes},
    {0},
};

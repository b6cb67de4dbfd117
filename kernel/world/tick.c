// One tick: think slices, Controllers, the update of every type, shared fields, and the commit.
#include "world_private.h"

#include <os/float_mode.h>

#include <stdlib.h>

// Fixed, so that the order of a parallel type's changes never depends on the number of threads.
enum {
    CHUNK_ROWS = 2048
};

uint32_t cadre_world_slices_left(const cadre_world *world) {
    return world->thinks ? CADRE_THINK_SLICES - world->header->slice : 0;
}

static void think_slice(cadre_world *world) {
    uint64_t slice = world->header->slice++;
    world->making = world->header->tick + 1;
    for (const entity_type *type = world->types; type < world->types + world->type_count; type++) {
        uint32_t first = (uint32_t)(type->table.count * slice / CADRE_THINK_SLICES);
        uint32_t end = (uint32_t)(type->table.count * (slice + 1) / CADRE_THINK_SLICES);
        if (!type->vtable.think || first == end) {
            continue;
        }
        uint64_t operations = (uint64_t)(end - first) * type->vtable.think_budget;
        uint32_t budget = operations < UINT32_MAX ? (uint32_t)operations : UINT32_MAX;
        scope call = call_begin(world, &type->callee, CADRE_PHASE_THINK, "think");
        cadre_batch batch = cadre_table_batch(&type->table, first, end - first);
        call.tick.budget = &budget;
        type->vtable.think(&call.tick, &batch);
        call_end(&call);
    }
    world->making = world->header->tick;
}

bool cadre_world_tick_failed(const cadre_world *world) {
    return world->spoiled;
}

bool cadre_world_think(cadre_world *world, cadre_error *error) {
    if (cadre_world_slices_left(world)) {
        think_slice(world);
    }
    world->spoiled |= world->failed;
    return cadre_world_succeeded(world, error);
}

static int compare_rows(const void *left, const void *right) {
    const planned_rider *a = left;
    const planned_rider *b = right;
    return compare_numbers((uint64_t)a->type << 32 | a->row, (uint64_t)b->type << 32 | b->row);
}

// The update works from a copy of the links, so that each entity is updated exactly once in a tick
// in which it mounts or dismounts.
static void plan_riders(cadre_world *world) {
    uint32_t count = world->tables[TABLE_RIDERS].count;
    world->riders_by_row.count = world->riders_by_updater.count = 0;
    if (!count || !RESERVE(world, world->riders_by_row, count) ||
        !RESERVE(world, world->riders_by_updater, count) ||
        !RESERVE(world, world->worklist, count)) {
        return;
    }
    const entity_link *links = rows_of(world, TABLE_RIDERS);
    for (uint32_t i = 0; i < count; i++) {
        const slot *at = slot_of(world, links[i].follower);
        planned_rider planned = {links[i], at->type, at->row,
                                 slot_of(world, links[i].leader)->type};
        if (link_find(world, TABLE_RIDERS, links[i].leader)) {
            planned.follows_type = ABSENT;
        }
        world->riders_by_row.items[i] = world->riders_by_updater.items[i] = planned;
    }
    world->riders_by_row.count = world->riders_by_updater.count = count;
    qsort(world->riders_by_row.items, count, sizeof(planned_rider), compare_rows);
    qsort(world->riders_by_updater.items, count, sizeof(planned_rider), compare_leaders);
}

static const entity_type *type_called(const scope *call) {
    return (const entity_type *)((const char *)call->callee - offsetof(entity_type, callee));
}

// Updates the rows from `first` to `end` in as few batches as the riders among them allow.
static void update_rows(const scope *call, uint32_t first, uint32_t end) {
    const entity_type *type = type_called(call);
    const planned_rider *riders = call->world->riders_by_row.items;
    uint32_t count = call->world->riders_by_row.count;
    uint32_t next = lower_bound(riders, count, sizeof *riders,
                                &(planned_rider){.type = type->index, .row = first}, compare_rows);
    for (; first < end; next++) {
        bool rider = next < count && riders[next].type == type->index && riders[next].row < end;
        uint32_t stop = rider ? riders[next].row : end;
        if (stop > first) {
            cadre_batch batch = cadre_table_batch(&type->table, first, stop - first);
            type->vtable.update(&call->tick, &batch);
        }
        first = stop + 1;
    }
}

static void update_chunk(void *data, uint32_t chunk, uint32_t worker) {
    (void)worker;
    scope call = *(const scope *)data;
    call.outbox = &call.world->outboxes.items[chunk];
    uint32_t first = chunk * CHUNK_ROWS;
    uint32_t count = type_called(&call)->table.count;
    update_rows(&call, first, count - first < CHUNK_ROWS ? count : first + CHUNK_ROWS);
    call_check_float_mode(&call);
}

static bool prepare_outboxes(cadre_world *world, uint32_t count) {
    while (world->outboxes.count < count && APPEND(world, world->outboxes, (queue){0})) {
    }
    return world->outboxes.count >= count;
}

static void merge_outboxes(const scope *call, uint32_t count) {
    cadre_world *world = call->world;
    world->outbox_bytes = 0;
    for (queue *outbox = world->outboxes.items; count--; outbox++) {
        for (const request *item = NULL; (item = queue_next(outbox, item));) {
            request_apply(&call->tick, item, item + 1);
        }
        outbox->used = 0;
    }
}

static void update_type(cadre_world *world, const entity_type *type) {
    scope call = call_begin(world, &type->callee, CADRE_PHASE_UPDATE, "update");
    uint32_t chunks = (type->table.count + CHUNK_ROWS - 1) / CHUNK_ROWS;
    if (!type->vtable.parallel) {
        update_rows(&call, 0, type->table.count);
    } else if (prepare_outboxes(world, chunks)) {
        searcher_note_update(world, type->name, true);
        world->host->run_jobs(world->host, update_chunk, &call, chunks);
        merge_outboxes(&call, chunks);
    }
    searcher_note_update(world, type->name, false);
    call_end(&call);
}

static void update_rider(cadre_world *world, const planned_rider *rider) {
    const entity_type *type = &world->types[rider->type];
    links_place(world, rider->link.follower);
    if (!type->vtable.update || !prepare_outboxes(world, 1)) {
        return;
    }
    scope call = call_begin(world, &type->callee, CADRE_PHASE_UPDATE, "update");
    call.outbox = type->vtable.parallel ? world->outboxes.items : NULL;
    cadre_batch one = cadre_table_batch(&type->table, rider->row, 1);
    type->vtable.update(&call.tick, &one);
    call_end(&call);
    merge_outboxes(&call, 1);
}

// Updates whoever rides an entity of this type, then whoever rides them, and so on.
static void update_riders_of(cadre_world *world, const entity_type *type) {
    const planned_rider *riders = world->riders_by_updater.items;
    uint32_t count = world->riders_by_updater.count;
    uint32_t *due = world->worklist.items;
    uint32_t due_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (riders[i].follows_type == type->index) {
            due[due_count++] = i;
        }
    }
    for (uint32_t done = 0; done < due_count; done++) {
        entity_link key = {.leader = riders[due[done]].link.follower};
        update_rider(world, &riders[due[done]]);
        for (uint32_t i = lower_bound(riders, count, sizeof *riders, &key, compare_leaders);
             i < count && riders[i].link.leader.index == key.leader.index; i++) {
            due[due_count++] = i;
        }
    }
}

bool cadre_world_update(cadre_world *world, const cadre_input *inputs, cadre_error *error) {
    bool was_spoiled = world->spoiled;
    world->spoiled = true; // In case a plugin never returns.
    float_mode_reset();
    sorted_settle(world);
    while (cadre_world_slices_left(world)) {
        think_slice(world);
    }
    world->making = world->header->tick + 1;
    plan_riders(world);
    controllers_fill(world, inputs);
    shared_step(world, true);
    for (const entity_type *type = world->types; type < world->types + world->type_count; type++) {
        if (type->vtable.update && type->table.count) {
            update_type(world, type);
        }
        update_riders_of(world, type);
    }
    shared_step(world, false);
    controllers_settle(world);
    commit_changes(world);
    world->header->tick++;
    world->header->slice = 0;
    NOTIFY(world, tick_ended, each, world->failed)
    world->spoiled = was_spoiled || world->failed;
    return cadre_world_succeeded(world, error) ||
           cadre_fail(error, "tick %llu: %s", (unsigned long long)world->making, error->message);
}

// The state as a whole: its tables, their checks, and rebuilding all that is derived from them.
#include "world_private.h"

const cadre_table *cadre_world_table(const cadre_world *world, uint32_t index) {
    // A host may have changed links or counters since the last commit.
    if (world->links_changed || world->added_rows.count) {
        sorted_settle((cadre_world *)world);
    }
    if (index < world->type_count) {
        return &world->types[index].table;
    }
    index -= world->type_count;
    if (index < OWN_TABLE_COUNT) {
        return &world->tables[index];
    }
    index -= OWN_TABLE_COUNT;
    return index < world->added_tables.count ? world->added_tables.items[index] : NULL;
}

const cadre_table *cadre_world_attachments(const cadre_world *world) {
    return cadre_world_table(world, world->type_count + TABLE_ATTACHMENTS);
}

const cadre_counter *cadre_world_counter(const cadre_world *world, uint32_t index) {
    const cadre_table *counters = cadre_world_table(world, world->type_count + TABLE_COUNTERS);
    return index < counters->count ? cadre_cell(counters, 0, index) : NULL;
}

uint32_t cadre_world_entity_count(const cadre_world *world) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->type_count; i++) {
        count += world->types[i].table.count;
    }
    return count;
}

bool cadre_world_reset_table(cadre_world *world, uint32_t index, uint32_t count,
                             cadre_error *error) {
    cadre_table *table = (cadre_table *)cadre_world_table(world, index);
    uint32_t own = index - world->type_count;
    if (count > CADRE_MAX_ENTITIES || (own == TABLE_WORLD && count != 1) ||
        (own == TABLE_PLAYERS && count != CADRE_MAX_PLAYERS)) {
        return cadre_fail(error, "%s cannot have %u rows", table->name, count);
    }
    if (!cadre_table_reserve(world, table, count)) {
        return cadre_world_succeeded(world, error);
    }
    table->count = count;
    world->header = rows_of(world, TABLE_WORLD);
    for (uint32_t i = 0; count && i < table->column_count; i++) {
        const cadre_column *column = &table->columns[i];
        memset(column->rows, 0, (size_t)count * column->layout->size);
        for (uint32_t row = 0; column->initial && row < count; row++) {
            memcpy(cadre_cell(table, i, row), column->initial, column->layout->size);
        }
    }
    NOTIFY(world, table_reset, each, table)
    return true;
}

static bool check_table(const cadre_world *world, uint32_t index, uint32_t checks,
                        cadre_error *error) {
    const cadre_table *table = cadre_world_table(world, index);
    // Only a table's last column can hold lists, texts or bools.
    for (uint32_t k = checks == CHECK_SAFE ? table->column_count - 1 : 0; k < table->column_count;
         k++) {
        for (uint32_t row = 0; row < table->count; row++) {
            if (layout_check(table->columns[k].layout, cadre_cell(table, k, row), checks, error)) {
                continue;
            }
            char owner[256];
            snprintf(owner, sizeof owner, "%s[%u]", table->name, row);
            if (index < world->type_count) {
                world_describe(world, *(cadre_entity *)cadre_cell(table, 0, row), owner,
                               sizeof owner);
            }
            return cadre_fail(error, "%s: %s", owner, error->message);
        }
    }
    return true;
}

static bool check_tables(const cadre_world *world, uint32_t checks, cadre_error *error) {
    bool sound = true;
    for (uint32_t i = 0; sound && cadre_world_table(world, i); i++) {
        sound = check_table(world, i, checks, error);
    }
    return sound;
}

bool cadre_world_check_finite(const cadre_world *world, cadre_error *error) {
    return check_tables(world, CHECK_FINITE, error);
}

// Free ids claim their slots too, for a moment, so that every index is proved to be used once.
static bool claim_slots(cadre_world *world, const cadre_table *table, uint32_t type) {
    const cadre_entity *ids = table->columns[0].rows;
    for (uint32_t row = 0; row < table->count; row++) {
        cadre_entity id = ids[row];
        if (!id.generation || id.index >= world->slots.count ||
            world->slots.items[id.index].generation) {
            return cadre_world_fail(world, "%s[%u]: the id %u:%u is invalid, or is used twice",
                                    table->name, row, id.index, id.generation);
        }
        world->slots.items[id.index] = (slot){id.generation, row, .type = (uint16_t)type};
    }
    return true;
}

static bool rebuild_slots(cadre_world *world) {
    const cadre_table *free_ids = &world->tables[TABLE_FREE];
    uint64_t count = free_ids->count;
    for (uint32_t i = 0; i < world->type_count; i++) {
        count += world->types[i].table.count;
    }
    world->slots.count = 0;
    for (cadre_extension *each = world->extensions; each; each = each->next) {
        count += each->vtable->held_ids ? each->vtable->held_ids(each) : 0;
    }
    if (count != world->header->slots || count > CADRE_MAX_ENTITIES) {
        return cadre_world_fail(world, "cadre.world.slots: %u does not match the %llu ids",
                                world->header->slots, (unsigned long long)count);
    }
    if (!RESERVE(world, world->slots, count + 1)) {
        return false;
    }
    world->slots.count = (uint32_t)count;
    memset(world->slots.items, 0, count * sizeof(slot));
    bool sound = claim_slots(world, free_ids, 0);
    for (uint32_t i = 0; sound && i < world->type_count; i++) {
        sound = claim_slots(world, &world->types[i].table, i);
    }
    for (uint32_t row = 0; sound && row < free_ids->count; row++) {
        world->slots.items[((cadre_entity *)cadre_cell(free_ids, 0, row))->index] = (slot){0};
    }
    return sound;
}

void cadre_world_abandon_tick(cadre_world *world) {
    for (uint32_t i = 0; i < world->type_count; i++) {
        world->types[i].newborn.count = 0;
    }
    for (uint32_t i = 0; i < world->outboxes.count; i++) {
        world->outboxes.items[i].used = 0;
    }
    cadre_free(world->host, world->added_rows.entries);
    memset(&world->making, 0, offsetof(cadre_world, messages) - offsetof(cadre_world, making));
    world->doomed.count = 0;
    world->messages.used = world->delivering.used = 0;
}

static bool rebuild_derived(cadre_world *world, bool untrusted, cadre_error *error) {
    world->making = world->header->tick;
    if (rebuild_slots(world) && links_check(world, TABLE_ATTACHMENTS) &&
        links_check(world, TABLE_RIDERS) && links_check(world, TABLE_DEPENDANTS) &&
        sorted_check(world, TABLE_COUNTERS)) {
        NOTIFY(world, jumped, each, untrusted)
        world->links_changed = true;
        sorted_settle(world);
        entities_index_names(world);
    }
    const cadre_module *module;
    for (uint32_t i = 0; (module = next_plugin(world, &i));) {
        if (module->library.plugin.restored) {
            module->library.plugin.restored(module->context);
        }
    }
    if (!cadre_world_succeeded(world, error) ||
        (untrusted && !check_tables(world, CHECK_SAFE, error))) {
        return false;
    }
    plugins_refresh(world);
    return cadre_world_succeeded(world, error);
}

bool cadre_world_resume(cadre_world *world, cadre_error *error) {
    return rebuild_derived(world, false, error);
}

bool cadre_world_adopt(cadre_world *world, cadre_error *error) {
    const cadre_world_header *header = world->header;
    if (!header->rate || header->rate > CADRE_MAX_TICK_RATE || header->slice > CADRE_THINK_SLICES ||
        header->players >> CADRE_MAX_PLAYERS || header->tick >> 40) {
        return cadre_fail(error, "cadre.world: its tick, rate, slice or players are impossible");
    }
    cadre_world_abandon_tick(world);
    // Counters are compared as texts, so those must be known to end.
    if (!check_table(world, world->type_count + TABLE_COUNTERS, CHECK_SAFE, error)) {
        return false;
    }
    return rebuild_derived(world, true, error);
}

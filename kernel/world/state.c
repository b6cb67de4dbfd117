// The state as a whole: its hash, snapshots, and rebuilding all that is derived from it.
#include "world_private.h"

#include <xxhash.h>
#ifdef HAVE_XXH3_DISPATCH
#include <xxh_x86dispatch.h>
#endif

// Hashes a column in pieces that stay in the first-level cache between the two passes. Without a
// world, the rows are canonical already.
static uint64_t hash_column(const cadre_world *world, const cadre_column *column, uint32_t count,
                            uint64_t hash) {
    size_t size = column->layout->size;
    bool verbatim = !world || ((const declared_layout *)column->layout)->verbatim;
    uint32_t piece = size && size < SCRATCH_SIZE ? (uint32_t)(SCRATCH_SIZE / size) : 1;
    for (uint32_t first = 0; size && first < count; first += piece) {
        uint32_t rows = count - first < piece ? count - first : piece;
        const void *bytes = (const char *)column->rows + first * size;
        // XXH3 goes first, since it fetches ahead and most rows are canonical as they are.
        bool hopeful = verbatim || layout_may_be_canonical(column->layout);
        uint64_t next = hopeful ? XXH3_64bits_withSeed(bytes, rows * size, hash) : 0;
        if (!verbatim && !layout_is_canonical(column->layout, bytes, rows, world->host->simd)) {
            cadre_layout_canonicalise(column->layout, bytes, world->scratch, rows);
            next = XXH3_64bits_withSeed(world->scratch, rows * size, hash);
        }
        hash = next;
    }
    return hash;
}

static uint64_t hash_table(const cadre_world *world, const cadre_table *table, uint64_t hash) {
    hash = table->count ? XXH3_64bits_withSeed(table->name, strlen(table->name), hash) : hash;
    for (uint32_t k = 0; k < table->column_count; k++) {
        hash = hash_column(world, &table->columns[k], table->count, hash);
    }
    return hash;
}

uint64_t cadre_table_hash(const cadre_table *table, uint64_t hash) {
    return hash_table(NULL, table, hash);
}

uint64_t cadre_world_hash(const cadre_world *world) {
    uint64_t hash = 0;
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        hash = hash_table(world, table, hash);
    }
    return hash;
}

static bool scrutinise_state(const cadre_world *world, uint32_t checks, cadre_error *error) {
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        // Only a table's last column can hold lists, texts or bools.
        uint32_t first = checks == SCRUTINY_SAFE ? table->column_count - 1 : 0;
        for (uint32_t k = first; k < table->column_count; k++) {
            for (uint32_t row = 0; row < table->count; row++) {
                if (layout_scrutinise(table->columns[k].layout, cell(table, k, row), checks,
                                      error)) {
                    continue;
                }
                char owner[256];
                snprintf(owner, sizeof owner, "%s[%u]", table->name, row);
                if (i < world->type_count) {
                    world_describe(world, *(cadre_entity *)cell(table, 0, row), owner,
                                   sizeof owner);
                }
                return cadre_fail(error, "%s: %s", owner, error->message);
            }
        }
    }
    return true;
}

bool cadre_world_check_finite(const cadre_world *world, cadre_error *error) {
    return scrutinise_state(world, SCRUTINY_FINITE, error);
}

// Free ids claim their slots too, for a moment, so that every index is proved to be used once.
static bool claim_slots(cadre_world *world, const cadre_table *table, uint32_t type) {
    const cadre_entity *ids = table->columns[0].rows;
    for (uint32_t row = 0; row < table->count; row++) {
        cadre_entity id = ids[row];
        if (!id.generation || id.index >= world->slots.count ||
            world->slots.items[id.index].generation) {
            return world_fail(world, "%s[%u]: the id %u:%u is invalid, or is used twice",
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
    if (count != world->header->slots || count > CADRE_MAX_ENTITIES) {
        return world_fail(world, "cadre.world.slots: %u does not match the %llu ids",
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
        world->slots.items[((cadre_entity *)cell(free_ids, 0, row))->index] = (slot){0};
    }
    return sound;
}

static void forget_derived(cadre_world *world) {
    for (uint32_t key = 0; world->space && key < world->bodies.count; key++) {
        world->spatial.remove(world->space, &key, 1);
    }
    world->bodies.count = world->free_bodies.count = 0;
    for (uint32_t i = 0; i < world->type_count; i++) {
        world->types[i].newborn.count = 0;
    }
    world->newborn_count = world->doomed.count = world->removed = 0;
    world->calls = world->message_count = world->messages.used = world->events.used = 0;
    world->making = world->header->tick;
    world->all_touched = true;
}

static bool rebuild_derived(cadre_world *world, cadre_error *error) {
    forget_derived(world);
    if (rebuild_slots(world) && links_check(world, TABLE_ATTACHMENTS) &&
        links_check(world, TABLE_RIDERS)) {
        entities_index_names(world);
        search_refresh(world);
    }
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(world->registry, i)); i++) {
        if (module->open && module->library.plugin.restored) {
            module->library.plugin.restored(module->context);
        }
    }
    return world_succeeded(world, error);
}

bool cadre_world_adopt(cadre_world *world, cadre_error *error) {
    const cadre_world_header *header = world->header;
    if (!header->rate || header->rate > CADRE_MAX_TICK_RATE || header->slice > CADRE_THINK_SLICES ||
        header->players >> CADRE_MAX_PLAYERS || header->tick >> 40) {
        return cadre_fail(error, "cadre.world: its tick, rate, slice or players are impossible");
    }
    if (!rebuild_derived(world, error) || !scrutinise_state(world, SCRUTINY_SAFE, error)) {
        return false;
    }
    for (uint32_t i = 1; i < world->tables[TABLE_COUNTERS].count; i++) {
        if (strcmp(cadre_world_counter(world, i - 1)->name, cadre_world_counter(world, i)->name) >=
            0) {
            return cadre_fail(error, "cadre.counters[%u]: out of order", i);
        }
    }
    return true;
}

// A snapshot is every table's count, and then every column's rows, each on a cache line of its own.
static uint64_t padded(uint64_t size) {
    return (size + 63) / 64 * 64;
}

static uint64_t counts_size(const cadre_world *world) {
    return padded((world->type_count + OWN_TABLE_COUNT) * sizeof(uint32_t));
}

static size_t column_size(const cadre_table *table, uint32_t column) {
    return (size_t)table->count * table->columns[column].layout->size;
}

bool cadre_world_snapshot(const cadre_world *world, cadre_snapshot *snapshot, cadre_error *error) {
    const cadre_table *table;
    uint64_t size = counts_size(world);
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        for (uint32_t k = 0; k < table->column_count; k++) {
            size += padded(column_size(table, k));
        }
    }
    if (size > snapshot->capacity) {
        uint8_t *bytes = world->host->reallocate(world->host, NULL, size + size / 8);
        if (!bytes) {
            return cadre_fail(error, "out of memory for a snapshot");
        }
        cadre_free(world->host, snapshot->bytes);
        *snapshot = (cadre_snapshot){bytes, .capacity = size + size / 8};
    }
    snapshot->size = size;
    uint8_t *at = snapshot->bytes + counts_size(world);
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        ((uint32_t *)snapshot->bytes)[i] = table->count;
        for (uint32_t k = 0; table->count && k < table->column_count; k++) {
            memcpy(at, table->columns[k].rows, column_size(table, k));
            at += padded(column_size(table, k));
        }
    }
    return true;
}

bool cadre_world_restore(cadre_world *world, const cadre_snapshot *snapshot, cadre_error *error) {
    const uint32_t *counts = (const uint32_t *)snapshot->bytes;
    cadre_table *table;
    for (uint32_t i = 0; (table = (cadre_table *)cadre_world_table(world, i)); i++) {
        if (!table_reserve(world, table, counts[i])) {
            return world_succeeded(world, error);
        }
    }
    const uint8_t *at = snapshot->bytes + counts_size(world);
    for (uint32_t i = 0; (table = (cadre_table *)cadre_world_table(world, i)); i++) {
        table->count = counts[i];
        for (uint32_t k = 0; table->count && k < table->column_count; k++) {
            memcpy(table->columns[k].rows, at, column_size(table, k));
            at += padded(column_size(table, k));
        }
    }
    return rebuild_derived(world, error);
}

void cadre_snapshot_free(const cadre_world *world, cadre_snapshot *snapshot) {
    cadre_free(world->host, snapshot->bytes);
    *snapshot = (cadre_snapshot){0};
}

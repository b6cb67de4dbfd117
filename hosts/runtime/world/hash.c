// The hash of the state. A keyed table is hashed page by page, and remembers each page's hash.
#include "keyed_tables.h"

#include <xxhash.h>
#ifdef HAVE_XXH3_DISPATCH
#include <xxh_x86dispatch.h>
#endif

// Hashes rows in pieces that stay in the first-level cache between the two passes. Unless they are
// a live world's, they are canonical already.
static uint64_t hash_rows(const keyed_tables *live, const cadre_layout *layout, const char *rows,
                          uint32_t count, uint64_t hash) {
    size_t size = layout->size;
    uint32_t piece = size && size < PAGE_BYTES ? (uint32_t)(PAGE_BYTES / size) : 1;
    for (uint32_t first = 0; size && first < count; first += piece) {
        uint32_t taken = count - first < piece ? count - first : piece;
        const void *bytes = rows + first * size;
        // XXH3 goes first, since it fetches ahead and most rows are canonical as they are.
        bool hopeful = !live || cadre_layout_may_be_canonical(layout);
        uint64_t next = hopeful ? XXH3_64bits_withSeed(bytes, taken * size, hash) : 0;
        if (live && !cadre_layout_is_canonical(layout, bytes, taken, live->host->simd)) {
            cadre_layout_canonicalise(layout, bytes, live->spare_row, taken);
            next = XXH3_64bits_withSeed(live->spare_row, taken * size, hash);
        }
        hash = next;
    }
    return hash;
}

static uint64_t hash_columns(const keyed_tables *live, const cadre_table *table, uint32_t first,
                             uint32_t count, uint64_t hash) {
    for (uint32_t k = 0; k < table->column_count; k++) {
        hash = hash_rows(live, table->columns[k].layout, cadre_cell(table, k, first), count, hash);
    }
    return hash;
}

static uint64_t hash_table(const keyed_tables *live, const cadre_table *table, uint64_t hash) {
    if (!table->count) {
        return hash;
    }
    hash = XXH3_64bits_withSeed(table->name, strlen(table->name), hash);
    if (table->column_count != CADRE_KEYED_COLUMNS) {
        return hash_columns(live, table, 0, table->count, hash);
    }
    uint32_t step = table_page_rows(table);
    for (uint32_t first = 0, index = 0; first < table->count; first += step, index++) {
        page *known = live ? &((const keyed_table *)table)->pages.items[index] : &(page){0};
        if (!known->hash) {
            uint32_t count = table->count - first < step ? table->count - first : step;
            known->hash = hash_columns(live, table, first, count, 0);
            if (known->copy) {
                known->copy->hash = known->hash;
            }
        }
        hash = cadre_random_branch((cadre_random){known->hash}, hash).state;
    }
    return hash;
}

uint64_t cadre_table_hash(const cadre_table *table, uint64_t hash) {
    return hash_table(NULL, table, hash);
}

uint64_t cadre_world_hash(const cadre_world *world) {
    const keyed_tables *live = keyed_tables_of(world);
    uint64_t hash = 0;
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        hash = hash_table(live, table, hash);
    }
    return hash;
}

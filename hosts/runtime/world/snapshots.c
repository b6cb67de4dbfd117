// Snapshots. Most tables are written in place, so they are copied whole. A keyed table knows which
// of its pages were written to, so snapshots share one copy of each page that was not.
//
// `bytes` holds every table's count and root, and then the columns that are copied whole, each on a
// cache line of its own.
#include "keyed_tables.h"

typedef struct table_head {
    uint32_t count, root;
} table_head;

static uint64_t padded(uint64_t size) {
    return (size + 63) / 64 * 64;
}

static uint32_t table_count(const cadre_world *world) {
    uint32_t count = 0;
    while (cadre_world_table(world, count)) {
        count++;
    }
    return count;
}

static bool is_keyed(const cadre_table *table) {
    return table->column_count == CADRE_KEYED_COLUMNS;
}

// Copies a run of rows to or from bytes, unless those are null, and returns how many they take.
static uint64_t copy_rows(const cadre_table *table, uint32_t first, uint32_t count, uint8_t *bytes,
                          bool to_bytes) {
    uint64_t at = 0;
    for (uint32_t k = 0; count && k < table->column_count; k++) {
        size_t size = (size_t)count * table->columns[k].layout->size;
        if (bytes) {
            void *rows = cadre_cell(table, k, first);
            memcpy(to_bytes ? bytes + at : rows, to_bytes ? rows : bytes + at, size);
        }
        at += padded(size);
    }
    return at;
}

static uint64_t copy_whole_tables(const cadre_world *world, uint8_t *bytes, bool to_bytes) {
    uint64_t at = padded(table_count(world) * sizeof(table_head));
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)) && !is_keyed(table); i++) {
        at += copy_rows(table, 0, table->count, bytes ? bytes + at : NULL, to_bytes);
    }
    return at;
}

static bool take_pages(keyed_table *table, cadre_snapshot *snapshot) {
    for (uint32_t first = 0; first < table->table.count; first += table->page_rows) {
        page *live = &table->pages.items[first / table->page_rows];
        uint32_t rows = page_length(table, first);
        if (!live->copy) {
            uint64_t size = sizeof *live->copy + copy_rows(&table->table, first, rows, NULL, true);
            live->copy = snapshot->host->reallocate(snapshot->host, NULL, size);
            if (!live->copy) {
                return false;
            }
            *live->copy = (cadre_page_copy){live->hash, (uint32_t)size, .users = 1};
            copy_rows(&table->table, first, rows, live->copy->bytes, true);
        }
        if (!CADRE_APPEND(snapshot->host, snapshot->pages, live->copy)) {
            return false;
        }
        live->copy->users++;
    }
    return true;
}

static void release_pages(cadre_snapshot *snapshot) {
    while (snapshot->pages.count) {
        page_copy_release(snapshot->host, snapshot->pages.items[--snapshot->pages.count]);
    }
}

static bool make_room(cadre_snapshot *snapshot, uint64_t size) {
    if (size <= snapshot->capacity) {
        return true;
    }
    uint8_t *bytes = snapshot->host->reallocate(snapshot->host, NULL, size + size / 8);
    if (bytes) {
        cadre_free(snapshot->host, snapshot->bytes);
        snapshot->bytes = bytes;
        snapshot->capacity = size + size / 8;
    }
    return bytes != NULL;
}

bool cadre_world_snapshot(const cadre_world *world, cadre_snapshot *snapshot, cadre_error *error) {
    snapshot->host = keyed_tables_of(world)->host;
    if (!make_room(snapshot, copy_whole_tables(world, NULL, true))) {
        return cadre_fail(error, "out of memory for a snapshot");
    }
    snapshot->size = copy_whole_tables(world, snapshot->bytes, true);
    table_head *heads = (table_head *)snapshot->bytes;
    release_pages(snapshot);
    const cadre_table *table;
    for (uint32_t i = 0; (table = cadre_world_table(world, i)); i++) {
        keyed_table *keyed = is_keyed(table) ? (keyed_table *)table : NULL;
        heads[i] = (table_head){table->count, keyed ? keyed->root : 0};
        if (keyed && !take_pages(keyed, snapshot)) {
            return cadre_fail(error, "out of memory for a snapshot");
        }
    }
    return true;
}

// Returns the copies of the next table.
static cadre_page_copy *const *restore_pages(keyed_table *table, table_head head,
                                             cadre_page_copy *const *copies) {
    uint32_t old_count = table->table.count;
    table->table.count = head.count;
    table->root = head.root;
    for (uint32_t i = 0; i < table->pages.count; i++) {
        page *live = &table->pages.items[i];
        uint32_t first = i * table->page_rows;
        cadre_page_copy *copy = first < table->table.count ? *copies++ : NULL;
        if (copy && live->copy == copy) {
            continue;
        }
        if (!copy && !live->copy && !live->hash && first >= old_count) {
            continue;
        }
        page_forget(table, live);
        if (copy) {
            copy->users++;
            *live = (page){copy, copy->hash, live->version};
            copy_rows(&table->table, first, page_length(table, first), copy->bytes, false);
        }
    }
    return copies;
}

bool cadre_world_restore(cadre_world *world, const cadre_snapshot *snapshot, cadre_error *error) {
    const table_head *heads = (const table_head *)snapshot->bytes;
    cadre_table *table;
    cadre_world_abandon_tick(world);
    for (uint32_t i = 0; (table = (cadre_table *)cadre_world_table(world, i)); i++) {
        if (!cadre_table_reserve(world, table, heads[i].count)) {
            return cadre_world_succeeded(world, error);
        }
    }
    cadre_page_copy *const *copies = snapshot->pages.items;
    for (uint32_t i = 0; (table = (cadre_table *)cadre_world_table(world, i)); i++) {
        if (is_keyed(table)) {
            copies = restore_pages((keyed_table *)table, heads[i], copies);
        } else {
            table->count = heads[i].count;
        }
    }
    copy_whole_tables(world, snapshot->bytes, false);
    return cadre_world_resume(world, error);
}

bool cadre_snapshot_copy(cadre_snapshot *copy, const cadre_snapshot *snapshot, cadre_error *error) {
    copy->host = snapshot->host;
    release_pages(copy);
    if (!make_room(copy, snapshot->size) ||
        !CADRE_RESERVE(copy->host, copy->pages, snapshot->pages.count)) {
        return cadre_fail(error, "out of memory for a snapshot");
    }
    memcpy(copy->bytes, snapshot->bytes, snapshot->size);
    copy->size = snapshot->size;
    for (; copy->pages.count < snapshot->pages.count; copy->pages.count++) {
        copy->pages.items[copy->pages.count] = snapshot->pages.items[copy->pages.count];
        copy->pages.items[copy->pages.count]->users++;
    }
    return true;
}

static void mark_counted(const cadre_snapshot *snapshot, bool counted) {
    for (uint32_t i = 0; snapshot && i < snapshot->pages.count; i++) {
        snapshot->pages.items[i]->counted = counted;
    }
}

uint64_t cadre_snapshot_bytes(const cadre_snapshot *snapshot, const cadre_snapshot *other) {
    uint64_t bytes = snapshot->capacity + snapshot->pages.capacity * sizeof(void *);
    mark_counted(other, true);
    for (uint32_t i = 0; i < snapshot->pages.count; i++) {
        bytes += snapshot->pages.items[i]->counted ? 0 : snapshot->pages.items[i]->size;
    }
    mark_counted(other, false);
    return bytes;
}

void cadre_snapshot_free(cadre_snapshot *snapshot) {
    release_pages(snapshot);
    cadre_free(snapshot->host, snapshot->pages.items);
    cadre_free(snapshot->host, snapshot->bytes);
    *snapshot = (cadre_snapshot){0};
}

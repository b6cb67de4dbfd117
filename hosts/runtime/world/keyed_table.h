// One keyed table, and its pages. A page is a run of rows whose hash and whose copy in snapshots
// are remembered until one of them is written to.
#pragma once

#include <cadre/tables.h>
#include <game/world.h>

/// About the size of a page, and of the pieces in which other rows are hashed. It is part of the
/// hash.
#define PAGE_BYTES 16384

struct cadre_page_copy {
    uint64_t hash;
    uint32_t size;
    bool counted;   // Only within cadre_snapshot_bytes.
    uint32_t users; // Snapshots, and the page itself until it is written to.
    _Alignas(64) uint8_t bytes[];
};

typedef struct page {
    cadre_page_copy *copy; // Null, like `hash`, since it was last written to.
    uint64_t hash;
    uint64_t version; // The table's, when that was.
} page;

typedef struct keyed_table {
    cadre_table table; // First, so that a table leads to its pages.
    cadre_table_desc desc;
    const cadre_table_desc *as_declared;
    const cadre_host *host;
    uint32_t root; // See row_tree.h.
    uint32_t page_rows;
    uint64_t version; // `*writes` at its last write.
    uint64_t *writes; // Counts on through restores, and from one world to the next.
    CADRE_ARRAY(page) pages;
} keyed_table;

static inline uint32_t table_page_rows(const cadre_table *table) {
    return (PAGE_BYTES + cadre_table_row_size(table) - 1) / cadre_table_row_size(table);
}

/// The rows in the page that begins with this one.
static inline uint32_t page_length(const keyed_table *table, uint32_t first) {
    uint32_t rest = table->table.count - first;
    return rest < table->page_rows ? rest : table->page_rows;
}

static inline void page_copy_release(const cadre_host *host, cadre_page_copy *copy) {
    if (copy && --copy->users == 0) {
        cadre_free(host, copy);
    }
}

static inline void page_forget(keyed_table *table, page *written) {
    page_copy_release(table->host, written->copy);
    table->version = ++*table->writes;
    *written = (page){.version = table->version};
}

/// `link` is a row's number plus 1.
static inline void keyed_table_touch(keyed_table *table, uint32_t link) {
    page_forget(table, &table->pages.items[(link - 1) / table->page_rows]);
}

// Tables: state that grows. A row is no entity; it has a field table, a key, and perhaps an owner
// with whom it dies. Rows are hashed, saved, migrated, compared and rolled back like all state, and
// those that did not change cost nearly nothing.
//
//     typedef struct { uint32_t count; } stack;
//     static const cadre_field fields[] = {CADRE_FIELD(stack, count)};
//     static const cadre_table_desc inventory = {CADRE_TABLE("inventory", stack, fields)};
//
//     stack *arrows = self->tables.put(tick, &inventory, hero, ARROW);
//     arrows->count += 20;
//
// The plugin lists it in `.tables`, and needs CADRE_TABLES.
#pragma once

#include <cadre/entity.h>

#define CADRE_TABLES "cadre.tables/1"

typedef struct cadre_table_desc {
    uint32_t size;
    cadre_layout row; ///< Its name is the table's, which no type or other table may have.
    const char *doc;
    bool persistent; ///< Its rows without an owner stay when the level changes.
} cadre_table_desc;

#define CADRE_TABLE(name, type, fields)                                                            \
    .size = sizeof(cadre_table_desc), .row = CADRE_LAYOUT(name, type, fields)

/// The owner of a row that belongs to the level.
#define CADRE_NO_OWNER (CADRE_VALUE(cadre_entity){0, 0})

/// A place in a table, whose rows are in the order of their owners' ids and then of their keys.
/// Rows may be added and removed between two steps.
typedef struct cadre_cursor {
    cadre_entity owner;
    uint64_t key;
    bool started; ///< False before the first step, which may then stop at this very key.
} cadre_cursor;

typedef struct cadre_row_key {
    cadre_entity owner;
    uint64_t key;
} cadre_row_key;

/// Rows that lie side by side in memory. A row's place there counts from 0 without gaps, and
/// changes when other rows are removed.
typedef struct cadre_run {
    uint32_t first, count; ///< Their places.
    uint32_t key_stride;
    const cadre_row_key *keys; ///< See cadre_run_key.
    const void *rows;          ///< An array of the table's struct.
} cadre_run;

static inline cadre_row_key cadre_run_key(const cadre_run *run, uint32_t index) {
    return *(const cadre_row_key *)((const char *)run->keys + (size_t)index * run->key_stride);
}

typedef void cadre_run_visitor(void *user, const cadre_run *run);

/// A pointer to a row lasts until the next `put` or `remove` in that table, and at most until your
/// callback returns. Reading is legal wherever there is a tick. Writing is legal in `think`, in the
/// commit, and in an update that is not parallel.
typedef struct cadre_tables {
    uint32_t size;
    void *self;

    /// Null if there is no such row. Write only to what `put` returns, or the change is missed.
    const void *(*find)(const cadre_tick *tick, const cadre_table_desc *table, cadre_entity owner,
                        uint64_t key);

    /// The row to write to, which is added with its initial values if it was missing. Never null:
    /// what is written for an owner that is gone, or after the tick has failed, is dropped.
    void *(*put)(const cadre_tick *tick, const cadre_table_desc *table, cadre_entity owner,
                 uint64_t key);

    /// False if there was no such row.
    bool (*remove)(const cadre_tick *tick, const cadre_table_desc *table, cadre_entity owner,
                   uint64_t key);

    /// Moves to the next row of the cursor's owner, and returns it; null after the last.
    const void *(*next)(const cadre_tick *tick, const cadre_table_desc *table, cadre_cursor *at);

    /// The same, but goes on into the rows of later owners.
    const void *(*next_of_any)(const cadre_tick *tick, const cadre_table_desc *table,
                               cadre_cursor *at);

    /// The rows of all owners.
    uint32_t (*count)(const cadre_tick *tick, const cadre_table_desc *table);

    /// For what is derived from a table, such as an index or a mesh. Shows every place whose row
    /// may have changed since `*since`, by a write or a restore alike, and updates that number,
    /// which starts at 0 and is no state. Returns `count`: the places past it are gone.
    uint32_t (*changes)(const cadre_tick *tick, const cadre_table_desc *table, uint64_t *since,
                        cadre_run_visitor *visit, void *user);
} cadre_tables;

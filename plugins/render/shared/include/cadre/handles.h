// Generation-checked handles, for any renderer: a table from 32-bit ids to objects.
// Keep the table from `open` to `close`, so that an id from before a `stop` stays stale.
#pragma once

#include <cadre/host.h>

enum {
    CADRE_HANDLE_INDEX_BITS = 20,
    CADRE_MAX_HANDLES = 1 << CADRE_HANDLE_INDEX_BITS
};

typedef struct cadre_handle_slot {
    void *object;       ///< Null while it is free.
    uint32_t id;        ///< A generation, from 1, above the slot's index.
    uint32_t next_free; ///< An index plus 1; 0 ends the list.
} cadre_handle_slot;

/// Zero is an empty table. Free `slots` when it is done with.
typedef struct cadre_handles {
    cadre_handle_slot *slots;
    uint32_t count, capacity;
    uint32_t first_free;
} cadre_handles;

/// Returns the new id, or 0. `object` must not be null.
static inline uint32_t cadre_handles_add(cadre_handles *table, const cadre_host *host, void *object,
                                         cadre_error *error) {
    if (!table->first_free) {
        if (table->count == CADRE_MAX_HANDLES) {
            return cadre_fail(error, "a renderer holds at most %d objects of one kind",
                              CADRE_MAX_HANDLES);
        }
        if (!cadre_reserve(host, &table->slots, &table->capacity, table->count + 1,
                           sizeof *table->slots)) {
            return cadre_fail(error, "out of memory for a renderer's handles");
        }
        table->slots[table->count] = CADRE_VALUE(cadre_handle_slot){NULL, table->count, 0};
        table->first_free = ++table->count;
    }
    cadre_handle_slot *slot = &table->slots[table->first_free - 1];
    table->first_free = slot->next_free;
    slot->object = object;
    slot->id += CADRE_MAX_HANDLES;
    return slot->id;
}

/// Null for an id that is 0, stale or made up.
static inline void *cadre_handles_find(const cadre_handles *table, uint32_t id) {
    uint32_t index = id % CADRE_MAX_HANDLES;
    return index < table->count && table->slots[index].id == id ? table->slots[index].object : NULL;
}

/// Returns the object that the id stood for, or null.
static inline void *cadre_handles_remove(cadre_handles *table, uint32_t id) {
    void *object = cadre_handles_find(table, id);
    if (object) {
        uint32_t index = id % CADRE_MAX_HANDLES;
        table->slots[index].object = NULL;
        // A slot that has used up its generations is never used again.
        if (id <= UINT32_MAX - CADRE_MAX_HANDLES) {
            table->slots[index].next_free = table->first_free;
            table->first_free = index + 1;
        }
    }
    return object;
}

// Generation-checked handles, for any renderer: a table from 32-bit ids to objects.
// Keep the table from `open` to `close`, so that an id from before a `stop` stays stale.
#pragma once

#include <cadre/host.h>

#ifdef __cplusplus
extern "C" {
#endif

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
uint32_t cadre_handles_add(cadre_handles *table, const cadre_host *host, void *object,
                           cadre_error *error);

/// Null for an id that is 0, stale or made up.
void *cadre_handles_find(const cadre_handles *table, uint32_t id);

/// Returns the object that the id stood for, or null.
void *cadre_handles_remove(cadre_handles *table, uint32_t id);

#ifdef __cplusplus
}
#endif

// All of a world's keyed tables.
#pragma once

#include "keyed_table.h"

#include <kernel/extension.h>

typedef struct keyed_tables {
    cadre_extension extension;
    const cadre_host *host;
    keyed_table *items;                // By name.
    const cadre_table_desc **declared; // Each one's `as_declared`, side by side for a quick search.
    uint32_t count;
    uint64_t *writes; // See keyed_table.
    void *spare_row;  // Holds any record. It takes the writes to a row that could not be added.
} keyed_tables;

/// Adds the tables of the registry's open plugins to a new world, and the host's `own` unless null.
bool keyed_tables_add(cadre_world *world, const cadre_table_desc *own, cadre_error *error);
keyed_tables *keyed_tables_of(const cadre_world *world);

// All of a world's keyed tables.
#pragma once

#include "keyed_table.h"

#include <kernel/extension.h>

#define TABLES_PLUGIN "cadre.tables" ///< The name of cadre_tables_plugin.

typedef struct keyed_tables {
    cadre_extension extension;
    const cadre_host *host;
    keyed_table *items;                // By name, once they are published.
    const cadre_table_desc **declared; // Each one's `as_declared`, side by side for a quick search.
    uint32_t count, capacity;
    uint64_t *writes; // See keyed_table.
    void *spare_row;  // Holds any record. It takes the writes to a row that could not be added.
} keyed_tables;

extern const cadre_tables keyed_tables_interface;

// A new world gets the tables of the registry's open plugins, then the host's own, and then they
// are all published.

bool keyed_tables_add(cadre_world *world, cadre_error *error);
bool keyed_tables_add_own(cadre_world *world, const cadre_table_desc *own, cadre_error *error);
bool keyed_tables_publish(cadre_world *world, cadre_error *error);

/// Adds or replaces a row, without asking whether its owner exists. Null if the world has failed.
void *keyed_table_put(cadre_world *world, keyed_table *table, cadre_entity owner, uint64_t key);

/// Removes the rows that belong to the level.
void keyed_tables_end_level(const cadre_world *world);

keyed_tables *keyed_tables_of(const cadre_world *world);

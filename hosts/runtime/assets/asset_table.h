// A hash table from assets to pointers. One thread at a time may write, while any number read
// without a lock, as they do for every entity of a parallel update.
#pragma once

#include <cadre/base.h>

/// Zero is the empty table.
typedef struct cadre_asset_table {
    _Atomic(struct cadre_asset_slots *) slots;
    uint32_t count;
} cadre_asset_table;

/// False if the asset was never put there. The value may be null.
bool cadre_asset_table_get(const cadre_asset_table *table, cadre_asset asset, void **value);

/// Adds an asset that is not the null asset, or replaces its value. Only adding can fail, for want
/// of memory.
bool cadre_asset_table_put(cadre_asset_table *table, cadre_asset asset, void *value);

/// Leaves it empty. No other thread may be reading.
void cadre_asset_table_free(cadre_asset_table *table);

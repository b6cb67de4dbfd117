// The order of a keyed table. Rows lie densely, as history left them, and a treap leads through
// them by owner and key. Its links lie beside the keys, undeclared: snapshots carry them along, and
// hashes and saves leave them out. A link is a row's number plus 1, or 0 for none.
#pragma once

#include "keyed_table.h"

typedef struct row_key {
    cadre_entity owner;
    uint64_t key;
    uint32_t below[2]; // The lesser rows, and the greater.
} row_key;

static inline row_key *row_key_at(const keyed_table *table, uint32_t link) {
    return (row_key *)table->table.columns[0].rows + link - 1;
}

uint32_t row_tree_find(const keyed_table *table, const row_key *key);

/// The least row that is greater than a key or, unless `strictly`, equal to it.
uint32_t row_tree_after(const keyed_table *table, const row_key *key, bool strictly);

/// Takes in a row whose key is new.
void row_tree_link(keyed_table *table, uint32_t added);

/// Fills the hole with the last row. False if there is no such key.
bool row_tree_remove(keyed_table *table, const row_key *key);

#include "row_tree.h"

#include <kernel/extension.h>

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static uint64_t packed(cadre_entity id) {
    return (uint64_t)id.index << 32 | id.generation;
}

static int compare_keys(const row_key *a, const row_key *b) {
    int by_owner = compare_numbers(packed(a->owner), packed(b->owner));
    return by_owner ? by_owner : compare_numbers(a->key, b->key);
}

// Salted with an address, so that no file can hold keys that make the tree a list. The tree's shape
// changes no answer.
static uint64_t priority(const keyed_table *table, const row_key *row) {
    return cadre_random_branch((cadre_random){(uintptr_t)table ^ packed(row->owner)}, row->key)
        .state;
}

/// Where a link is kept: in a row, or with `row` 0 as the root.
typedef struct hook {
    uint32_t row, side;
} hook;

static uint32_t hooked(const keyed_table *table, hook at) {
    return at.row ? row_key_at(table, at.row)->below[at.side] : table->root;
}

static void hang(keyed_table *table, hook at, uint32_t link) {
    if (!at.row) {
        table->root = link;
    } else if (hooked(table, at) != link) {
        row_key_at(table, at.row)->below[at.side] = link;
        keyed_table_touch(table, at.row);
    }
}

// The hook that holds a key, or the empty one at which the search for it ends.
static hook hook_of(const keyed_table *table, const row_key *key) {
    hook at = {0};
    int order;
    for (uint32_t link = table->root;
         link && (order = compare_keys(key, row_key_at(table, link)));) {
        at = (hook){link, order > 0};
        link = hooked(table, at);
    }
    return at;
}

// Goes down to where the row's priority belongs, and splits what hung there to its two sides.
void row_tree_link(keyed_table *table, uint32_t added) {
    const row_key *key = row_key_at(table, added);
    uint64_t rank = priority(table, key);
    hook at = {0};
    uint32_t rest = table->root;
    for (; rest && priority(table, row_key_at(table, rest)) > rank; rest = hooked(table, at)) {
        at = (hook){rest, compare_keys(key, row_key_at(table, rest)) > 0};
    }
    hang(table, at, added);
    hook ends[2] = {{added, 0}, {added, 1}};
    while (rest) {
        bool greater = compare_keys(row_key_at(table, rest), key) > 0;
        hang(table, ends[greater], rest);
        ends[greater] = (hook){rest, !greater};
        rest = hooked(table, ends[greater]);
    }
    hang(table, ends[0], 0);
    hang(table, ends[1], 0);
}

// Merges the row's two sides in its place.
bool row_tree_remove(keyed_table *table, const row_key *key) {
    hook at = hook_of(table, key);
    uint32_t removed = hooked(table, at);
    if (!removed) {
        return false;
    }
    uint32_t sides[2] = {row_key_at(table, removed)->below[0],
                         row_key_at(table, removed)->below[1]};
    while (sides[0] && sides[1]) {
        bool side = priority(table, row_key_at(table, sides[1])) >
                    priority(table, row_key_at(table, sides[0]));
        hang(table, at, sides[side]);
        at = (hook){sides[side], !side};
        sides[side] = hooked(table, at);
    }
    hang(table, at, sides[0] | sides[1]);
    uint32_t last = table->table.count--;
    if (removed != last) {
        hang(table, hook_of(table, row_key_at(table, last)), removed);
        cadre_table_copy_row(&table->table, removed - 1, last - 1);
    }
    keyed_table_touch(table, removed);
    keyed_table_touch(table, last);
    return true;
}

uint32_t row_tree_find(const keyed_table *table, const row_key *key) {
    return hooked(table, hook_of(table, key));
}

uint32_t row_tree_after(const keyed_table *table, const row_key *key, bool strictly) {
    uint32_t found = 0;
    for (uint32_t link = table->root; link;) {
        bool after = compare_keys(row_key_at(table, link), key) >= (strictly ? 1 : 0);
        found = after ? link : found;
        link = row_key_at(table, link)->below[!after];
    }
    return found;
}

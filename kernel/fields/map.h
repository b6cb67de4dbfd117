// A hash table from the hashes of names, or any other keys but 0, to values that are never 0.
#pragma once

#include <cadre/host.h>

typedef struct map_entry {
    uint64_t key;
    union {
        const void *pointer;
        uintptr_t number;
    };
} map_entry;

typedef struct map {
    map_entry *entries; // Open addressing, at most half full.
    uint32_t count, capacity;
} map;

static inline map_entry *map_place(const map *table, uint64_t key) {
    uint32_t index = (uint32_t)(key * 0x9e3779b97f4a7c15u >> 32) & (table->capacity - 1);
    while (table->entries[index].key && table->entries[index].key != key) {
        index = (index + 1) & (table->capacity - 1);
    }
    return &table->entries[index];
}

/// All zero if the key is missing.
static inline map_entry map_get(const map *table, uint64_t key) {
    return table->count ? *map_place(table, key) : (map_entry){0};
}

/// Adds or replaces an entry. False if there is no memory.
static inline bool map_set(const cadre_host *host, map *table, map_entry entry) {
    if (table->count * 2 >= table->capacity) {
        map grown = {NULL, table->count, table->capacity ? table->capacity * 2 : 64};
        grown.entries = cadre_allocate(host, grown.capacity, sizeof entry);
        if (!grown.entries) {
            return false;
        }
        for (uint32_t i = 0; i < table->capacity; i++) {
            if (table->entries[i].key) {
                *map_place(&grown, table->entries[i].key) = table->entries[i];
            }
        }
        cadre_free(host, table->entries);
        *table = grown;
    }
    map_entry *place = map_place(table, entry.key);
    table->count += !place->key;
    *place = entry;
    return true;
}

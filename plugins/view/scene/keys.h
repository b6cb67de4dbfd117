// Finding and ordering indices by 64-bit keys.
#pragma once

#include "array.h"

#define NOT_FOUND UINT32_MAX

typedef struct keyed {
    uint64_t key;
    uint32_t index;
} keyed;

typedef ARRAY(keyed) keyed_array;

/// A hash table. All zero is empty.
typedef struct key_map {
    keyed *cells;
    uint32_t count, capacity;
} key_map;

uint32_t key_map_find(const key_map *map, uint64_t key);

/// The key must be new. False if there is no memory.
bool key_map_add(memory_source *memory, key_map *map, uint64_t key, uint32_t index);

void key_map_clear(key_map *map);
void key_map_free(memory_source *memory, key_map *map);

/// Ascending and stable. It may exchange the two arrays' memory.
void keys_sort(memory_source *memory, keyed_array *array, keyed_array *scratch);

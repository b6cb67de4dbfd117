// A hash table from 64-bit keys to indices.
#pragma once

#include <cadre/host.h>

#define NOT_FOUND UINT32_MAX

typedef struct keyed {
    uint64_t key;
    uint32_t index;
} keyed;

/// All zero is empty.
typedef struct key_map {
    keyed *cells;
    uint32_t count, capacity;
} key_map;

uint32_t key_map_find(const key_map *map, uint64_t key);

/// The key must be new. False if there is no memory.
bool key_map_add(const cadre_host *host, key_map *map, uint64_t key, uint32_t index);

void key_map_clear(key_map *map);
void key_map_free(const cadre_host *host, key_map *map);

// Open addressing, in a table that is at most half full.
#include "storage/key_map.h"

static keyed *cell_for(const key_map *map, uint64_t key) {
    uint32_t at = (uint32_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15u >> 32);
    for (;; at++) {
        keyed *cell = &map->cells[at & (map->capacity - 1)];
        if (cell->index == NOT_FOUND || cell->key == key) {
            return cell;
        }
    }
}

uint32_t key_map_find(const key_map *map, uint64_t key) {
    return map->count ? cell_for(map, key)->index : NOT_FOUND;
}

static bool grow(const cadre_host *host, key_map *map) {
    key_map grown = {.capacity = map->capacity ? map->capacity * 2 : 32};
    grown.cells = cadre_allocate(host, grown.capacity, sizeof *grown.cells);
    if (!grown.cells) {
        return false;
    }
    key_map_clear(&grown);
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->cells[i].index != NOT_FOUND) {
            *cell_for(&grown, map->cells[i].key) = map->cells[i];
        }
    }
    grown.count = map->count;
    cadre_free(host, map->cells);
    *map = grown;
    return true;
}

bool key_map_add(const cadre_host *host, key_map *map, uint64_t key, uint32_t index) {
    if (map->count >= map->capacity / 2 && !grow(host, map)) {
        return false;
    }
    *cell_for(map, key) = (keyed){key, index};
    map->count++;
    return true;
}

void key_map_clear(key_map *map) {
    for (uint32_t i = 0; i < map->capacity; i++) {
        map->cells[i].index = NOT_FOUND;
    }
    map->count = 0;
}

void key_map_free(const cadre_host *host, key_map *map) {
    cadre_free(host, map->cells);
    *map = (key_map){0};
}

// An open-addressed hash table and a radix sort; qsort would allocate in every frame.
#include "keys.h"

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

static bool grow(memory_source *memory, key_map *map) {
    key_map grown = {.capacity = map->capacity ? map->capacity * 2 : 32};
    grown.cells = memory_allocate(memory, grown.capacity, sizeof *grown.cells);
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
    cadre_free(memory->host, map->cells);
    *map = grown;
    return true;
}

bool key_map_add(memory_source *memory, key_map *map, uint64_t key, uint32_t index) {
    if (map->count >= map->capacity / 2 && !grow(memory, map)) {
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

void key_map_free(memory_source *memory, key_map *map) {
    cadre_free(memory->host, map->cells);
    *map = (key_map){0};
}

static void sort_by_byte(const keyed_array *from, keyed_array *to, int shift) {
    uint32_t starts[256] = {0};
    for (uint32_t i = 0; i < from->count; i++) {
        starts[from->items[i].key >> shift & 255]++;
    }
    for (uint32_t digit = 0, total = 0; digit < 256; digit++) {
        total += starts[digit];
        starts[digit] = total - starts[digit];
    }
    for (uint32_t i = 0; i < from->count; i++) {
        to->items[starts[from->items[i].key >> shift & 255]++] = from->items[i];
    }
    to->count = from->count;
}

void keys_sort(memory_source *memory, keyed_array *array, keyed_array *scratch) {
    if (!ARRAY_RESERVE(memory, scratch, array->count)) {
        return;
    }
    uint64_t differing = 0;
    for (uint32_t i = 1; i < array->count; i++) {
        differing |= array->items[i].key ^ array->items[0].key;
    }
    for (int shift = 0; shift < 64; shift += 8) {
        if (differing >> shift & 255) {
            keyed_array unsorted = *array;
            sort_by_byte(&unsorted, scratch, shift);
            *array = *scratch;
            *scratch = unsorted;
        }
    }
}

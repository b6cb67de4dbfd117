// Open addressing, with no removal. A reader may still be in slots that the table has outgrown, so
// those are kept, which at most doubles the memory.
#include "asset_table.h"

#include <stdlib.h>

typedef struct slot {
    _Atomic uint64_t hash; ///< Zero if it is free. It is written after the value.
    _Atomic(void *) value;
} slot;

typedef struct cadre_asset_slots {
    struct cadre_asset_slots *outgrown;
    uint32_t capacity; ///< A power of two.
    slot items[];
} slots;

/// The slot that has the hash, or else the one that was free for it.
static slot *place_of(slots *all, uint64_t hash) {
    for (uint32_t index = (uint32_t)(hash ^ hash >> 32);; index++) {
        slot *place = &all->items[index & (all->capacity - 1)];
        uint64_t found = place->hash;
        if (!found || found == hash) {
            return place;
        }
    }
}

static void write_slot(slots *all, uint64_t hash, void *value) {
    slot *place = place_of(all, hash);
    place->value = value;
    place->hash = hash;
}

static bool make_room(cadre_asset_table *table) {
    slots *old = table->slots;
    if (old && table->count < old->capacity / 2) {
        return true;
    }
    uint32_t capacity = old ? 2 * old->capacity : 64;
    slots *grown = calloc(1, sizeof *grown + capacity * sizeof(slot));
    if (!grown) {
        return false;
    }
    grown->outgrown = old;
    grown->capacity = capacity;
    for (uint32_t i = 0; old && i < old->capacity; i++) {
        if (old->items[i].hash) {
            write_slot(grown, old->items[i].hash, old->items[i].value);
        }
    }
    table->slots = grown;
    return true;
}

bool cadre_asset_table_get(const cadre_asset_table *table, cadre_asset asset, void **value) {
    slots *all = table->slots;
    const slot *place = all && asset.hash ? place_of(all, asset.hash) : NULL;
    bool found = place && place->hash == asset.hash;
    *value = found ? place->value : NULL;
    return found;
}

bool cadre_asset_table_put(cadre_asset_table *table, cadre_asset asset, void *value) {
    void *old;
    if (!cadre_asset_table_get(table, asset, &old)) {
        if (!make_room(table)) {
            return false;
        }
        table->count++;
    }
    write_slot(table->slots, asset.hash, value);
    return true;
}

void cadre_asset_table_free(cadre_asset_table *table) {
    for (slots *all = table->slots, *next; all; all = next) {
        next = all->outgrown;
        free(all);
    }
    table->slots = NULL;
    table->count = 0;
}

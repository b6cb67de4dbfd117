// Finds the contacts of a collision step, on the job pool. Their order depends on the state alone.
#pragma once

#include "surroundings.h"

#include <stdatomic.h>

typedef CADRE_ARRAY(contact) contact_list;

/// What one worker needs.
typedef struct pair_scratch {
    index_list found;
    triangle_list triangles;
    CADRE_ARRAY(convex) placed; ///< The triangles, from the body's centre.
} pair_scratch;

typedef struct pair_finder {
    awake_set *awake;
    const surroundings *around;
    cadre_space *space; ///< Of the awake members.
    uint32_t space_count;
    index_list keys;
    CADRE_ARRAY(cadre_box) boxes;
    CADRE_ARRAY(uint64_t) joined; ///< Sorted pairs of roots that do not collide. See pair_key.
    CADRE_ARRAY(contact_list) chunks;
    pair_scratch *scratch;
    CADRE_ARRAY(contact *) contacts; ///< The result, in the order of their first members.
    atomic_bool out_of_memory;
} pair_finder;

static inline uint64_t pair_key(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

void pairs_sort_joined(pair_finder *self);

/// False if there is no memory, like the next.
bool pairs_find(pair_finder *self);

/// A body that was struck in a step may have gone where no contact was made for it. This takes it
/// back to the first static thing that its middle would have passed through.
bool pairs_hold_back(pair_finder *self, body *struck, cadre_vec3 moved);

void pairs_free(pair_finder *self);

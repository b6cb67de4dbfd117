// A bounding volume hierarchy without pointers. Boxes stay in an array by key, so moving one is a
// copy. The keys are sorted along a space-filling curve, eight to a leaf, and node N of each level
// bounds nodes 8N to 8N + 7 of the level below.
//
// A box that moves only stretches its leaf, and a refresh refits the levels above. Newcomers join
// at the end and leavers leave gaps. So the tree decays, until that costs as much as sorting the
// keys again, which also makes the leaves tight.
#pragma once

#include "groups.h"

#include <cadre/host.h>

#include <stdatomic.h>

#define MAX_KEYS (1u << 28)
#define MAX_LEVELS 10
#define NO_SLOT UINT32_MAX

typedef struct tree_level {
    cadre_box *bounds;
    uint8_t *stale; ///< By group: whether its parent is to be refitted.
} tree_level;

struct cadre_space {
    const cadre_host *host;
    const group_functions *groups;

    uint32_t key_capacity;
    cadre_box *boxes;  ///< By key.
    uint32_t *slot_of; ///< By key: where it is in `slots`, or NO_SLOT.

    /// Eight keys to a leaf. A leaf repeats its first key in the slots that it does not use, so
    /// that a whole group can always be read.
    uint32_t *slots;
    uint32_t *sorting_slots;
    uint8_t *fill; ///< By leaf: the slots that it uses.
    uint32_t leaf_count, leaf_capacity;
    tree_level levels[MAX_LEVELS]; ///< Level 0 bounds the leaves.
    uint32_t top;                  ///< The first level with no more than one group.
    void *index_block;             ///< Holds the slots and the levels.

    uint32_t count;
    bool must_sort;
    bool changed; ///< Since the last refresh.

    // How far the order has decayed since it was sorted.
    bool disturbed;
    uint32_t turnover; ///< Keys that came or went.
    int64_t swelling;  ///< The sum of the logarithms of the factors by which level 1 has grown.
    _Atomic uint64_t wasted_visits; ///< Leaves that queries opened, to find nothing.
};

static inline uint32_t groups_for(uint32_t count) {
    return (count + GROUP - 1) / GROUP;
}

/// A box may lie across two cache lines.
static inline void prefetch_box(const cadre_box *box) {
    __builtin_prefetch(&box->min.x);
    __builtin_prefetch(&box->max.z);
}

void tree_destroy(cadre_space *space);
bool tree_place(cadre_space *space, const uint32_t *keys, const cadre_box *boxes, uint32_t count);
void tree_remove(cadre_space *space, const uint32_t *keys, uint32_t count);
bool tree_refresh(cadre_space *space);

/// Lists the keys in the first `count` slots, so that neighbours in space are neighbours there. It
/// overwrites their entries in `slot_of`.
void tree_sort(cadre_space *space);

uint32_t tree_query_box(const cadre_space *space, const cadre_box *box, uint32_t *keys,
                        uint32_t capacity);
uint32_t tree_query_planes(const cadre_space *space, const cadre_plane *planes,
                           uint32_t plane_count, uint32_t *keys, uint32_t capacity);
uint32_t tree_query_ray(const cadre_space *space, const cadre_ray *ray, uint32_t *keys,
                        uint32_t capacity);

// Keeps the hierarchy up to date as boxes come, move and go.
#include "tree.h"

/// A doubling, in the units of `swelling`.
#define OCTAVE (1 << 23)

/// Boxes are placed in runs this long: what a run needs from all over memory arrives together.
#define RUN 64

// Slots

/// Closes the gaps, leaving the keys in the first `count` slots of `target`.
static void pack_slots(const cadre_space *space, uint32_t *target) {
    for (uint32_t leaf = 0; leaf < space->leaf_count; leaf++) {
        memmove(target, &space->slots[leaf * GROUP], space->fill[leaf] * sizeof *target);
        target += space->fill[leaf];
    }
}

static void pad_leaf(cadre_space *space, uint32_t leaf) {
    uint32_t *slots = &space->slots[leaf * GROUP];
    for (uint32_t i = space->fill[leaf]; i < GROUP; i++) {
        slots[i] = slots[0];
    }
}

/// Makes leaves of packed slots.
static void deal_leaves(cadre_space *space) {
    for (uint32_t slot = 0; slot < space->count; slot++) {
        space->slot_of[space->slots[slot]] = slot;
    }
    space->leaf_count = groups_for(space->count);
    memset(space->fill, GROUP, space->leaf_count);
    if (space->count % GROUP) {
        space->fill[space->leaf_count - 1] = space->count % GROUP;
        pad_leaf(space, space->leaf_count - 1);
    }
}

static void add_key(cadre_space *space, uint32_t key) {
    bool last_is_full = !space->leaf_count || space->fill[space->leaf_count - 1] == GROUP;
    if (last_is_full && space->leaf_count == space->leaf_capacity) {
        pack_slots(space, space->slots);
        deal_leaves(space);
        space->must_sort = true;
        last_is_full = space->count % GROUP == 0;
    }
    if (last_is_full) {
        space->levels[0].bounds[space->leaf_count] = cadre_box_empty();
        space->fill[space->leaf_count++] = 0;
    }
    uint32_t leaf = space->leaf_count - 1;
    space->slot_of[key] = leaf * GROUP + space->fill[leaf]++;
    space->slots[space->slot_of[key]] = key;
    pad_leaf(space, leaf);
    space->count++;
    space->turnover++;
}

static void remove_key(cadre_space *space, uint32_t key) {
    uint32_t slot = key < space->key_capacity ? space->slot_of[key] : NO_SLOT;
    if (slot == NO_SLOT) {
        return;
    }
    uint32_t leaf = slot / GROUP;
    uint32_t last_key = space->slots[leaf * GROUP + --space->fill[leaf]];
    space->slots[slot] = last_key;
    space->slot_of[last_key] = slot;
    space->slot_of[key] = NO_SLOT;
    pad_leaf(space, leaf);
    space->count--;
    space->turnover++;
    space->changed = true;
}

// Memory

/// Takes the next array from a block. Without a block it only adds up the size.
static void *carve(char *block, uint64_t *used, uint64_t size) {
    void *array = block ? block + *used : NULL;
    *used += (size + 63) / 64 * 64;
    return array;
}

static uint64_t lay_out_index(cadre_space *space, char *block) {
    uint64_t used = 0;
    space->index_block = block;
    space->slots = carve(block, &used, sizeof(uint32_t) * GROUP * space->leaf_capacity);
    space->sorting_slots = carve(block, &used, sizeof(uint32_t) * space->key_capacity);
    space->fill = carve(block, &used, space->leaf_capacity);
    uint32_t nodes = space->leaf_capacity;
    for (uint32_t level = 0; level < MAX_LEVELS; level++) {
        nodes = groups_for(nodes);
        space->levels[level].bounds = carve(block, &used, sizeof(cadre_box) * GROUP * nodes);
        space->levels[level].stale = carve(block, &used, nodes);
    }
    return used;
}

static bool resize(const cadre_host *host, void *array, uint64_t size) {
    void *block;
    memcpy(&block, array, sizeof block);
    block = host->reallocate(host, block, size);
    if (block) {
        memcpy(array, &block, sizeof block);
    }
    return block != NULL;
}

/// Makes room for these keys. There are more slots than keys, so closing the gaps always frees
/// some, and only a new highest key allocates.
static bool grow(cadre_space *space, const uint32_t *keys, uint32_t count) {
    uint32_t highest = space->key_capacity + space->key_capacity / 8 + 32;
    for (uint32_t i = 0; i < count; i++) {
        highest = keys[i] > highest ? keys[i] : highest;
    }
    if (highest >= MAX_KEYS ||
        !resize(space->host, &space->boxes, sizeof(cadre_box) * (highest + 1)) ||
        !resize(space->host, &space->slot_of, sizeof(uint32_t) * (highest + 1))) {
        return false;
    }
    cadre_space grown = *space;
    grown.key_capacity = highest + 1;
    grown.leaf_capacity = groups_for(highest + highest / 8) + GROUP;
    char *block = cadre_allocate(space->host, lay_out_index(&grown, NULL), 1);
    if (!block) {
        return false;
    }
    lay_out_index(&grown, block);
    memset(&grown.slot_of[space->key_capacity], 0xff,
           sizeof(uint32_t) * (grown.key_capacity - space->key_capacity));
    pack_slots(space, grown.slots);
    deal_leaves(&grown);
    grown.must_sort = true;
    cadre_free(space->host, space->index_block);
    *space = grown;
    return true;
}

void tree_destroy(cadre_space *space) {
    if (space) {
        cadre_free(space->host, space->boxes);
        cadre_free(space->host, space->slot_of);
        cadre_free(space->host, space->index_block);
        cadre_free(space->host, space);
    }
}

// Changes

/// Gives a key a slot if its box is valid, and takes it away if not.
static bool admit(cadre_space *space, const uint32_t *keys, const cadre_box *box, uint32_t count) {
    if (!cadre_box_is_valid(*box)) {
        remove_key(space, *keys);
        return true;
    }
    if (*keys >= space->key_capacity && !grow(space, keys, count)) {
        return false;
    }
    if (space->slot_of[*keys] == NO_SLOT) {
        add_key(space, *keys);
    }
    return true;
}

/// The common case: stops before the first key that has no slot or no valid box, and returns how
/// many it moved.
static uint32_t move_run(cadre_space *space, const uint32_t *keys, const cadre_box *boxes,
                         uint32_t count) {
    uint32_t leaves[RUN];
    const tree_level level = space->levels[0];
    uint32_t moved = 0;
    for (; moved < count && moved < RUN; moved++) {
        uint32_t key = keys[moved];
        if (key >= space->key_capacity || space->slot_of[key] == NO_SLOT ||
            !cadre_box_is_valid(boxes[moved])) {
            break;
        }
        leaves[moved] = space->slot_of[key] / GROUP;
        prefetch_box(&level.bounds[leaves[moved]]);
        prefetch_box(&space->boxes[key]);
        if (moved + RUN < count) {
            __builtin_prefetch(&boxes[moved + RUN]);
            __builtin_prefetch(
                &space->slot_of[keys[moved + RUN] < space->key_capacity ? keys[moved + RUN] : 0]);
        }
    }
    cadre_box *by_key = space->boxes;
    for (uint32_t i = 0; i < moved; i++) {
        by_key[keys[i]] = boxes[i];
        level.stale[leaves[i] / GROUP] = true;
    }
    space->groups->stretch(level.bounds, leaves, boxes, moved);
    return moved;
}

bool tree_place(cadre_space *space, const uint32_t *keys, const cadre_box *boxes, uint32_t count) {
    space->changed |= count > 0;
    for (uint32_t i = 0; i < count;) {
        if (!admit(space, &keys[i], &boxes[i], count - i)) {
            return false;
        }
        uint32_t moved = move_run(space, &keys[i], &boxes[i], count - i);
        i += moved ? moved : 1;
    }
    return true;
}

void tree_remove(cadre_space *space, const uint32_t *keys, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        remove_key(space, keys[i]);
    }
}

// Refitting

/// About the logarithm of a box's size, which a float's bits are. No giant can dominate a sum of
/// these.
static int32_t magnitude(cadre_box box) {
    cadre_vec3 sides = cadre_sub(box.max, box.min);
    float size = cadre_clamp(sides.x + sides.y + sides.z, 0.1f, 1e9f);
    int32_t bits;
    memcpy(&bits, &size, sizeof bits);
    return bits;
}

static void tighten_leaves(cadre_space *space) {
    for (uint32_t leaf = 0; leaf < space->leaf_count; leaf++) {
        space->levels[0].bounds[leaf] =
            space->groups->bound(space->boxes, &space->slots[leaf * GROUP]);
        space->levels[0].stale[leaf / GROUP] = true;
    }
}

static void refit_parents(cadre_space *space, uint32_t level, uint32_t parent_count) {
    tree_level *children = &space->levels[level];
    tree_level *parents = &space->levels[level + 1];
    for (uint32_t node = 0; node < parent_count; node++) {
        if (children->stale[node]) {
            cadre_box bounds = space->groups->bound(&children->bounds[node * GROUP], side_by_side);
            if (level == 0) {
                space->swelling += magnitude(bounds) - magnitude(parents->bounds[node]);
            }
            parents->bounds[node] = bounds;
            parents->stale[node / GROUP] = true;
            children->stale[node] = false;
        }
    }
}

/// The top group stays stale, ready for when the tree grows taller.
static void refit(cadre_space *space) {
    uint32_t node_count = space->leaf_count;
    for (space->top = 0;; space->top++) {
        for (uint32_t node = node_count; node % GROUP; node++) {
            space->levels[space->top].bounds[node] = cadre_box_empty();
        }
        if (node_count <= GROUP) {
            return;
        }
        node_count = groups_for(node_count);
        refit_parents(space, space->top, node_count);
    }
}

/// Queries may waste about as much as a sort costs, which suits the effort to how busy they are.
/// Turnover and swelling catch an upheaval before any query has paid for it.
static bool has_decayed(const cadre_space *space) {
    return space->must_sort || space->turnover > space->count / 4 + GROUP ||
           space->swelling > (int64_t)groups_for(space->leaf_count) * OCTAVE ||
           (space->disturbed && space->wasted_visits > space->count / 2 + 1024);
}

bool tree_refresh(cadre_space *space) {
    space->disturbed |= space->changed;
    if (space->changed && !has_decayed(space)) {
        refit(space);
    }
    if (has_decayed(space)) {
        tree_sort(space);
        deal_leaves(space);
        tighten_leaves(space);
        refit(space);
        space->must_sort = space->disturbed = false;
        space->turnover = 0;
        space->swelling = 0;
        space->wasted_visits = 0;
    }
    space->changed = false;
    return true;
}

// Walks the hierarchy. A node that the probe encloses gives up its keys without further tests.
#include "tree.h"

/// Leaves wait in a queue this long, so that their boxes arrive from memory together.
#define QUEUE 32

typedef struct queued_leaf {
    uint32_t leaf;
    uint32_t planes;
} queued_leaf;

typedef struct search {
    const cadre_space *space;
    group_test *test;
    const void *probe;
    uint32_t *keys;
    uint32_t capacity;
    uint32_t found;
    uint32_t enough; // It may stop once it has found more.
    uint32_t wasted_visits;
    uint32_t queued;
    queued_leaf *queue;
} search;

/// Reports the slots of a leaf whose bits are set.
static void report(search *s, uint32_t leaf, uint32_t mask) {
    const uint32_t *slots = &s->space->slots[leaf * GROUP];
    uint32_t found = s->found;
    if (found + GROUP <= s->capacity) {
        for (uint32_t i = 0; i < GROUP; i++) {
            s->keys[found] = slots[i];
            found += mask >> i & 1;
        }
        mask = 0;
    }
    for (; mask; mask &= mask - 1, found++) {
        if (found < s->capacity) {
            s->keys[found] = slots[__builtin_ctz(mask)];
        }
    }
    s->found = found;
}

static uint32_t used_slots(const cadre_space *space, uint32_t leaf) {
    return (1u << space->fill[leaf]) - 1;
}

static void report_all_below(search *s, uint32_t level, uint32_t node) {
    const cadre_space *space = s->space;
    uint32_t leaf = node << level * GROUP_BITS;
    uint32_t end = (node + 1) << level * GROUP_BITS;
    end = end < space->leaf_count ? end : space->leaf_count;
    uint32_t found = s->found;
    for (; leaf < end && found + GROUP <= s->capacity; leaf++) {
        memcpy(&s->keys[found], &space->slots[leaf * GROUP], GROUP * sizeof *s->keys);
        found += space->fill[leaf];
    }
    s->found = found;
    for (; leaf < end && s->found <= s->enough; leaf++) {
        report(s, leaf, used_slots(space, leaf));
    }
}

static void visit_queue(search *s) {
    const cadre_space *space = s->space;
    for (uint32_t n = 0; n < s->queued; n++) {
        for (uint32_t i = 0; i < GROUP; i++) {
            prefetch_box(&space->boxes[space->slots[s->queue[n].leaf * GROUP + i]]);
        }
    }
    for (uint32_t n = 0; n < s->queued; n++) {
        uint32_t leaf = s->queue[n].leaf;
        const uint32_t *picks = &space->slots[leaf * GROUP];
        uint32_t touched = s->test(s->probe, s->queue[n].planes, space->boxes, picks).touched;
        s->wasted_visits += !touched;
        report(s, leaf, touched & used_slots(space, leaf));
    }
    s->queued = 0;
}

/// Tests the group of nodes that begins at `first`.
static void visit_group(search *s, uint32_t level, uint32_t first, uint32_t planes) {
    const cadre_space *space = s->space;
    group_verdict verdict =
        s->test(s->probe, planes, &space->levels[level].bounds[first], side_by_side);
    // The empty boxes that pad a level may pass a test, and have nothing below them.
    uint32_t last = ((space->leaf_count - 1) >> level * GROUP_BITS) - first;
    uint32_t touched = last < GROUP ? verdict.touched & ((2u << last) - 1) : verdict.touched;
    for (uint32_t mask = touched & verdict.enclosed; mask; mask &= mask - 1) {
        report_all_below(s, level, first + (uint32_t)__builtin_ctz(mask));
    }
    for (uint32_t mask = touched & ~verdict.enclosed; mask && s->found <= s->enough;
         mask &= mask - 1) {
        uint32_t node = first + (uint32_t)__builtin_ctz(mask);
        if (level == 0) {
            __builtin_prefetch(&space->slots[node * GROUP]);
            s->queue[s->queued++] = (queued_leaf){node, verdict.planes};
        } else {
            visit_group(s, level - 1, node * GROUP, verdict.planes);
        }
    }
    if (s->queued > QUEUE - GROUP) {
        visit_queue(s);
    }
}

static uint32_t run(const cadre_space *space, group_test *test, const void *probe, uint32_t planes,
                    uint32_t *keys, uint32_t capacity, uint32_t enough) {
    queued_leaf queue[QUEUE];
    search s = {.space = space,
                .test = test,
                .probe = probe,
                .keys = keys,
                .capacity = capacity,
                .enough = enough,
                .queue = queue};
    if (space->count) {
        visit_group(&s, space->top, 0, planes);
        visit_queue(&s);
    }
    if (s.wasted_visits) {
        // The one thing that a query changes; it affects no answer.
        atomic_fetch_add_explicit(&((cadre_space *)space)->wasted_visits, s.wasted_visits,
                                  memory_order_relaxed);
    }
    return s.found;
}

uint32_t tree_query_box(const cadre_space *space, const cadre_box *box, uint32_t *keys,
                        uint32_t capacity) {
    return run(space, space->groups->test_box, box, 0, keys, capacity, capacity);
}

uint32_t tree_query_planes(const cadre_space *space, const cadre_plane *planes,
                           uint32_t plane_count, uint32_t *keys, uint32_t capacity) {
    uint32_t count = plane_count < CADRE_MAX_PLANES ? plane_count : CADRE_MAX_PLANES;
    return run(space, space->groups->test_planes, planes, (1u << count) - 1, keys, capacity,
               UINT32_MAX);
}

uint32_t tree_query_ray(const cadre_space *space, const cadre_ray *ray, uint32_t *keys,
                        uint32_t capacity) {
    cadre_slab_ray slabs = cadre_slab_ray_of(ray);
    return run(space, space->groups->test_ray, &slabs, 0, keys, capacity, UINT32_MAX);
}

// The walks through the hierarchy, compiled once for each instruction set. Whoever includes this
// first defines WALK_FUNCTION and three functions:
//
//     test_boxes      which of a node's boxes a ray touches, and where it enters each
//     test_triangles  which of a leaf's triangles it hits, and where
//     pick_children   copies the children in a mask, and may write all eight places
#include <cadre/model.h>

#ifdef WALK_FUNCTION

#define STACK_SIZE ((LANES - 1) * MAX_DEPTH + LANES)

/// Sight lines that are walked at the same time.
#define BUNDLE 32

typedef struct pending_child {
    uint32_t child;
    float entry;
} pending_child;

WALK_FUNCTION void cast_box(const hierarchy *tree, box_cast *cast) {
    lane_ray ray;
    lane_ray_set(&ray, cast->ray.origin, cast->ray.direction, cast->ray.length);
    lane_ray_thicken(&ray, cast->half);
    pending_child stack[STACK_SIZE];
    stack[0] = (pending_child){0, 0};
    for (uint32_t height = 1; height > 0;) {
        pending_child next = stack[--height];
        if (next.entry > ray.length * CADRE_SLAB_SLACK) {
            continue;
        }
        if (next.child & LEAF_BIT) {
            cast->visit(cast, &tree->leaves[next.child & ~LEAF_BIT]);
            ray.length = cadre_min(cast->ray.length, ray.length);
            continue;
        }
        const hierarchy_node *node = &tree->nodes[next.child];
        float entries[LANES];
        uint32_t base = height;
        for (uint32_t mask = test_boxes(node, &ray, entries); mask; mask &= mask - 1) {
            int lane = __builtin_ctz(mask);
            uint32_t place = height++;
            for (; place > base && stack[place - 1].entry < entries[lane]; place--) {
                stack[place] = stack[place - 1];
            }
            stack[place] = (pending_child){node->children[lane], entries[lane]};
        }
    }
}

typedef struct ray_cast {
    box_cast cast;
    lane_ray ray;
    uint32_t triangle;
} ray_cast;

WALK_FUNCTION void keep_nearest(box_cast *cast, const hierarchy_leaf *leaf) {
    ray_cast *best = (ray_cast *)cast;
    float distances[LANES];
    for (uint32_t mask = test_triangles(leaf, &best->ray, distances); mask; mask &= mask - 1) {
        int lane = __builtin_ctz(mask);
        if (distances[lane] < cast->ray.length ||
            (distances[lane] == cast->ray.length && leaf->triangles[lane] < best->triangle)) {
            cast->ray.length = distances[lane];
            best->triangle = leaf->triangles[lane];
        }
    }
}

WALK_FUNCTION uint32_t cast_ray(const hierarchy *tree, const cadre_ray *ray, float *distance) {
    ray_cast best = {.cast = {.ray = *ray, .visit = keep_nearest}, .triangle = CADRE_NO_INDEX};
    lane_ray_set(&best.ray, ray->origin, ray->direction, ray->length);
    cast_box(tree, &best.cast);
    *distance = fabsf(best.cast.ray.length);
    return best.triangle;
}

WALK_FUNCTION uint32_t test_leaf(const hierarchy_leaf *leaf, const cadre_ray *ray,
                                 float *distances) {
    lane_ray lanes;
    lane_ray_set(&lanes, ray->origin, ray->direction, ray->length);
    return test_triangles(leaf, &lanes, distances);
}

// One line alone spends its time waiting for memory and mispredicting branches. So a bundle of
// lines takes turns: in each round every line takes one step, those at nodes together and then
// those at leaves, and what a line needs next is fetched while the others have their turn.

typedef struct walking_line {
    lane_ray ray;
    bool *clear;
    uint32_t height;
    uint32_t stack[STACK_SIZE + 1]; ///< Begins with DONE.
} walking_line;

#define DONE UINT32_MAX

/// The lines by what is on top of their stacks.
typedef struct round_lists {
    walking_line *at_node[BUNDLE + 1], *at_leaf[BUNDLE + 1], *idle[BUNDLE + 1];
} round_lists;

typedef struct round_counts {
    uint32_t at_node, at_leaf, idle;
} round_counts;

/// Writes to every list and advances one, which needs no branch.
WALK_FUNCTION void enlist(walking_line *line, round_lists *lists, round_counts *counts) {
    uint32_t next = line->stack[line->height];
    lists->at_node[counts->at_node] = line;
    lists->at_leaf[counts->at_leaf] = line;
    lists->idle[counts->idle] = line;
    counts->at_node += next < LEAF_BIT;
    counts->at_leaf += (next >= LEAF_BIT) & (next != DONE);
    counts->idle += next == DONE;
}

WALK_FUNCTION void fetch(const void *start, size_t size) {
    for (size_t offset = 0; offset < size; offset += 64) {
        __builtin_prefetch((const char *)start + offset);
    }
}

WALK_FUNCTION const hierarchy_leaf *leaf_on_top(const hierarchy *tree, const walking_line *line) {
    return &tree->leaves[line->stack[line->height] & ~LEAF_BIT];
}

WALK_FUNCTION round_counts take_round(const hierarchy *tree, const round_lists *lists,
                                      round_counts counts, round_lists *next_lists) {
    round_counts next = {0};
    float unused[LANES];
    for (uint32_t i = 0; i < counts.at_leaf; i++) {
        fetch(leaf_on_top(tree, lists->at_leaf[i]), sizeof(hierarchy_leaf));
    }
    for (uint32_t i = 0; i < counts.at_node; i++) {
        walking_line *line = lists->at_node[i];
        const hierarchy_node *node = &tree->nodes[line->stack[line->height]];
        uint32_t mask = test_boxes(node, &line->ray, unused);
        line->height += pick_children(tree, node, mask, &line->stack[line->height]) - 1;
    }
    for (uint32_t i = 0; i < counts.at_leaf; i++) {
        walking_line *line = lists->at_leaf[i];
        bool missed = !test_triangles(leaf_on_top(tree, line), &line->ray, unused);
        *line->clear = missed;
        line->height = (line->height - 1) * missed;
    }
    for (uint32_t i = 0; i < counts.at_node; i++) {
        enlist(lists->at_node[i], next_lists, &next);
    }
    for (uint32_t i = 0; i < counts.at_leaf; i++) {
        enlist(lists->at_leaf[i], next_lists, &next);
    }
    for (uint32_t i = 0; i < next.at_node; i++) {
        const walking_line *line = next_lists->at_node[i];
        fetch(&tree->nodes[line->stack[line->height]], sizeof(hierarchy_node));
    }
    return next;
}

WALK_FUNCTION void test_sight(const hierarchy *tree, const cadre_sight_line *lines, uint32_t count,
                              bool *clear) {
    walking_line bundle[BUNDLE];
    round_lists lists[2];
    round_counts counts = {.idle = BUNDLE};
    for (uint32_t i = 0; i < BUNDLE; i++) {
        lists[0].idle[i] = &bundle[i];
    }
    for (uint32_t started = 0, turn = 0; started < count || counts.at_node || counts.at_leaf;
         turn ^= 1) {
        for (; counts.idle && started < count; started++) {
            walking_line *line = lists[turn].idle[--counts.idle];
            const cadre_sight_line *sight = &lines[started];
            lane_ray_set(&line->ray, sight->from, cadre_sub(sight->to, sight->from), 1);
            line->clear = &clear[started];
            *line->clear = true;
            line->stack[0] = DONE;
            line->stack[1] = 0;
            line->height = 1;
            lists[turn].at_node[counts.at_node++] = line;
        }
        counts = take_round(tree, &lists[turn], counts, &lists[turn ^ 1]);
    }
}

#endif

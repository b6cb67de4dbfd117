// Finds shells by pairing up edges.
#include "shells.h"

#include <stdlib.h>

/// Corners are joined if they round to the same millimetre.
#define STEPS_PER_METRE 1024

/// How uneven the open bottom of a shell may be.
#define FLAT 0.05f

/// A shell that spans this much of the level both ways is its sky or its outer wall.
#define WHOLE_LEVEL 0.9f

typedef struct edge {
    int64_t ends[2][3]; ///< In a fixed order, so that both of its triangles agree.
    uint32_t triangle;
    int32_t direction;
} edge;

/// A triangle's place in a disjoint-set forest. A root describes the whole set.
typedef struct shell {
    uint32_t parent;
    cadre_box box;
    float highest_opening;
} shell;

static void round_corner(cadre_vec3 corner, int64_t *rounded) {
    rounded[0] = (int64_t)floorf(corner.x * STEPS_PER_METRE + 0.5f);
    rounded[1] = (int64_t)floorf(corner.y * STEPS_PER_METRE + 0.5f);
    rounded[2] = (int64_t)floorf(corner.z * STEPS_PER_METRE + 0.5f);
}

static edge edge_between(cadre_vec3 from, cadre_vec3 to, uint32_t triangle) {
    edge made = {.triangle = triangle};
    round_corner(from, made.ends[0]);
    round_corner(to, made.ends[1]);
    int order = memcmp(made.ends[0], made.ends[1], sizeof made.ends[0]);
    made.direction = (order < 0) - (order > 0);
    if (order > 0) {
        round_corner(to, made.ends[0]);
        round_corner(from, made.ends[1]);
    }
    return made;
}

/// The order among equal edges makes no difference to the sets.
static int compare_edges(const void *a, const void *b) {
    return memcmp(((const edge *)a)->ends, ((const edge *)b)->ends, sizeof(int64_t[2][3]));
}

static shell *root_of(shell *sets, uint32_t index) {
    while (sets[index].parent != index) {
        index = sets[index].parent = sets[sets[index].parent].parent;
    }
    return &sets[index];
}

static void join(shell *root, shell *other) {
    other->parent = root->parent;
    root->box = cadre_box_union(root->box, other->box);
    root->highest_opening = cadre_max(root->highest_opening, other->highest_opening);
}

/// An edge is open unless as many triangles run along it one way as the other.
static void join_along_edges(shell *sets, const edge *edges, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        shell *root = root_of(sets, edges[first].triangle);
        int32_t balance = 0;
        for (; end < count && compare_edges(&edges[first], &edges[end]) == 0; end++) {
            balance += edges[end].direction;
            join(root, root_of(sets, edges[end].triangle));
        }
        for (int i = 0; i < 2 && balance != 0; i++) {
            float height = (float)edges[first].ends[i][1] / STEPS_PER_METRE;
            root->highest_opening = cadre_max(root->highest_opening, height);
        }
    }
}

static float closed_above(const shell *set, cadre_box level, bool is_level) {
    cadre_vec3 own = cadre_box_half(set->box);
    cadre_vec3 whole = cadre_scale(cadre_box_half(level), WHOLE_LEVEL);
    bool surrounds_level = is_level && own.x >= whole.x && own.z >= whole.z;
    if (surrounds_level || set->highest_opening > set->box.min.y + FLAT) {
        return INFINITY;
    }
    return set->highest_opening;
}

float *shells_find(const cadre_host *host, const cadre_solid_level *level, bool is_level) {
    size_t count = level->triangle_count;
    edge *edges = cadre_allocate(host, 3 * count, sizeof *edges);
    shell *sets = edges ? cadre_allocate(host, count, sizeof *sets) : NULL;
    float *heights = sets ? cadre_allocate(host, count, sizeof *heights) : NULL;
    if (heights) {
        for (uint32_t i = 0; i < count; i++) {
            const cadre_triangle *t = &level->triangles[i];
            const cadre_vec3 corners[] = {t->a, t->b, t->c};
            sets[i] = (shell){i, cadre_box_empty(), -INFINITY};
            for (size_t j = 0; j < 3; j++) {
                edges[3 * (size_t)i + j] = edge_between(corners[j], corners[(j + 1) % 3], i);
                sets[i].box = cadre_box_including(sets[i].box, corners[j]);
            }
        }
        qsort(edges, 3 * count, sizeof *edges, compare_edges);
        join_along_edges(sets, edges, 3 * count);
        for (uint32_t i = 0; i < count; i++) {
            heights[i] = closed_above(root_of(sets, i), level->bounds, is_level);
        }
    }
    cadre_free(host, edges);
    cadre_free(host, sets);
    return heights;
}

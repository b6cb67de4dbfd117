// Walks the hierarchies with a box that stands still.
#include "listing.h"

#include <stdlib.h>

typedef struct listing {
    box_cast cast; ///< First, so that a leaf's visitor finds the rest.
    const prepared_level *level;
    cadre_box box;
    cadre_static_triangle *found;
    uint32_t count, capacity;
} listing;

/// A piece that leans may show the open bottom of a shell to any side.
static float closed_above(const placed_mesh *placed, uint32_t index) {
    const float *heights = placed->mesh->prepared->closed_above;
    float own = heights ? heights[index] : INFINITY;
    const float *up = placed->to_world.m[1];
    if (isinf(own)) {
        return own;
    }
    return fabsf(up[0]) + fabsf(up[2]) < 0.01f * up[1] ? own * up[1] + up[3] : INFINITY;
}

static uint64_t name_of(cadre_row_key piece) {
    cadre_random owner = {(uint64_t)piece.owner.generation << 32 | piece.owner.index};
    return cadre_random_branch(cadre_random_branch(owner, 0), piece.key).state | 1;
}

/// `placed` is null for the level's own.
static void list_placed(box_cast *cast, const placed_mesh *placed, const hierarchy_leaf *leaf) {
    listing *list = (listing *)cast;
    for (uint32_t lane = 0; leaf_has(leaf, lane); lane++) {
        uint32_t index = leaf->triangles[lane];
        cadre_triangle triangle = leaf_triangle(leaf, lane);
        if (!cadre_box_overlaps(list->box, triangle_bounds(&triangle)) ||
            list->count++ >= list->capacity) {
            continue;
        }
        cadre_static_triangle *found = &list->found[list->count - 1];
        if (placed) {
            *found = (cadre_static_triangle){triangle, closed_above(placed, index),
                                             name_of(placed->piece),
                                             index_in_piece(placed->mesh, index), placed->slot};
        } else {
            *found = (cadre_static_triangle){triangle, list->level->closed_above[index],
                                             .index = index, .slot = CADRE_NO_INDEX};
        }
    }
}

static void list_leaf(box_cast *cast, const hierarchy_leaf *leaf) {
    list_placed(cast, NULL, leaf);
}

static int compare_names(const void *left, const void *right) {
    const cadre_static_triangle *a = left;
    const cadre_static_triangle *b = right;
    if (a->piece != b->piece) {
        return a->piece < b->piece ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

/// A cast whose rounding loses nothing of the box.
static box_cast cast_around(cadre_box box) {
    cadre_vec3 centre = cadre_box_centre(box);
    cadre_vec3 half = cadre_box_half(box);
    cadre_vec3 rounding = cadre_scale(cadre_add(cadre_vec3_abs(centre), half), 1e-6f);
    return (box_cast){{centre, {0, 0, 0}, 0}, cadre_add(half, rounding), list_leaf};
}

uint32_t list_triangles(const surroundings *around, cadre_box box, cadre_static_triangle *found,
                        uint32_t capacity) {
    const cadre_vec3 limit = {WORLD_LIMIT, WORLD_LIMIT, WORLD_LIMIT};
    if (!cadre_box_overlaps(box, box)) {
        return 0;
    }
    box = (cadre_box){cadre_vec3_max(box.min, cadre_scale(limit, -1)),
                      cadre_vec3_min(box.max, limit)};
    listing list = {cast_around(box), around->level, box, found, 0, capacity};
    if (around->level->tree.nodes) {
        around->walker->cast_box(&around->level->tree, &list.cast);
    }
    if (around->pieces) {
        placed_cast(around->pieces, around->walker, &list.cast, list_placed);
    }
    if (list.count && list.count <= capacity) {
        qsort(found, list.count, sizeof *found, compare_names);
    }
    return list.count;
}

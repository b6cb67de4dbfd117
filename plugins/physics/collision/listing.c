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

static void list_leaf(box_cast *cast, const hierarchy_leaf *leaf) {
    listing *list = (listing *)cast;
    for (uint32_t lane = 0; leaf_has(leaf, lane); lane++) {
        uint32_t index = leaf->triangles[lane];
        const cadre_triangle *triangle = &list->level->solid.triangles[index];
        if (cadre_box_overlaps(list->box, triangle_bounds(triangle)) &&
            list->count++ < list->capacity) {
            list->found[list->count - 1] =
                (cadre_static_triangle){*triangle, list->level->closed_above[index], 0, index};
        }
    }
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
    if (list.count && list.count <= capacity) {
        qsort(found, list.count, sizeof *found, compare_names);
    }
    return list.count;
}

// Rays and sight lines. Ties go to an entity, then to the level, and then to the first piece.
#include "contact.h"
#include "query.h"

typedef struct piece_ray {
    box_cast cast; ///< First, so that a leaf's visitor finds the rest.
    const hierarchy_walker *walker;
    cadre_ray whole; ///< Triangles are tested against this, so that their order never shows.
    bool any;        ///< The first hit will do.
    uint64_t rank;   ///< UINT64_MAX until something is hit.
    cadre_triangle triangle;
} piece_ray;

static void keep_nearest(box_cast *cast, const placed_mesh *placed, const hierarchy_leaf *leaf) {
    piece_ray *best = (piece_ray *)cast;
    float distances[LANES];
    uint32_t mask = best->walker->test_leaf(leaf, &best->whole, distances);
    for (; mask; mask &= mask - 1) {
        uint32_t lane = (uint32_t)__builtin_ctz(mask);
        uint64_t rank = placed_rank(placed, leaf->triangles[lane]);
        if (distances[lane] < cast->ray.length ||
            (distances[lane] == cast->ray.length && rank < best->rank)) {
            cast->ray.length = best->any ? -1 : fabsf(distances[lane]);
            best->rank = rank;
            best->triangle = leaf_triangle(leaf, lane);
        }
    }
}

/// Shortens the ray to the nearest triangle; false if there is none.
static bool meet_static_world(const surroundings *around, cadre_ray *ray,
                              cadre_triangle *triangle) {
    const prepared_level *level = around->level;
    piece_ray best = {
        .cast.ray = *ray, .walker = around->walker, .whole = *ray, .rank = UINT64_MAX};
    uint32_t index = level->tree.nodes
                         ? around->walker->cast_ray(&level->tree, ray, &best.cast.ray.length)
                         : CADRE_NO_INDEX;
    if (index != CADRE_NO_INDEX) {
        best.rank = index;
        best.triangle = level->solid.triangles[index];
    }
    if (around->pieces) {
        placed_cast(around->pieces, around->walker, &best.cast, keep_nearest);
    }
    ray->length = best.cast.ray.length;
    *triangle = best.triangle;
    return best.rank != UINT64_MAX;
}

static bool piece_blocks(const surroundings *around, const cadre_sight_line *line) {
    cadre_ray ray = cadre_ray_between(line->from, line->to);
    if (!is_within_world(line->from) || !is_within_world(line->to) || ray.length == 0) {
        return false;
    }
    piece_ray first = {
        .cast.ray = ray, .walker = around->walker, .whole = ray, .any = true, .rank = UINT64_MAX};
    placed_cast(around->pieces, around->walker, &first.cast, keep_nearest);
    return first.rank != UINT64_MAX;
}

bool query_ray(const surroundings *around, const cadre_ray *ray, cadre_hit *hit) {
    if (!is_within_world(ray->origin) || !is_within_world(ray->direction) || !(ray->length >= 0)) {
        return false;
    }
    cadre_ray rest = *ray;
    cadre_triangle triangle;
    bool met = meet_static_world(around, &rest, &triangle);
    if (around->tick && cadre_search_ray(around->tick, solid_entities(around), rest, hit, 1)) {
        return true;
    }
    if (!met) {
        return false;
    }
    point normal = triangle_normal(&triangle);
    *hit = (cadre_hit){
        .distance = rest.length,
        .point = cadre_add_scaled(ray->origin, ray->direction, rest.length),
        .normal = rounded(times(normal, dot(normal, point_of(ray->direction)) > 0 ? -1 : 1)),
    };
    return true;
}

static bool entity_blocks(const surroundings *around, const cadre_sight_line *line) {
    cadre_ray ray = cadre_ray_between(line->from, line->to);
    if (!is_within_world(line->from) || !is_within_world(line->to) || ray.length == 0) {
        return false;
    }
    cadre_hit hits[2];
    uint32_t count = cadre_search_ray(around->tick, solid_entities(around), ray, hits, 2);
    return count == 2 || (count == 1 && !cadre_entity_equal(hits[0].entity, line->target));
}

uint32_t query_sight(const surroundings *around, const cadre_sight_line *lines, uint32_t count,
                     bool *clear) {
    const hierarchy *tree = &around->level->tree;
    if (tree->nodes) {
        around->walker->test_sight(tree, lines, count, clear);
    }
    uint32_t clear_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        clear[i] = !tree->nodes || clear[i];
        if (around->pieces && clear[i]) {
            clear[i] = !piece_blocks(around, &lines[i]);
        }
        if (around->tick && clear[i]) {
            clear[i] = !entity_blocks(around, &lines[i]);
        }
        clear_count += clear[i];
    }
    return clear_count;
}

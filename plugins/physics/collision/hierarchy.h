// The triangle hierarchy: eight boxes to a node and eight triangles to a leaf, one to a SIMD lane.
#pragma once

#include <cadre/collision.h>
#include <cadre/host.h>

#define LANES 8
#define MAX_TRIANGLES (1u << 27)
#define MAX_DEPTH 26

/// Marks a child as the index of a leaf instead of a node.
#define LEAF_BIT 0x80000000u

/// Nothing further from the origin is solid, so that no product of coordinates overflows.
#define WORLD_LIMIT 1e9f

typedef struct hierarchy_node {
    _Alignas(64) float sides[6][LANES]; ///< Min x, y and z, then max. Spare lanes are empty boxes.
    uint32_t children[LANES];
} hierarchy_node;

/// Spare lanes repeat the first.
typedef struct hierarchy_leaf {
    _Alignas(64) float corners[3][3][LANES]; ///< By corner and then by axis.
    uint32_t triangles[LANES];
} hierarchy_leaf;

/// Whether a lane is in use, given that those before it are.
static inline bool leaf_has(const hierarchy_leaf *leaf, uint32_t lane) {
    return lane == 0 || (lane < LANES && leaf->triangles[lane] != leaf->triangles[0]);
}

typedef struct hierarchy {
    hierarchy_node *nodes; ///< The root is first. Null if there are no triangles.
    hierarchy_leaf *leaves;
    uint32_t node_count, node_capacity;
    uint32_t leaf_count, leaf_capacity;
    uint8_t set_lanes[1 << LANES][LANES]; ///< For each mask, the lanes that it picks.
} hierarchy;

/// Fills a zeroed hierarchy. False if there is no memory; free it either way.
bool hierarchy_build(hierarchy *tree, const cadre_host *host, const cadre_triangle *triangles,
                     uint32_t count);
void hierarchy_free(hierarchy *tree, const cadre_host *host);

/// A box that moves along a ray. `visit` gets every leaf that it may touch, the nearer ones first,
/// and may shorten the ray.
typedef struct box_cast box_cast;
struct box_cast {
    cadre_ray ray;
    cadre_vec3 half;
    void (*visit)(box_cast *cast, const hierarchy_leaf *leaf);
};

/// The ways to search a hierarchy that is not empty. The scalar and AVX2 ones give the same bits.
typedef struct hierarchy_walker {
    void (*cast_box)(const hierarchy *tree, box_cast *cast);

    /// The nearest triangle, the first in the level of any that tie, or CADRE_NO_INDEX.
    uint32_t (*cast_ray)(const hierarchy *tree, const cadre_ray *ray, float *distance);

    void (*test_sight)(const hierarchy *tree, const cadre_sight_line *lines, uint32_t count,
                       bool *clear);

    /// The lanes of a leaf that a ray hits, as a mask, and the distance to each.
    uint32_t (*test_leaf)(const hierarchy_leaf *leaf, const cadre_ray *ray, float *distances);
} hierarchy_walker;

extern const hierarchy_walker scalar_walker;

#ifdef __x86_64__
extern const hierarchy_walker avx2_walker;
#endif

/// False for a NaN too.
static inline bool is_within_world(cadre_vec3 v) {
    return fabsf(v.x) <= WORLD_LIMIT && fabsf(v.y) <= WORLD_LIMIT && fabsf(v.z) <= WORLD_LIMIT;
}

static inline cadre_box triangle_bounds(const cadre_triangle *t) {
    return cadre_box_including(cadre_box_including((cadre_box){t->a, t->a}, t->b), t->c);
}

static inline float component(cadre_vec3 v, uint32_t axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline cadre_box widened(cadre_box box, float margin) {
    cadre_vec3 all = {margin, margin, margin};
    return (cadre_box){cadre_sub(box.min, all), cadre_add(box.max, all)};
}

static inline cadre_box swept_bounds(const box_cast *cast) {
    cadre_vec3 end = cadre_add_scaled(cast->ray.origin, cast->ray.direction, cast->ray.length);
    return cadre_box_union(cadre_box_around(cast->ray.origin, cast->half),
                           cadre_box_around(end, cast->half));
}

static inline cadre_triangle leaf_triangle(const hierarchy_leaf *leaf, uint32_t lane) {
    const float(*c)[3][LANES] = leaf->corners;
    return (cadre_triangle){{c[0][0][lane], c[0][1][lane], c[0][2][lane]},
                            {c[1][0][lane], c[1][1][lane], c[1][2][lane]},
                            {c[2][0][lane], c[2][1][lane], c[2][2][lane]}};
}

// The walks for any processor: the scalar twin of walk_avx2.c, operation for operation.
#include "lane_ray.h"

#define WALK_FUNCTION static inline

WALK_FUNCTION uint32_t test_boxes(const hierarchy_node *node, const lane_ray *ray, float *entries) {
    float exits[LANES];
    for (uint32_t lane = 0; lane < LANES; lane++) {
        entries[lane] = 0;
        exits[lane] = ray->length;
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float *near = node->sides[ray->near_side[axis]];
        const float *far = node->sides[ray->far_side[axis]];
        float lead = ray->lead[axis];
        float trail = ray->trail[axis];
        float inverse = ray->inverse[axis];
        for (uint32_t lane = 0; lane < LANES; lane++) {
            entries[lane] = cadre_max((near[lane] - lead) * inverse, entries[lane]);
            exits[lane] = cadre_min((far[lane] - trail) * inverse, exits[lane]);
        }
    }
    uint32_t mask = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        mask |= (uint32_t)(entries[lane] <= exits[lane] * CADRE_SLAB_SLACK) << lane;
    }
    return mask;
}

WALK_FUNCTION uint32_t test_triangles(const hierarchy_leaf *leaf, const lane_ray *ray,
                                      float *distances) {
    const uint32_t *axes = ray->axes;
    uint32_t mask = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        float x[3], y[3], z[3];
        for (uint32_t i = 0; i < 3; i++) {
            z[i] = leaf->corners[i][axes[2]][lane] - ray->lead[axes[2]];
            x[i] = leaf->corners[i][axes[0]][lane] - ray->lead[axes[0]] - z[i] * ray->shear[0];
            y[i] = leaf->corners[i][axes[1]][lane] - ray->lead[axes[1]] - z[i] * ray->shear[1];
        }
        float u = x[2] * y[1] - y[2] * x[1];
        float v = x[0] * y[2] - y[0] * x[2];
        float w = x[1] * y[0] - y[1] * x[0];
        float t = (u * z[0] + v * z[1] + w * z[2]) * ray->shear[2] / (u + v + w);
        bool inside = cadre_min(cadre_min(u, v), w) >= 0 || cadre_max(cadre_max(u, v), w) <= 0;
        mask |= (uint32_t)(inside && t >= 0 && t <= ray->length) << lane;
        distances[lane] = t;
    }
    return mask;
}

WALK_FUNCTION uint32_t pick_children(const hierarchy *tree, const hierarchy_node *node,
                                     uint32_t mask, uint32_t *picked) {
    (void)tree;
    uint32_t count = 0;
    for (; mask; mask &= mask - 1) {
        picked[count++] = node->children[__builtin_ctz(mask)];
    }
    return count;
}

#include "walk.h"

const hierarchy_walker scalar_walker = {cast_box, cast_ray, test_sight, test_leaf};

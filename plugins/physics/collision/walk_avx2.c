// The walks in AVX2. Their scalar twin is walk_scalar.c.
#include "lane_ray.h"

#ifdef __x86_64__
#include <immintrin.h>

#define WALK_FUNCTION __attribute__((target("avx2,popcnt"))) static inline

WALK_FUNCTION __m256 all(float value) {
    return _mm256_set1_ps(value);
}

WALK_FUNCTION __m256 at_most(__m256 a, __m256 b) {
    return _mm256_cmp_ps(a, b, _CMP_LE_OQ);
}

WALK_FUNCTION uint32_t test_boxes(const hierarchy_node *node, const lane_ray *ray, float *entries) {
    __m256 enters = all(0);
    __m256 exits = all(ray->length);
    for (uint32_t axis = 0; axis < 3; axis++) {
        __m256 near = _mm256_load_ps(node->sides[ray->near_side[axis]]);
        __m256 far = _mm256_load_ps(node->sides[ray->far_side[axis]]);
        __m256 inverse = all(ray->inverse[axis]);
        enters = _mm256_max_ps((near - all(ray->lead[axis])) * inverse, enters);
        exits = _mm256_min_ps((far - all(ray->trail[axis])) * inverse, exits);
    }
    _mm256_storeu_ps(entries, enters);
    return (uint32_t)_mm256_movemask_ps(at_most(enters, exits * all(CADRE_SLAB_SLACK)));
}

/// One coordinate of one corner of each triangle, from the ray's origin.
WALK_FUNCTION __m256 offsets(const hierarchy_leaf *leaf, uint32_t corner, const lane_ray *ray,
                             uint32_t axis) {
    return _mm256_load_ps(leaf->corners[corner][axis]) - all(ray->lead[axis]);
}

WALK_FUNCTION uint32_t test_triangles(const hierarchy_leaf *leaf, const lane_ray *ray,
                                      float *distances) {
    __m256 x[3], y[3], z[3];
    for (uint32_t i = 0; i < 3; i++) {
        z[i] = offsets(leaf, i, ray, ray->axes[2]);
        x[i] = offsets(leaf, i, ray, ray->axes[0]) - z[i] * all(ray->shear[0]);
        y[i] = offsets(leaf, i, ray, ray->axes[1]) - z[i] * all(ray->shear[1]);
    }
    __m256 u = x[2] * y[1] - y[2] * x[1];
    __m256 v = x[0] * y[2] - y[0] * x[2];
    __m256 w = x[1] * y[0] - y[1] * x[0];
    __m256 t = (u * z[0] + v * z[1] + w * z[2]) * all(ray->shear[2]) / (u + v + w);
    __m256 inside = _mm256_or_ps(at_most(all(0), _mm256_min_ps(_mm256_min_ps(u, v), w)),
                                 at_most(_mm256_max_ps(_mm256_max_ps(u, v), w), all(0)));
    __m256 in_reach = _mm256_and_ps(at_most(all(0), t), at_most(t, all(ray->length)));
    _mm256_storeu_ps(distances, t);
    return (uint32_t)_mm256_movemask_ps(_mm256_and_ps(inside, in_reach));
}

WALK_FUNCTION uint32_t pick_children(const hierarchy *tree, const hierarchy_node *node,
                                     uint32_t mask, uint32_t *picked) {
    __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)tree->set_lanes[mask]));
    __m256i children = _mm256_load_si256((const __m256i *)node->children);
    _mm256_storeu_si256((__m256i *)picked, _mm256_permutevar8x32_epi32(children, lanes));
    return (uint32_t)__builtin_popcount(mask);
}

#include "walk.h"

const hierarchy_walker avx2_walker = {cast_box, cast_ray, test_sight, test_leaf};
#endif

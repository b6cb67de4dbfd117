// Eight boxes at once, one to a lane. The scalar twins are in groups.c.
#include "groups.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

typedef struct lanes {
    __m256 min[3], max[3];
} lanes;

/// Four of a box's six floats: from 0 they begin with min, and from 2 they end with max.
AVX2 static inline __m128 load_part(const cadre_box *box, int first) {
    return _mm_loadu_ps((const float *)box + first);
}

/// Takes min from the first three floats of `low`, and max from the last three of `high`.
AVX2 static inline void store_box(cadre_box *box, __m128 low, __m128 high) {
    _mm_storeu_ps((float *)box, _mm_insert_ps(low, high, 0x70));
    _mm_storeh_pi((__m64 *)((float *)box + 4), high);
}

AVX2 static inline void transpose(const cadre_box *boxes, const uint32_t *picks, int first,
                                  __m256 columns[4]) {
    __m256 rows[4];
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm256_set_m128(load_part(&boxes[picks[i + 4]], first),
                                  load_part(&boxes[picks[i]], first));
    }
    __m256 low_01 = _mm256_unpacklo_ps(rows[0], rows[1]);
    __m256 low_23 = _mm256_unpacklo_ps(rows[2], rows[3]);
    __m256 high_01 = _mm256_unpackhi_ps(rows[0], rows[1]);
    __m256 high_23 = _mm256_unpackhi_ps(rows[2], rows[3]);
    columns[0] = _mm256_shuffle_ps(low_01, low_23, 0x44);
    columns[1] = _mm256_shuffle_ps(low_01, low_23, 0xee);
    columns[2] = _mm256_shuffle_ps(high_01, high_23, 0x44);
    columns[3] = _mm256_shuffle_ps(high_01, high_23, 0xee);
}

AVX2 static inline lanes gather(const cadre_box *boxes, const uint32_t *picks) {
    __m256 front[4];
    __m256 back[4];
    transpose(boxes, picks, 0, front);
    transpose(boxes, picks, 2, back);
    return (lanes){{front[0], front[1], front[2]}, {front[3], back[2], back[3]}};
}

AVX2 static inline uint32_t at_most(__m256 a, __m256 b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

AVX2 static cadre_box bound(const cadre_box *boxes, const uint32_t *picks) {
    __m128 low = load_part(&boxes[picks[0]], 0);
    __m128 high = load_part(&boxes[picks[0]], 2);
    for (uint32_t i = 1; i < GROUP; i++) {
        low = _mm_min_ps(low, load_part(&boxes[picks[i]], 0));
        high = _mm_max_ps(high, load_part(&boxes[picks[i]], 2));
    }
    cadre_box all;
    store_box(&all, low, high);
    return all;
}

AVX2 static void stretch(cadre_box *bounds, const uint32_t *picks, const cadre_box *boxes,
                         uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        cadre_box *box = &bounds[picks[i]];
        store_box(box, _mm_min_ps(load_part(box, 0), load_part(&boxes[i], 0)),
                  _mm_max_ps(load_part(box, 2), load_part(&boxes[i], 2)));
    }
}

AVX2 static group_verdict test_box(const void *probe, uint32_t planes, const cadre_box *boxes,
                                   const uint32_t *picks) {
    (void)planes;
    const float *region = probe;
    lanes group = gather(boxes, picks);
    group_verdict verdict = {0xff, 0xff, 0};
    for (int axis = 0; axis < 3; axis++) {
        __m256 low = _mm256_set1_ps(region[axis]);
        __m256 high = _mm256_set1_ps(region[3 + axis]);
        verdict.touched &= at_most(group.min[axis], high) & at_most(low, group.max[axis]);
        verdict.enclosed &= at_most(group.max[axis], high) & at_most(low, group.min[axis]);
    }
    return verdict;
}

AVX2 static group_verdict test_planes(const void *probe, uint32_t planes, const cadre_box *boxes,
                                      const uint32_t *picks) {
    lanes group = gather(boxes, picks);
    for (int axis = 0; axis < 3; axis++) {
        group.min[axis] = _mm256_max_ps(group.min[axis], _mm256_set1_ps(-FLT_MAX));
        group.max[axis] = _mm256_min_ps(group.max[axis], _mm256_set1_ps(FLT_MAX));
    }
    __m256 zero = _mm256_setzero_ps();
    group_verdict verdict = {0xff, 0xff, 0};
    for (; planes; planes &= planes - 1) {
        int p = __builtin_ctz(planes);
        const float *plane = (const float *)((const cadre_plane *)probe + p);
        __m256 best = zero;
        __m256 worst = zero;
        for (int axis = 0; axis < 3; axis++) {
            __m256 normal = _mm256_set1_ps(plane[axis]);
            __m256 low = normal * group.min[axis];
            __m256 high = normal * group.max[axis];
            best += _mm256_max_ps(low, high);
            worst += _mm256_min_ps(low, high);
        }
        __m256 offset = _mm256_set1_ps(plane[3]);
        __m256 outside = _mm256_cmp_ps(best + offset, zero, _CMP_LT_OQ);
        group_verdict_add_plane(&verdict, p, (uint32_t)_mm256_movemask_ps(outside),
                                at_most(zero, worst + offset));
    }
    return verdict;
}

AVX2 static group_verdict test_ray(const void *probe, uint32_t planes, const cadre_box *boxes,
                                   const uint32_t *picks) {
    (void)planes;
    const cadre_slab_ray *ray = probe;
    lanes group = gather(boxes, picks);
    __m256 enters = _mm256_setzero_ps();
    __m256 leaves = _mm256_set1_ps(ray->length);
    for (int axis = 0; axis < 3; axis++) {
        __m256 origin = _mm256_set1_ps(((const float *)&ray->origin)[axis]);
        __m256 inverse = _mm256_set1_ps(((const float *)&ray->inverse)[axis]);
        __m256 low = (group.min[axis] - origin) * inverse;
        __m256 high = (group.max[axis] - origin) * inverse;
        enters = _mm256_max_ps(_mm256_blendv_ps(low, high, inverse), enters);
        leaves = _mm256_min_ps(_mm256_blendv_ps(high, low, inverse), leaves);
    }
    return (group_verdict){at_most(enters, leaves * _mm256_set1_ps(CADRE_SLAB_SLACK)), 0, 0};
}

const group_functions avx2_groups = {bound, stretch, test_box, test_planes, test_ray};
#endif

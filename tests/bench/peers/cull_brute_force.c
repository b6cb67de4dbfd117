// Tests every box against every plane, eight boxes at a time and without a branch.
#include "../bench.h"
#include "cullers.h"

#include <immintrin.h>
#include <stdlib.h>

#define AVX2 __attribute__((target("avx2,fma,popcnt")))

/// Eight boxes: their min x, y and z, and then their max.
typedef struct block {
    float sides[6][8];
} block;

typedef struct brute_force {
    uint32_t set_bits[256][8]; ///< Which lanes each mask picks.
    block *blocks;
    uint32_t block_count;
} brute_force;

static void store(brute_force *all, uint32_t key, const cadre_box *box) {
    for (int side = 0; side < 6; side++) {
        all->blocks[key / 8].sides[side][key % 8] = ((const float *)box)[side];
    }
}

static void *create(const cadre_box *boxes, uint32_t count) {
    brute_force *all = bench_allocate(1, sizeof *all);
    all->block_count = count / 8;
    all->blocks = bench_allocate(all->block_count, sizeof *all->blocks);
    for (uint32_t key = 0; key < count; key++) {
        store(all, key, &boxes[key]);
    }
    for (uint32_t mask = 0; mask < 256; mask++) {
        for (uint32_t left = mask, n = 0; left; left &= left - 1) {
            all->set_bits[mask][n++] = (uint32_t)__builtin_ctz(left);
        }
    }
    return all;
}

static void destroy(void *self) {
    free(((brute_force *)self)->blocks);
    free(self);
}

static void move(void *self, const uint32_t *keys, const cadre_box *boxes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        store(self, keys[i], &boxes[i]);
    }
}

AVX2 static uint32_t cull(void *self, const cadre_plane *planes, uint32_t *keys) {
    const brute_force *all = self;
    __m256 terms[FRUSTUM_PLANES][4];
    size_t side_of[FRUSTUM_PLANES][3];
    for (int p = 0; p < FRUSTUM_PLANES; p++) {
        const float *plane = (const float *)&planes[p];
        for (size_t axis = 0; axis < 3; axis++) {
            terms[p][axis] = _mm256_set1_ps(plane[axis]);
            side_of[p][axis] = plane[axis] < 0 ? axis : 3 + axis;
        }
        terms[p][3] = _mm256_set1_ps(plane[3]);
    }
    uint32_t found = 0;
    const block *blocks = all->blocks;
    for (uint32_t b = 0, count = all->block_count; b < count; b++) {
        __m256 signs = _mm256_setzero_ps();
        for (int p = 0; p < FRUSTUM_PLANES; p++) {
            __m256 reach = terms[p][3];
            for (int axis = 0; axis < 3; axis++) {
                __m256 side = _mm256_load_ps(blocks[b].sides[side_of[p][axis]]);
                reach = _mm256_fmadd_ps(terms[p][axis], side, reach);
            }
            signs = _mm256_or_ps(signs, reach);
        }
        uint32_t inside = (uint32_t)_mm256_movemask_ps(signs) ^ 0xff;
        __m256i lanes = _mm256_load_si256((const __m256i *)all->set_bits[inside]);
        _mm256_storeu_si256((__m256i *)&keys[found],
                            _mm256_add_epi32(lanes, _mm256_set1_epi32((int)b * 8)));
        found += (uint32_t)__builtin_popcount(inside);
    }
    return found;
}

const culler brute_force_culler = {create, destroy, move, cull, 0};

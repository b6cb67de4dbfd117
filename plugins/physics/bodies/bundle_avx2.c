// The contact solver in AVX2. Its scalar twin is bundle_scalar.c.
#include "bundle.h"

#ifdef __x86_64__
#include <immintrin.h>

typedef __m256 wide;

#define WIDTH LANES
#define SOLVER bundle_solver_avx2

// gcc would leave the larger functions out of line. clang needs no telling, and with its sanitizers
// would take most of a minute over them.
#ifdef __clang__
#define WIDE_FUNCTION __attribute__((target("avx2"))) static inline
#else
#define WIDE_FUNCTION __attribute__((target("avx2"), always_inline)) static inline
#endif

WIDE_FUNCTION wide all(float value) {
    return _mm256_set1_ps(value);
}

WIDE_FUNCTION wide get(const lanes *source, uint32_t lane) {
    return _mm256_load_ps(source->at + lane);
}

WIDE_FUNCTION void set(lanes *target, uint32_t lane, wide value) {
    _mm256_store_ps(target->at + lane, value);
}

WIDE_FUNCTION wide least(wide a, wide b) {
    return _mm256_min_ps(a, b);
}

WIDE_FUNCTION wide most(wide a, wide b) {
    return _mm256_max_ps(a, b);
}

WIDE_FUNCTION wide root(wide square) {
    return _mm256_sqrt_ps(square);
}

WIDE_FUNCTION wide if_above(wide value, wide limit, wide then, wide otherwise) {
    return _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps(value, limit, _CMP_GT_OQ));
}

/// Within each half of the vectors.
WIDE_FUNCTION void transpose(const wide rows[4], wide columns[4]) {
    wide low[] = {_mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpacklo_ps(rows[2], rows[3])};
    wide high[] = {_mm256_unpackhi_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[2], rows[3])};
    columns[0] = _mm256_shuffle_ps(low[0], low[1], 0x44);
    columns[1] = _mm256_shuffle_ps(low[0], low[1], 0xee);
    columns[2] = _mm256_shuffle_ps(high[0], high[1], 0x44);
    columns[3] = _mm256_shuffle_ps(high[0], high[1], 0xee);
}

WIDE_FUNCTION void gather(const solver_body *bodies, const uint32_t *which, uint32_t half,
                          wide values[6]) {
    wide rows[8];
    wide rest[4];
    for (uint32_t i = 0; i < 4; i++) {
        const float *low = (const float *)&bodies[which[i]] + (size_t)8 * half;
        const float *high = (const float *)&bodies[which[i + 4]] + (size_t)8 * half;
        rows[i] = _mm256_loadu2_m128(high, low);
        rows[i + 4] = _mm256_loadu2_m128(high + 4, low + 4);
    }
    transpose(rows, values);
    transpose(rows + 4, rest);
    values[4] = rest[0];
    values[5] = rest[1];
}

WIDE_FUNCTION void scatter(solver_body *bodies, const uint32_t *which, const wide values[6]) {
    const wide rest[] = {values[4], values[5], all(0), all(0)};
    wide rows[8];
    transpose(values, rows);
    transpose(rest, rows + 4);
    for (uint32_t i = 0; i < 4; i++) {
        float *low = (float *)&bodies[which[i]];
        float *high = (float *)&bodies[which[i + 4]];
        _mm256_storeu2_m128(high, low, rows[i]);
        _mm256_storeu2_m128(high + 4, low + 4, rows[i + 4]);
    }
}

#include "bundle_passes.h"
#endif

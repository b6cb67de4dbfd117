// The AVX2 twins of kernels.c.
#include "kernels.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

AVX2 static void slerp_avx2(group *restrict locals, const heading *restrict to) {
    slerp_lanes(locals, to);
}

/// Transposes the lower halves of four vectors, and their upper halves.
AVX2 static inline void transpose(__m256 a, __m256 b, __m256 c, __m256 d, __m256 out[4]) {
    __m256 ab_low = _mm256_unpacklo_ps(a, b), ab_high = _mm256_unpackhi_ps(a, b);
    __m256 cd_low = _mm256_unpacklo_ps(c, d), cd_high = _mm256_unpackhi_ps(c, d);
    out[0] = _mm256_shuffle_ps(ab_low, cd_low, 0x44);
    out[1] = _mm256_shuffle_ps(ab_low, cd_low, 0xee);
    out[2] = _mm256_shuffle_ps(ab_high, cd_high, 0x44);
    out[3] = _mm256_shuffle_ps(ab_high, cd_high, 0xee);
}

AVX2 static inline void load_keys(const float *const keys[LANES], float rows[4][LANES]) {
    transpose(_mm256_loadu2_m128(keys[4], keys[0]), _mm256_loadu2_m128(keys[5], keys[1]),
              _mm256_loadu2_m128(keys[6], keys[2]), _mm256_loadu2_m128(keys[7], keys[3]),
              (__m256 *)rows);
}

AVX2 static void interpolate_avx2(group *locals, const key_pairs *keys) {
    heading to;
    load_keys(keys->from, locals->rotation);
    load_keys(keys->to, to.rotation);
    _mm256_store_ps(to.fraction, _mm256_loadu_ps(keys->fraction));
    slerp_lanes(locals, &to);
}

/// Four columns of one row of eight matrices.
AVX2 static inline void store_row(cadre_affine *matrices, int row, __m256 a, __m256 b, __m256 c,
                                  __m256 d) {
    __m256 rows[4];
    transpose(a, b, c, d, rows);
    for (int i = 0; i < 4; i++) {
        _mm256_storeu2_m128(matrices[i + 4].m[row], matrices[i].m[row], rows[i]);
    }
}

AVX2 static void compose_avx2(const group *locals, cadre_affine matrices[LANES]) {
    const __m256 *p = (const __m256 *)locals->position;
    const __m256 *q = (const __m256 *)locals->rotation;
    const __m256 *s = (const __m256 *)locals->scale;
    __m256 x = 2 * q[0], y = 2 * q[1], z = 2 * q[2], w = 2 * q[3];
    __m256 xx = x * q[0], yy = y * q[1], zz = z * q[2];
    __m256 xy = x * q[1], xz = x * q[2], yz = y * q[2];
    __m256 wx = w * q[0], wy = w * q[1], wz = w * q[2];
    store_row(matrices, 0, (1 - yy - zz) * s[0], (xy - wz) * s[1], (xz + wy) * s[2], p[0]);
    store_row(matrices, 1, (xy + wz) * s[0], (1 - xx - zz) * s[1], (yz - wx) * s[2], p[1]);
    store_row(matrices, 2, (xz - wy) * s[0], (yz + wx) * s[1], (1 - xx - yy) * s[2], p[2]);
}

/// Two rows of a product, from those rows of its left factor.
AVX2 static inline __m256 times(__m256 rows, const cadre_affine *b) {
    return _mm256_permute_ps(rows, 0x00) * _mm256_broadcast_ps((const __m128 *)b->m[0]) +
           _mm256_permute_ps(rows, 0x55) * _mm256_broadcast_ps((const __m128 *)b->m[1]) +
           _mm256_permute_ps(rows, 0xaa) * _mm256_broadcast_ps((const __m128 *)b->m[2]) +
           _mm256_blend_ps(_mm256_setzero_ps(), rows, 0x88);
}

/// The product may be stored over `a`.
AVX2 static inline void multiply(const cadre_affine *a, const cadre_affine *b,
                                 cadre_affine *product) {
    __m256 upper = times(_mm256_loadu_ps((const float *)a), b);
    __m256 lower = times(_mm256_zextps128_ps256(_mm_loadu_ps(a->m[2])), b);
    _mm256_storeu_ps((float *)product, upper);
    _mm_storeu_ps(product->m[2], _mm256_castps256_ps128(lower));
}

AVX2 static void chain_avx2(const node_slot *slots, const cadre_affine *locals, uint32_t count,
                            cadre_affine *palette) {
    for (uint32_t i = 0; i < count; i++) {
        if (slots[i].parent_bone == CADRE_NO_INDEX) {
            palette[slots[i].bone] = locals[i];
        } else {
            multiply(&palette[slots[i].parent_bone], &locals[i], &palette[slots[i].bone]);
        }
    }
}

AVX2 static void bind_avx2(const binding *bindings, uint32_t count, const cadre_bone *bones,
                           cadre_affine *palette) {
    for (uint32_t i = 0; i < count; i++) {
        const binding *next = &bindings[i];
        multiply(&palette[next->source], &bones[next->bone].inverse_bind, &palette[next->bone]);
    }
}

const kernels avx2_kernels = {interpolate_avx2, slerp_avx2, compose_avx2, chain_avx2, bind_avx2};
#endif

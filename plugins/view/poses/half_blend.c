// Converts to and from 16 bits, and blends in scalar code or with F16C.
#include "poses/half_blend.h"

#include <cadre/host.h>

#define DROPPED_BITS 13
#define EXPONENT_SHIFT ((127u - 15u) << 23) ///< Between the two formats' biases.
#define SMALLEST (EXPONENT_SHIFT + (1u << 23))
#define LARGEST 0x7bffu

void halves_of(const float *values, float16 *halves, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        uint32_t size = bits & 0x7fffffffu;
        uint32_t rounded = (size - EXPONENT_SHIFT + (1u << (DROPPED_BITS - 1))) >> DROPPED_BITS;
        rounded = size < SMALLEST ? 0 : rounded < LARGEST ? rounded : LARGEST;
        halves[i] = (float16)((bits >> 16 & 0x8000u) | rounded);
    }
}

static float float_of(float16 value) {
    uint32_t size = value & 0x7fffu;
    uint32_t bits = (value & 0x8000u) << 16 | (size ? (size << DROPPED_BITS) + EXPONENT_SHIFT : 0);
    float result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

static void blend_scalar(half_blend work) {
    for (size_t i = 0; i < work.count; i++) {
        work.blended[i] = cadre_lerp(float_of(work.from[i]), float_of(work.to[i]), work.blend);
    }
}

#ifdef __x86_64__
#include <immintrin.h>

__attribute__((target("avx2,f16c"))) static inline void blend_eight(half_blend work, size_t at) {
    __m256 from = _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(work.from + at)));
    __m256 to = _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(work.to + at)));
    __m256 blended = from + (to - from) * work.blend;
    if (work.streams) {
        _mm_stream_ps(work.blended + at, _mm256_castps256_ps128(blended));
        _mm_stream_ps(work.blended + at + 4, _mm256_extractf128_ps(blended, 1));
    } else {
        _mm256_storeu_ps(work.blended + at, blended);
    }
}

/// Every processor with AVX2 has F16C.
__attribute__((target("avx2,f16c"))) static void blend_avx2(half_blend work) {
    if (work.count < 8) {
        blend_scalar(work);
        return;
    }
    size_t i = 0;
    for (; i + 16 <= work.count; i += 16) {
        __builtin_prefetch(work.upcoming + 2 * i, 0, 2);
        blend_eight(work, i);
        blend_eight(work, i + 8);
    }
    for (; i < work.count; i += 8) {
        blend_eight(work, i + 8 <= work.count ? i : work.count - 8);
    }
}
#endif

half_blend_kernel *half_blend_kernel_for(uint32_t simd) {
#ifdef __x86_64__
    if (simd >= CADRE_SIMD_AVX2) {
        return blend_avx2;
    }
#endif
    (void)simd;
    return blend_scalar;
}

void half_blend_finish(void) {
#ifdef __x86_64__
    _mm_sfence();
#endif
}

// The kernels that blend two poses. A blended matrix shrinks a little in mid-turn, which the eye
// does not catch in a smooth animation, and it costs no more than copying.
#include "poses/linear_blend.h"

#include <cadre/host.h>

static void blend_scalar(const float *from, const float *to, float blend, float *blended,
                         size_t count) {
    for (size_t i = 0; i < count; i++) {
        blended[i] = cadre_lerp(from[i], to[i], blend);
    }
}

#ifdef __x86_64__
#include <immintrin.h>

__attribute__((target("avx2"))) static void blend_avx2(const float *from, const float *to,
                                                       float blend, float *blended, size_t count) {
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        __builtin_prefetch(blended + i + 256, 1);
        __m256 start = _mm256_loadu_ps(from + i);
        _mm256_storeu_ps(blended + i, start + (_mm256_loadu_ps(to + i) - start) * blend);
    }
    blend_scalar(from + i, to + i, blend, blended + i, count - i);
}
#endif

linear_blend_kernel *linear_blend_kernel_for(uint32_t simd) {
#ifdef __x86_64__
    if (simd >= CADRE_SIMD_AVX2) {
        return blend_avx2;
    }
#endif
    (void)simd;
    return blend_scalar;
}

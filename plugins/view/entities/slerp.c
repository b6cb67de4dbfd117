// The fit of the SLERP weight, and the kernels that turn pairs of transforms into matrices.
#include "entities/slerp.h"

#include <cadre/host.h>

static double true_weight(double blend, double cosine) {
    double angle = acos(cosine);
    double toward = sin(blend * angle);
    return toward / (toward + sin((1 - blend) * angle));
}

slerp_curve slerp_curve_at(float blend) {
    // Newton's divided differences at the Chebyshev points of [0, 1], multiplied out.
    double nodes[SLERP_TERMS], differences[SLERP_TERMS], powers[SLERP_TERMS] = {0};
    for (int i = 0; i < SLERP_TERMS; i++) {
        nodes[i] = 0.5 + 0.5 * cos(M_PI * (i + 0.5) / SLERP_TERMS);
        differences[i] = true_weight(blend, nodes[i]);
    }
    for (int order = 1; order < SLERP_TERMS; order++) {
        for (int i = SLERP_TERMS - 1; i >= order; i--) {
            differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
        }
    }
    for (int i = SLERP_TERMS - 1; i >= 0; i--) {
        for (int power = SLERP_TERMS - 1; power >= 0; power--) {
            powers[power] = (power ? powers[power - 1] : differences[i]) - nodes[i] * powers[power];
        }
    }
    slerp_curve curve = {.blend = blend};
    for (int i = 0; i < SLERP_TERMS; i++) {
        curve.terms[i] = (float)powers[SLERP_TERMS - 1 - i];
    }
    return curve;
}

/// Its rotation is not yet of length 1.
static inline cadre_transform blend_pair(const slerp_curve *curve, transform_pair pair) {
    cadre_quat a = pair.from->rotation, b = pair.to->rotation;
    float cosine = cadre_quat_dot(a, b);
    float weight = curve->terms[0];
    for (int i = 1; i < SLERP_TERMS; i++) {
        weight = weight * fabsf(cosine) + curve->terms[i];
    }
    float way = copysignf(1, cosine); // The short way round.
    return (cadre_transform){
        cadre_vec3_lerp(pair.from->position, pair.to->position, curve->blend),
        {cadre_lerp(a.x, b.x * way, weight), cadre_lerp(a.y, b.y * way, weight),
         cadre_lerp(a.z, b.z * way, weight), cadre_lerp(a.w, b.w * way, weight)},
        cadre_vec3_lerp(pair.from->scale, pair.to->scale, curve->blend)};
}

cadre_transform slerp_transform(const slerp_curve *curve, transform_pair pair) {
    cadre_transform blended = blend_pair(curve, pair);
    blended.rotation = cadre_quat_normalize(blended.rotation);
    return blended;
}

static void slerp_scalar(const slerp_curve *curve, const transform_pair *pairs, uint32_t count,
                         void *matrices, size_t stride) {
    for (uint32_t i = 0; i < count; i++) {
        cadre_transform blended = blend_pair(curve, pairs[i]);
        cadre_vec3 p = blended.position, s = blended.scale;
        cadre_quat q = blended.rotation;
        // Dividing the products by the squared length saves normalising's square root.
        float twice = 2 / cadre_max(cadre_quat_dot(q, q), FLT_MIN);
        float x = q.x * twice, y = q.y * twice, z = q.z * twice;
        float xx = q.x * x, yy = q.y * y, zz = q.z * z;
        float xy = q.x * y, xz = q.x * z, yz = q.y * z;
        float wx = q.w * x, wy = q.w * y, wz = q.w * z;
        cadre_affine matrix = {{{(1 - yy - zz) * s.x, (xy - wz) * s.y, (xz + wy) * s.z, p.x},
                                {(xy + wz) * s.x, (1 - xx - zz) * s.y, (yz - wx) * s.z, p.y},
                                {(xz - wy) * s.x, (yz + wx) * s.y, (1 - xx - yy) * s.z, p.z}}};
        memcpy((char *)matrices + i * stride, &matrix, sizeof matrix);
    }
}

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define FETCH_AHEAD 2048 ///< Bytes.

/// Four numbers of eight transforms.
typedef struct lanes {
    __m256 x, y, z, w;
} lanes;

AVX2 static inline lanes transpose(__m256 a, __m256 b, __m256 c, __m256 d) {
    __m256 low_ab = _mm256_unpacklo_ps(a, b), high_ab = _mm256_unpackhi_ps(a, b);
    __m256 low_cd = _mm256_unpacklo_ps(c, d), high_cd = _mm256_unpackhi_ps(c, d);
    return (lanes){_mm256_shuffle_ps(low_ab, low_cd, 0x44), _mm256_shuffle_ps(low_ab, low_cd, 0xee),
                   _mm256_shuffle_ps(high_ab, high_cd, 0x44),
                   _mm256_shuffle_ps(high_ab, high_cd, 0xee)};
}

AVX2 static inline __m256 load(const cadre_transform *low, const cadre_transform *high, int first) {
    return _mm256_loadu2_m128((const float *)high + first, (const float *)low + first);
}

/// Four consecutive floats of each transform, blended linearly.
AVX2 static inline lanes load_blended(const transform_pair *pairs, int first, __m256 blend) {
    __m256 rows[4];
    for (int i = 0; i < 4; i++) {
        __m256 from = load(pairs[i].from, pairs[i + 4].from, first);
        rows[i] = from + (load(pairs[i].to, pairs[i + 4].to, first) - from) * blend;
    }
    return transpose(rows[0], rows[1], rows[2], rows[3]);
}

AVX2 static inline __m256 dot(lanes a, lanes b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

AVX2 static inline lanes blend_rotations(const slerp_curve *curve, const transform_pair *pairs) {
    __m256 from[4], to[4];
    for (int i = 0; i < 4; i++) {
        from[i] = load(pairs[i].from, pairs[i + 4].from, 3);
        to[i] = load(pairs[i].to, pairs[i + 4].to, 3);
    }
    lanes a = transpose(from[0], from[1], from[2], from[3]);
    lanes b = transpose(to[0], to[1], to[2], to[3]);
    __m256 cosine = dot(a, b);
    __m256 sign = _mm256_and_ps(cosine, _mm256_set1_ps(-0.0f));
    __m256 weight = _mm256_set1_ps(curve->terms[0]);
    for (int i = 1; i < SLERP_TERMS; i++) {
        weight = weight * _mm256_xor_ps(cosine, sign) + curve->terms[i];
    }
    return (lanes){a.x + (_mm256_xor_ps(b.x, sign) - a.x) * weight,
                   a.y + (_mm256_xor_ps(b.y, sign) - a.y) * weight,
                   a.z + (_mm256_xor_ps(b.z, sign) - a.z) * weight,
                   a.w + (_mm256_xor_ps(b.w, sign) - a.w) * weight};
}

AVX2 static inline void store_rows(char *first, size_t stride, lanes rows) {
    _mm256_storeu2_m128((float *)(first + 4 * stride), (float *)first, rows.x);
    _mm256_storeu2_m128((float *)(first + 5 * stride), (float *)(first + stride), rows.y);
    _mm256_storeu2_m128((float *)(first + 6 * stride), (float *)(first + 2 * stride), rows.z);
    _mm256_storeu2_m128((float *)(first + 7 * stride), (float *)(first + 3 * stride), rows.w);
}

AVX2 static void slerp_avx2(const slerp_curve *curve, const transform_pair *pairs, uint32_t count,
                            void *matrices, size_t stride) {
    __m256 blend = _mm256_set1_ps(curve->blend);
    char *out = matrices;
    for (; count >= 8; count -= 8, pairs += 8, out += 8 * stride) {
        // Many transforms outgrow the cache, and those that follow tend to lie further on.
        for (int i = 0; i < 8; i++) {
            __builtin_prefetch((const char *)pairs[i].from + FETCH_AHEAD);
            __builtin_prefetch((const char *)pairs[i].to + FETCH_AHEAD);
            __builtin_prefetch(out + i * stride + FETCH_AHEAD, 1);
        }
        lanes q = blend_rotations(curve, pairs);
        __m256 twice = 2 / _mm256_max_ps(dot(q, q), _mm256_set1_ps(FLT_MIN));
        lanes p = load_blended(pairs, 0, blend);
        // A transform's last four floats end with its scale.
        lanes tail = load_blended(pairs, 6, blend);
        __m256 sx = tail.y, sy = tail.z, sz = tail.w;
        __m256 x = q.x * twice, y = q.y * twice, z = q.z * twice;
        __m256 xx = q.x * x, yy = q.y * y, zz = q.z * z;
        __m256 xy = q.x * y, xz = q.x * z, yz = q.y * z;
        __m256 wx = q.w * x, wy = q.w * y, wz = q.w * z;
        store_rows(out, stride, transpose((1 - yy - zz) * sx, (xy - wz) * sy, (xz + wy) * sz, p.x));
        store_rows(out + 16, stride,
                   transpose((xy + wz) * sx, (1 - xx - zz) * sy, (yz - wx) * sz, p.y));
        store_rows(out + 32, stride,
                   transpose((xz - wy) * sx, (yz + wx) * sy, (1 - xx - yy) * sz, p.z));
    }
    slerp_scalar(curve, pairs, count, out, stride);
}
#endif

slerp_kernel *slerp_kernel_for(uint32_t simd) {
#ifdef __x86_64__
    if (simd >= CADRE_SIMD_AVX2) {
        return slerp_avx2;
    }
#endif
    (void)simd;
    return slerp_scalar;
}

// Poses as 16-bit floats. A crowd's bones outgrow the cache, so a frame takes as long as reading
// them does, and a model that is a few pixels across does not need the other 16 bits.
#pragma once

#include <cadre/base.h>

/// IEEE 754 binary16, without subnormals, infinities or NaN.
typedef uint16_t float16;

/// Rounds to 11 significant bits. Under 2^-14 becomes 0, and over 65504 becomes that.
void halves_of(const float *values, float16 *halves, size_t count);

typedef struct half_blend {
    const float16 *from, *to;
    float blend;
    float *blended;          ///< Aligned to 16 bytes, if it streams.
    size_t count;            ///< A multiple of 4.
    const float16 *upcoming; ///< 2 * count halves to fetch meanwhile.
    /// Writes past the cache, for more than it can hold. Call half_blend_finish before another
    /// thread reads them.
    bool streams;
} half_blend;

/// Every kernel gives the same bits.
typedef void half_blend_kernel(half_blend work);

/// `simd` is a cadre_simd.
half_blend_kernel *half_blend_kernel_for(uint32_t simd);

void half_blend_finish(void);

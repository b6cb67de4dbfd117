// Spherical interpolation of world transforms.
//
// Blending two quaternions in a straight line follows the right arc, but hurries in the middle.
// The weight that lands on the true SLERP depends on the blend factor and on the angle between the
// two. A frame has one blend factor, so that weight is fitted once, as a polynomial in the
// quaternions' dot product, and each transform then costs no trigonometry.
#pragma once

#include <cadre/affine.h>

#define SLERP_TERMS 5

typedef struct slerp_curve {
    float blend;
    float terms[SLERP_TERMS]; ///< Of the polynomial, the highest power first.
} slerp_curve;

typedef struct transform_pair {
    const cadre_transform *from, *to;
} transform_pair;

/// Within 0.01 degrees of a steady turn, up to 180 degrees.
slerp_curve slerp_curve_at(float blend);

cadre_transform slerp_transform(const slerp_curve *curve, transform_pair pair);

/// Writes a cadre_affine every `stride` bytes. Every kernel gives the same bits.
typedef void slerp_kernel(const slerp_curve *curve, const transform_pair *pairs, uint32_t count,
                          void *matrices, size_t stride);

/// `simd` is a cadre_simd.
slerp_kernel *slerp_kernel_for(uint32_t simd);

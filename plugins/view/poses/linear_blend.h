// Linear blending of bone matrices and morph weights, which are both just floats.
#pragma once

#include <cadre/base.h>

/// `blended` may be `from`. Every kernel gives the same bits.
typedef void linear_blend_kernel(const float *from, const float *to, float blend, float *blended,
                                 size_t count);

/// `simd` is a cadre_simd.
linear_blend_kernel *linear_blend_kernel_for(uint32_t simd);

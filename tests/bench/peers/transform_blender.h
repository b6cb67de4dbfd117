// Interpolation as a game would write it with cglm, one transform at a time.
#pragma once

#include <cadre/base.h>

typedef struct transform_blender transform_blender;

/// `ends` holds each transform's previous and current value in turn.
transform_blender *transform_blender_create(const cadre_transform *ends, uint32_t count);
void transform_blender_run(transform_blender *self, float blend);
cadre_affine transform_blender_matrix(const transform_blender *self, uint32_t index);
void transform_blender_destroy(transform_blender *self);

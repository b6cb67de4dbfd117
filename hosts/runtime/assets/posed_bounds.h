// The exact box around a model's vertices in a pose, found by moving every one as a renderer would.
#pragma once

#include <cadre/model.h>

/// `palette` has the model's `bone_count` matrices, and `weights` its `weight_count` morph weights.
/// Vertices count whether or not an index names them. With no parts it is a point at the origin.
cadre_box cadre_posed_bounds(const cadre_model *model, const cadre_affine *palette,
                             const float *weights);

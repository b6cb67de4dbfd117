// Turns a pose into matrices and morph weights.
#pragma once

#include "plan.h"

/// Uses the plan up.
void sample_plan(const cadre_rig *rig, plan *steps, cadre_affine *palette);

void sample_pose(const cadre_rig *rig, const cadre_pose *pose, cadre_affine *palette,
                 float *weights);
cadre_affine sample_node(const cadre_rig *rig, const cadre_pose *pose, uint32_t node);

// Judges the linear blend of two keys against a true sample from between them.
#pragma once

#include "poses/kept_pose.h"

/// Each key is a palette and then the morph weights. The farthest that the blend puts a vertex or a
/// node from its place in `truth`; infinite if it gets a morph weight noticeably wrong.
float blend_error(const model_entry *entry, const float *from, const float *to, float factor,
                  const float *truth);

/// Measures the step's clips that have not been played before. [the tick's thread]
void measure_clips(const cadre_host *host, pose_step step);

/// An estimate for the step's layers that takes no sample; infinite if they are not the same clips
/// throughout.
float likely_blend_error(pose_step step);

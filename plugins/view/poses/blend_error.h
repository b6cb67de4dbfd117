// Judges the linear blend of two keys against a true sample from between them.
#pragma once

#include "models/model_entry.h"

/// Each key is a palette and then the morph weights. True if the blend puts a vertex or a node more
/// than `tolerance` from its place in `truth`, or gets a morph weight noticeably wrong.
bool blend_strays(const model_entry *entry, const float *from, const float *to, float factor,
                  const float *truth, float tolerance);

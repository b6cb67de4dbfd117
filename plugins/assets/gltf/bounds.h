// The boxes around parts, bones and the whole model.
#pragma once

#include "document.h"

/// `parts` are the model's, complete but for their bounds.
bool measure_parts(reader *r, cadre_part *parts);

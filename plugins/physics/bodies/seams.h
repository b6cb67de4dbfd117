// The static world is loose triangles, and the edge between two of them is no obstacle.
#pragma once

#include "convex.h"

/// Whether a manifold with one of some triangles touches only places that the others cover: the
/// joint between two tiles of a floor, or the side of a block that stands against the next. Gaps
/// and steps below `tolerance` do not count.
bool is_on_seam(const manifold *found, const convex *triangles, uint32_t count, uint32_t own,
                float tolerance);

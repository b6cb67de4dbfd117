// Shorter ways for the commonest pairs. Each is as convex_collide.
#pragma once

#include "clipping.h"

float boxes_collide(const convex *a, const convex *b, margins within, manifold *found);
float box_collide_with_sphere(const convex *box, const convex *sphere, margins within,
                              manifold *found);

// Where a ray enters a box or a capsule.
#pragma once

#include <cadre/shape.h>

/// A ray that starts inside meets it at distance 0.
bool body_meets_ray(const cadre_body *body, const cadre_ray *ray, cadre_hit *hit);

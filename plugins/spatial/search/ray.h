// Where a ray enters a box, a capsule or some hulls.
#pragma once

#include <cadre/search.h>

/// A ray that starts inside meets it at distance 0.
bool body_meets_ray(const cadre_body *body, const cadre_ray *ray, cadre_hit *hit);

/// Refines a hit on the box around some hulls. A null form leaves it as it is.
bool hulls_meet_ray(const cadre_body *body, const cadre_true_form *form, const cadre_ray *ray,
                    cadre_hit *hit);

// Boxes that hold a pose at every time and weight.
#pragma once

#include "rig.h"

typedef struct bounds_cache bounds_cache;

/// Sets aside all the memory that bounds_of_pose will need; null if there is none.
bounds_cache *bounds_cache_create(const cadre_host *host, const cadre_model *model);
void bounds_cache_destroy(const cadre_host *host, bounds_cache *cache);

cadre_box bounds_of_pose(const cadre_rig *rig, const cadre_pose *pose);

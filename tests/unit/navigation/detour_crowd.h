// DetourCrowd, on the polygons that the navigation plugin has made of pieces without a level.
#pragma once

#include <cadre/navigation.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct detour_crowd detour_crowd;

/// Its agents are like the plugin's by default.
detour_crowd *detour_crowd_create(const cadre_navigation *navigation, const cadre_vec3 *starts,
                                  uint32_t count);
void detour_crowd_destroy(detour_crowd *crowd);

/// One tick of all agents.
void detour_crowd_chase(detour_crowd *crowd, cadre_vec3 target, float dt);

cadre_vec3 detour_crowd_position(detour_crowd *crowd, uint32_t agent);

#ifdef __cplusplus
}
#endif

// Detour, searching the same polygons as the navigation plugin does with its default settings.
#pragma once

#include <cadre/navigation.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct detour_paths detour_paths;

/// Copies the polygons of a level, whose tiles start at `origin`.
detour_paths *detour_create(const cadre_navigation *navigation, cadre_asset level,
                            cadre_vec3 origin);
void detour_destroy(detour_paths *detour);
uint32_t detour_polygon_count(const detour_paths *detour);

/// Finds both ends, searches and straightens. Returns the path's length seen from above, or -1 if
/// it does not arrive.
float detour_path_length(detour_paths *detour, cadre_vec3 from, cadre_vec3 to);

#ifdef __cplusplus
}

class dtNavMesh;
class dtNavMeshQuery;
dtNavMeshQuery *detour_query(detour_paths *detour);
dtNavMesh *detour_mesh(detour_paths *detour);
#endif

static inline float flat_length(const cadre_vec3 *points, uint32_t count) {
    float length = 0;
    for (uint32_t i = 1; i < count; i++) {
        cadre_vec3 leg = cadre_sub(points[i], points[i - 1]);
        length += sqrtf(leg.x * leg.x + leg.z * leg.z);
    }
    return length;
}

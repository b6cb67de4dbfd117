// One level's navmesh, and the queries on it.
#pragma once

#include "search.h"

#include <os/lock.h>

typedef struct nav_level {
    cadre_asset asset;
    const cadre_collision *collision;
    navmesh mesh;
    nav_search *search;           ///< Null if the level could not be prepared.
    cadre_lock lock;              ///< Guards `search`.
    const char *_Atomic searcher; ///< Tells which thread holds the lock.
    cadre_error failure;
    struct nav_level *next;
} nav_level;

// path.c

/// The navmesh only follows the floor roughly; this is the level's own surface.
cadre_vec3 level_floor(const nav_level *level, cadre_vec3 near_floor);

/// These two, and level_spread_points, need the lock.
cadre_path level_find_path(nav_level *level, const cadre_tick *tick,
                           const cadre_path_request *request, cadre_vec3 *points,
                           uint32_t capacity);
bool level_walk(nav_level *level, const cadre_tick *tick, const cadre_path_request *request,
                cadre_vec3 *stop);

// places.c

nav_spot navmesh_random_spot(const navmesh *mesh, uint32_t region, cadre_random *random);
bool navmesh_random_spot_near(const navmesh *mesh, cadre_vec3 centre, float radius,
                              cadre_random *random, nav_spot *spot);
uint32_t level_spread_points(nav_level *level, uint32_t region, cadre_vec3 *points,
                             uint32_t capacity);

// The questions that the plugin answers, on one level.
#pragma once

#include "search.h"

#define DEFAULT_REACH 2.0f

// path.c

/// True, with the request's goal, if that can be stood on and is in this region or a link may lead
/// to it. Otherwise the nearest place in the region: a search would flood it to learn the same.
bool choose_goal(nav_search *search, uint32_t region, float reach, nav_place *goal);

/// The navmesh only follows the floor roughly; this is the level's own surface.
cadre_vec3 level_floor(const nav_level *level, cadre_vec3 near_floor);

cadre_path query_path(nav_search *search, const cadre_tick *tick, const cadre_path_request *request,
                      cadre_vec3 *points, uint32_t capacity);
bool query_walk(nav_search *search, const cadre_tick *tick, const cadre_path_request *request,
                cadre_vec3 *stop);

// places.c

bool query_random_spot(nav_search *search, const cadre_tick *tick, uint32_t region,
                       cadre_random *random, nav_spot *spot);
bool query_random_spot_near(nav_search *search, const cadre_tick *tick, cadre_vec3 centre,
                            float radius, cadre_random *random, nav_spot *spot);
uint32_t query_spread_points(nav_search *search, uint32_t region, cadre_vec3 *points,
                             uint32_t capacity);

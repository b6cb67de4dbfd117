// A* over the areas of the ground, and the straightening of what it finds.
#pragma once

#include "carve.h"
#include "links.h"

#include <os/lock.h>

/// A line that misses a portal or an area by no more than this still meets it.
#define TOLERANCE 1e-3f

/// What a search knows of an area, if `query` is the current one.
typedef struct nav_node {
    uint32_t query;
    bool closed;
    bool reserved;       ///< For another stretch of the path that is being straightened.
    uint32_t link;       ///< 1 more than the link that leads here, or 0.
    uint32_t parent;     ///< Or CADRE_NO_INDEX.
    float estimate;      ///< Of the whole path through here.
    float length;        ///< So far.
    float extra;         ///< So far: burdens, and the caller's costs.
    cadre_vec3 position; ///< On the portal.
    nav_portal portal;   ///< From the parent. After a link, both ends are where that was entered.
} nav_node;

typedef struct nav_waypoint {
    nav_place place;
    float extra; ///< As in a node.
} nav_waypoint;

/// One level's navmesh as it is now.
typedef struct nav_level {
    cadre_asset asset;
    const cadre_collision *collision;
    navmesh mesh;
    uint64_t version; ///< No other mesh of this plugin has had it.
} nav_level;

/// The memory for one query at a time. It grows to fit the mesh and the obstacles.
typedef struct nav_search {
    const nav_level *level;
    const link_set *links; ///< Null if there are none.
    const cadre_path_request *request;
    uint32_t link_kinds; ///< The request's.
    uint32_t budget;     ///< As it was when the query began.
    uint32_t max_areas, max_tiles;
    nav_node *nodes;
    /// A binary heap of estimates above areas. An area that was improved is in it more than once.
    uint64_t *open;
    uint32_t open_count, open_capacity;
    uint32_t *areas;     ///< Those closed, during a search; then the corridor.
    uint32_t *landings;  ///< The areas of a path that links lead into.
    nav_portal *portals; ///< Into each area of the corridor.
    nav_waypoint *waypoints;
    uint64_t *walked; ///< For each area, the last of the `walks` and corridors to reach it.
    uint64_t walks;
    nav_ground ground;
    struct nav_search *next; ///< In the pool.
} nav_search;

// search_pool.c

/// Searches that are not in use, so that any number of threads can ask at once. Set `host`.
typedef struct search_pool {
    const cadre_host *host;
    cadre_lock lock;
    nav_search *idle;
} search_pool;

/// Null if there is no memory.
nav_search *search_borrow(search_pool *pool, const nav_level *level, const link_set *links);
void search_return(search_pool *pool, nav_search *search);
void search_pool_free(search_pool *pool);

void search_begin(nav_search *search, const cadre_tick *tick, const cadre_path_request *request);

/// If the query has run out of room, makes more, gives back what it spent, and returns true: run it
/// again. So no answer depends on how much room there happened to be.
bool search_must_repeat(nav_search *search);

// search.c

/// False if the heap is full. The estimate is not negative.
bool search_push(nav_search *search, float estimate, uint32_t area);
uint32_t search_pop(nav_search *search);

/// Where the way from one point to another is shortest, if it must touch the portal.
static inline cadre_vec3 crossing_of(nav_portal portal, cadre_vec3 from, cadre_vec3 to) {
    float near = fabsf(side_of(portal.right, portal.left, from));
    float far = fabsf(side_of(portal.right, portal.left, to));
    cadre_vec3 between = cadre_vec3_lerp(from, to, near / (near + far + 1e-20f));
    return nearest_on_segment(portal.right, portal.left, between);
}

/// Offers the areas that links lead to from a closed one, or with `backwards` those that they come
/// from. What is left of the way is estimated by the distance to `goals`.
void search_follow_links(nav_search *search, uint32_t area, cadre_box goals, bool backwards);

/// What the caller's cost function adds for a leg.
static inline float leg_extra(const nav_search *search, cadre_vec3 from, cadre_vec3 to) {
    const cadre_path_request *request = search->request;
    return request->cost ? cadre_max(request->cost(request->user, search->ground.tick, from, to), 0)
                         : 0;
}

/// Sets the path's `status` and `spent`, and returns the goal or the nearest place to it.
nav_waypoint search_run(nav_search *search, nav_place start, nav_place goal, cadre_path *path);

// straighten.c

/// Moves `apex`, which is in the corridor's area `first`, to the next corner, and returns that
/// corner's area; `count` if the end is in sight. Each area is entered by its portal.
uint32_t next_corner(const nav_portal *portals, uint32_t first, uint32_t count, cadre_vec3 end,
                     cadre_vec3 *apex);

/// Fills `waypoints` with the corners from the search's start to `end`, and returns how many.
uint32_t straighten(nav_search *search, nav_waypoint end);

// walk.c

/// Walks straight towards a point, adding to `extra`, and says whether it arrived on its storey.
bool walk_straight(nav_search *search, nav_waypoint *walker, cadre_vec3 to);

/// Moves a short way towards a point, sliding along whatever is in the way.
nav_place walk_sliding(nav_ground *ground, nav_place from, cadre_vec3 to);

// Navigation: where a character can walk on the tick's level, and how to get there. Every answer
// has the same bits on every machine.
//
// The navmesh keeps the agent's radius from every wall, so a character is a point on it. Points
// that come back are on the floor. Every function may be called in any phase and on any thread;
// only `find_path` and `walk` spend the think budget, and only they and the random points look at
// entities. Without a level or pieces, everything is off the mesh.
//
// The table and the path request have a size, and grow. What comes back is plain values that never
// do: a further result is written where a new member of the request points.
#pragma once

#include <cadre/entity.h>
#include <cadre/error.h>

#define CADRE_NAVIGATION "cadre.navigation/1"

/// Regions are the parts of a navmesh that no walk connects, whatever obstacles or links there are.
/// They are numbered from the largest down, and 0 is none.
#define CADRE_LARGEST_REGION 1

#define CADRE_MAX_POLYGON_CORNERS 6

typedef enum cadre_path_status {
    CADRE_PATH_OFF_MESH, ///< No floor is within reach of the start. There are no points.
    CADRE_PATH_COMPLETE,
    /// The goal is cut off, inside an obstacle or off the mesh. The path ends as near it as any
    /// can.
    CADRE_PATH_PARTIAL,
    /// The search was cut short. The path, if it has points, is the most promising so far.
    CADRE_PATH_OUT_OF_BUDGET,
} cadre_path_status;

/// The kinds of link, as bits. See <cadre/agents.h>.
typedef enum cadre_link_kind {
    CADRE_LINK_JUMP = 1,
    CADRE_LINK_LADDER = 2,
    CADRE_LINK_OTHER = 4, ///< For a game's own use, such as a door or a zip line.
    CADRE_ALL_LINKS = 7,
} cadre_link_kind;

/// Metres of detour that are worth taking to avoid one straight leg, which is at most about 10 m
/// long; INFINITY forbids it. It is called a few times per polygon searched, and must change
/// nothing.
typedef float cadre_leg_cost(void *user, const cadre_tick *tick, cadre_vec3 from, cadre_vec3 to);

typedef struct cadre_path_request {
    uint32_t size; ///< cadre_find_path sets it.
    cadre_vec3 from, to;
    float reach;           ///< How far either end may be from the mesh; 0 for 2 m.
    uint32_t max_polygons; ///< The most to search; 0 for as many as the think budget allows.
    cadre_entity ignore;   ///< Neither blocks nor burdens this path: the walker, or its target.
    cadre_leg_cost *cost;  ///< Optional.
    void *user;
    uint32_t links; ///< The cadre_link_kind bits that the walker can use.
    /// Optional, and as long as the points. Each is the link that leads on from its point, or null.
    cadre_entity *links_taken;
} cadre_path_request;

typedef struct cadre_path {
    uint32_t status; ///< A cadre_path_status.
    uint32_t count;  ///< Points written: the start, each corner, and the end.
    bool truncated;  ///< They did not all fit. Search again from the last.
    float length;    ///< Of the whole path, truncated or not.
    float cost;      ///< Its length, plus its burdens and what the cost function added.
    cadre_vec3 end;  ///< Of the whole path.
    uint32_t spent;  ///< Operations: one per polygon searched.
} cadre_path;

typedef struct cadre_floor_point {
    cadre_vec3 position;
    uint32_t region;
} cadre_floor_point;

typedef struct cadre_region {
    float area; ///< Square metres; 0 if there is no such region.
    cadre_box bounds;
} cadre_region;

/// Convex, and anticlockwise from above.
typedef struct cadre_floor_polygon {
    uint32_t region;
    uint32_t corner_count;
    cadre_vec3 corners[CADRE_MAX_POLYGON_CORNERS];
} cadre_floor_polygon;

/// Told how much of a bake is done, from 0 to 1; false cancels it. [the caller's thread]
typedef bool cadre_bake_progress(void *user, float done);

typedef struct cadre_navigation {
    uint32_t size;
    void *self;

    /// Searches, around the entities whose shapes block or burden paths, and writes the first
    /// `capacity` points of the straightened path.
    cadre_path (*find_path)(void *self, const cadre_tick *tick, const cadre_path_request *request,
                            cadre_vec3 *points, uint32_t capacity);

    /// Whether a straight walk arrives, without meeting the mesh's edge or an entity that blocks
    /// paths. `stop`, unless null, is how far it gets. Spends one operation, and without one fails.
    bool (*walk)(void *self, const cadre_tick *tick, cadre_vec3 from, cadre_vec3 to,
                 cadre_entity ignore, cadre_vec3 *stop);

    /// The nearest point of a region, or with 0 of any; false if there is none within `reach`.
    bool (*nearest)(void *self, const cadre_tick *tick, cadre_vec3 point, float reach,
                    uint32_t region, cadre_floor_point *found);

    cadre_region (*region)(void *self, const cadre_tick *tick, uint32_t region);

    /// Evenly spread over a region, outside its obstacles; false if there is no such region.
    bool (*random_point)(void *self, const cadre_tick *tick, uint32_t region, cadre_random *random,
                         cadre_floor_point *found);

    /// Within `radius` of `centre`, and a short walk from the free floor that is nearest to it;
    /// false if none is that near.
    bool (*random_point_near)(void *self, const cadre_tick *tick, cadre_vec3 centre, float radius,
                              cadre_random *random, cadre_floor_point *found);

    /// Roomy points of a region, each as long a walk as can be from those before it: the first two
    /// suit two teams' bases. Returns how many it wrote. Each costs a search of the whole region.
    uint32_t (*spread_points)(void *self, const cadre_tick *tick, uint32_t region,
                              cadre_vec3 *points, uint32_t capacity);

    // For code without a tick.

    /// One polygon, for drawing; false past the last.
    bool (*polygon)(void *self, cadre_asset level, uint32_t index, cadre_floor_polygon *polygon);

    /// Reads the navmesh beside a level, or bakes one if there is none that fits. Any other
    /// function does this on first use, but can only warn if it fails.
    bool (*prepare)(void *self, cadre_asset level, cadre_error *error);

    /// Bakes a level and writes the navmesh beside it. A failure
    /// leaves an older file as it was. `progress` may be null. [the tick's thread]
    bool (*bake)(void *self, cadre_asset level, cadre_bake_progress *progress, void *user,
                 cadre_error *error);

    /// Whether the navmesh beside a level was baked with other settings. [the tick's thread]
    bool (*has_other_settings)(void *self, cadre_asset level);

    /// The tiles whose pieces have changed and whose turn to be rebuilt has not come. They have no
    /// floor until it does.
    uint32_t (*waiting_tiles)(void *self, const cadre_tick *tick);
} cadre_navigation;

static inline cadre_path cadre_find_path(const cadre_navigation *navigation, const cadre_tick *tick,
                                         cadre_path_request request, cadre_vec3 *points,
                                         uint32_t capacity) {
    request.size = sizeof request;
    return navigation->find_path(navigation->self, tick, &request, points, capacity);
}

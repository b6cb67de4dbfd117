// The ground that one query walks on: the navmesh with the tick's obstacles cut out of it.
//
// When a query first comes to a tile it asks the world for the obstacles there, and when it first
// comes to a polygon it splits it along their sides into convex pieces. An *area* is a whole
// polygon or a piece. Nothing outlives the query, so no answer depends on an earlier one.
#pragma once

#include "navmesh.h"
#include "obstacle.h"

#define MAX_PIECE_CORNERS 20
#define MAX_PIECE_BURDENS 4

typedef struct nav_piece {
    uint32_t polygon;
    uint32_t corner_count;
    cadre_vec3 corners[MAX_PIECE_CORNERS];
    /// What made each edge: one of the polygon's, or a cut, whose two sides differ in the lowest
    /// bit.
    uint32_t edges[MAX_PIECE_CORNERS];
    bool blocked;
    uint8_t burden_count;
    uint32_t burdens[MAX_PIECE_BURDENS]; ///< Obstacles.
    uint32_t escape;                     ///< The last ground_escape to come here.
} nav_piece;

/// A polygon's pieces or a tile's obstacles, if `query` is the current one.
typedef struct nav_range {
    uint32_t query;
    uint32_t first, count;
} nav_range;

typedef struct nav_exit {
    uint32_t area;
    nav_portal portal;
} nav_exit;

typedef struct nav_place {
    uint32_t area;
    cadre_vec3 position;
} nav_place;

typedef struct nav_ground {
    const cadre_host *host;
    const navmesh *mesh;
    const cadre_tick *tick;
    cadre_entity ignore;
    bool ignore_agents; ///< Set it after ground_begin.
    uint32_t query;
    /// There was more than it has room for, and that was treated as blocked. Unless it is
    /// `hopeless` too, the query can be run again with more room.
    bool overflowed, hopeless;
    uint32_t piece_count, cuts, escapes;
    nav_range *polygons, *tiles;
    CADRE_ARRAY(cadre_entity) shapes;
    CADRE_ARRAY(nav_obstacle) obstacles;
    // These never move during a query.
    uint32_t max_pieces, max_exits;
    nav_piece *pieces;
    uint32_t *escape_queue; ///< As long as `pieces`.
    nav_exit *exits;
} nav_ground;

/// Forgets the last query.
void ground_begin(nav_ground *ground, const cadre_tick *tick, cadre_entity ignore);

nav_place ground_place(nav_ground *ground, nav_spot spot);

/// Fills `exits`, which may lead to blocked areas, and returns how many there are.
uint32_t ground_exits(nav_ground *ground, uint32_t area);

/// Moves a place out of whatever blocks it, by the shortest way; false if there is none.
bool ground_escape(nav_ground *ground, nav_place *place);

/// The burdens of `to` that a walker in `from` is not yet in.
float ground_toll(const nav_ground *ground, uint32_t from, uint32_t to);

/// Null for a whole polygon.
static inline const nav_piece *piece_of(const nav_ground *ground, uint32_t area) {
    uint32_t polygons = ground->mesh->header->polygon_count;
    return area < polygons ? NULL : &ground->pieces[area - polygons];
}

static inline bool area_is_blocked(const nav_ground *ground, uint32_t area) {
    const nav_piece *piece = piece_of(ground, area);
    return piece && piece->blocked;
}

static inline uint32_t area_polygon(const nav_ground *ground, uint32_t area) {
    const nav_piece *piece = piece_of(ground, area);
    return piece ? piece->polygon : area;
}

static inline const cadre_vec3 *area_corners(const nav_ground *ground, uint32_t area,
                                             uint32_t *count) {
    const nav_piece *piece = piece_of(ground, area);
    *count = piece ? piece->corner_count : ground->mesh->polygons[area].corner_count;
    return piece ? piece->corners : ground->mesh->polygons[area].corners;
}

static inline cadre_vec3 nearest_in_area(const nav_ground *ground, uint32_t area,
                                         cadre_vec3 point) {
    uint32_t count;
    const cadre_vec3 *corners = area_corners(ground, area, &count);
    return nearest_in_polygon(corners, count, point);
}

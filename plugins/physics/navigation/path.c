// A path or a straight walk from end to end: finds both ends on the ground, and reports honestly
// how far it got.
#include "queries.h"

#include <cadre/world.h>

#define DEFAULT_REACH 2.0f

/// Points nearer together than this are one.
#define SAME_POINT 0.002f

cadre_vec3 level_floor(const nav_level *level, cadre_vec3 near_floor) {
    float height = level->mesh.header->agent.height;
    cadre_ray down = {{near_floor.x, near_floor.y + height / 2, near_floor.z}, {0, -1, 0}, height};
    cadre_hit hit;
    if (level->collision->cast_ray_level(level->collision->self, level->asset, &down, &hit)) {
        near_floor.y = hit.point.y;
    }
    return near_floor;
}

static void add_point(const nav_level *level, cadre_vec3 point, cadre_path *path,
                      cadre_vec3 *points, uint32_t capacity) {
    bool first = !path->count && !path->truncated;
    if (!first && flat_distance_squared(point, path->end) < SAME_POINT * SAME_POINT) {
        return;
    }
    point = level_floor(level, point);
    path->length += first ? 0 : cadre_distance(path->end, point);
    path->end = point;
    path->truncated = path->count == capacity;
    if (!path->truncated) {
        points[path->count++] = point;
    }
}

/// The goal if it can be stood on and is in the start's region, and otherwise the nearest place
/// that is: a search for the goal itself would flood the region to learn the same.
static bool choose_goal(nav_search *search, uint32_t region, float reach, nav_place *goal) {
    const navmesh *mesh = search->ground.mesh;
    nav_spot spot;
    bool exact = navmesh_nearest(mesh, search->request->to, reach, 0, &spot) &&
                 mesh->facts[spot.polygon].region == region;
    if (!exact && !navmesh_nearest(mesh, search->request->to, INFINITY, region, &spot)) {
        return false;
    }
    *goal = ground_place(&search->ground, spot);
    exact = exact && !area_is_blocked(&search->ground, goal->area);
    ground_escape(&search->ground, goal);
    return exact;
}

static cadre_path try_path(nav_search *search, cadre_vec3 *points, uint32_t capacity) {
    const nav_level *level = search->level;
    const cadre_path_request *request = search->request;
    cadre_path path = {.status = CADRE_PATH_OFF_MESH};
    float reach = request->reach > 0 ? request->reach : DEFAULT_REACH;
    nav_spot spot;
    if (!navmesh_nearest(&level->mesh, request->from, reach, 0, &spot)) {
        return path;
    }
    add_point(level, spot.position, &path, points, capacity);
    nav_place start = ground_place(&search->ground, spot);
    if (!ground_escape(&search->ground, &start)) {
        path.status = search->ground.overflowed ? CADRE_PATH_OUT_OF_BUDGET : CADRE_PATH_PARTIAL;
        return path;
    }
    nav_place goal = start;
    bool exact = choose_goal(search, level->mesh.facts[spot.polygon].region, reach, &goal);
    nav_waypoint end = search_run(search, start, goal, &path);
    if (path.status == CADRE_PATH_COMPLETE && !exact) {
        path.status = CADRE_PATH_PARTIAL;
    }
    uint32_t count = straighten(search, end);
    for (uint32_t i = 0; i < count; i++) {
        nav_place corner = search->waypoints[i].place;
        uint32_t polygon = area_polygon(&search->ground, corner.area);
        corner.position.y = navmesh_settle(&level->mesh, polygon, corner.position).y;
        add_point(level, corner.position, &path, points, capacity);
    }
    path.cost = path.length + search->waypoints[count - 1].extra;
    return path;
}

cadre_path query_path(nav_search *search, const cadre_tick *tick, const cadre_path_request *request,
                      cadre_vec3 *points, uint32_t capacity) {
    cadre_path path;
    do {
        search_begin(search, tick, request);
        path = try_path(search, points, capacity);
    } while (search_must_repeat(search));
    return path;
}

bool query_walk(nav_search *search, const cadre_tick *tick, const cadre_path_request *request,
                cadre_vec3 *stop) {
    nav_spot spot;
    if (!cadre_spend(tick, 1) || !isfinite(cadre_dot(request->to, request->to)) ||
        !navmesh_nearest(search->ground.mesh, request->from, DEFAULT_REACH, 0, &spot)) {
        return false;
    }
    nav_waypoint walker;
    bool arrived;
    do {
        search_begin(search, tick, request);
        walker = (nav_waypoint){ground_place(&search->ground, spot), 0};
        arrived = ground_escape(&search->ground, &walker.place) &&
                  walk_straight(search, &walker, request->to);
    } while (search_must_repeat(search));
    if (stop) {
        *stop = level_floor(search->level, walker.place.position);
    }
    return arrived;
}

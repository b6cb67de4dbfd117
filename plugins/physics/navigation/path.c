// A path or a straight walk from end to end: finds both ends on the ground, and reports honestly
// how far it got.
#include "queries.h"

#include <cadre/world.h>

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

/// A path while it is written.
typedef struct path_writer {
    nav_search *search;
    cadre_vec3 *points;
    cadre_entity *links; ///< May be null.
    uint32_t capacity;
    cadre_path path;
    bool after_link;
} path_writer;

static void add_point(path_writer *writer, cadre_vec3 point) {
    cadre_path *path = &writer->path;
    bool first = !path->count && !path->truncated;
    if (!first && !writer->after_link &&
        flat_distance_squared(point, path->end) < SAME_POINT * SAME_POINT) {
        return;
    }
    writer->after_link = false;
    point = level_floor(writer->search->level, point);
    path->length += first ? 0 : cadre_distance(path->end, point);
    path->end = point;
    path->truncated = path->count == writer->capacity;
    if (path->truncated) {
        return;
    }
    if (writer->links) {
        writer->links[path->count] = (cadre_entity){0};
    }
    writer->points[path->count++] = point;
}

/// Adds the corners from the start, or from the last link, up to `end`.
static void add_stretch(path_writer *writer, nav_waypoint end) {
    nav_search *search = writer->search;
    uint32_t count = straighten(search, end);
    for (uint32_t i = 0; i < count; i++) {
        nav_place corner = search->waypoints[i].place;
        uint32_t polygon = area_polygon(&search->ground, corner.area);
        corner.position.y = navmesh_settle(search->ground.mesh, polygon, corner.position).y;
        add_point(writer, corner.position);
    }
    writer->path.cost = writer->path.length + search->waypoints[count - 1].extra;
}

/// Lists the areas that links lead into, from the last, and returns how many there are.
static uint32_t find_landings(nav_search *search, uint32_t end) {
    nav_node *nodes = search->nodes;
    uint32_t count = 0;
    for (uint32_t area = end; search->link_kinds && area != CADRE_NO_INDEX;
         area = nodes[area].parent) {
        if (nodes[area].link) {
            search->landings[count++] = area;
        }
    }
    for (uint32_t area = end; count && area != CADRE_NO_INDEX; area = nodes[area].parent) {
        nodes[area].reserved = true;
    }
    return count;
}

/// Each stretch between two links is straightened as a path of its own.
static void add_stretches(path_writer *writer, nav_waypoint end) {
    nav_search *search = writer->search;
    for (uint32_t left = find_landings(search, end.place.area); left > 0; left--) {
        nav_node *landing = &search->nodes[search->landings[left - 1]];
        const nav_node *before = &search->nodes[landing->parent];
        cadre_vec3 entry = landing->portal.right;
        add_stretch(writer,
                    (nav_waypoint){{landing->parent, entry},
                                   before->extra + leg_extra(search, before->position, entry)});
        if (writer->links && !writer->path.truncated) {
            writer->links[writer->path.count - 1] =
                search->links->links.items[landing->link - 1].entity;
        }
        writer->after_link = true;
        landing->parent = CADRE_NO_INDEX;
    }
    add_stretch(writer, end);
}

bool choose_goal(nav_search *search, uint32_t region, float reach, nav_place *goal) {
    const navmesh *mesh = search->ground.mesh;
    nav_spot spot;
    bool exact = navmesh_nearest(mesh, search->request->to, reach, 0, &spot) &&
                 (mesh->facts[spot.polygon].region == region || search->link_kinds);
    if (!exact && !navmesh_nearest(mesh, search->request->to, INFINITY, region, &spot)) {
        return false;
    }
    *goal = ground_place(&search->ground, spot);
    exact = exact && !area_is_blocked(&search->ground, goal->area);
    ground_escape(&search->ground, goal);
    return exact;
}

static cadre_path try_path(nav_search *search, cadre_vec3 *points, uint32_t capacity) {
    const navmesh *mesh = search->ground.mesh;
    const cadre_path_request *request = search->request;
    path_writer writer = {search, points,
                          CADRE_HAS(request, links_taken) ? request->links_taken : NULL, capacity,
                          .path.status = CADRE_PATH_OFF_MESH};
    float reach = request->reach > 0 ? request->reach : DEFAULT_REACH;
    nav_spot spot;
    if (!navmesh_nearest(mesh, request->from, reach, 0, &spot)) {
        return writer.path;
    }
    add_point(&writer, spot.position);
    nav_place start = ground_place(&search->ground, spot);
    if (!ground_escape(&search->ground, &start)) {
        writer.path.status =
            search->ground.overflowed ? CADRE_PATH_OUT_OF_BUDGET : CADRE_PATH_PARTIAL;
        return writer.path;
    }
    nav_place goal = start;
    bool exact = choose_goal(search, mesh->facts[spot.polygon].region, reach, &goal);
    nav_waypoint end = search_run(search, start, goal, &writer.path);
    if (writer.path.status == CADRE_PATH_COMPLETE && !exact) {
        writer.path.status = CADRE_PATH_PARTIAL;
    }
    add_stretches(&writer, end);
    return writer.path;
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

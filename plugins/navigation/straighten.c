// Turns a search's corridor into corners. The funnel pulls the string tight within the corridor;
// then any corner is dropped that a straight walk passes at no greater cost, since a corridor also
// bends at corners of polygons that are no corners of walls. The funnel knows nothing of a caller's
// costs, so with those only the second step is taken.
#include "search.h"

/// A line that misses a portal or an area by no more than this still meets it.
#define TOLERANCE 1e-3f

static uint32_t trace_corridor(nav_search *search, uint32_t end) {
    uint32_t count = 0;
    for (uint32_t area = end; area != CADRE_NO_INDEX; area = search->nodes[area].parent) {
        count++;
    }
    for (uint32_t i = count, area = end; i-- > 0; area = search->nodes[area].parent) {
        search->areas[i] = area;
    }
    return count;
}

static nav_waypoint waypoint_at(const nav_search *search, uint32_t index, cadre_vec3 position) {
    uint32_t area = search->areas[index];
    return (nav_waypoint){{area, position}, search->nodes[area].extra};
}

/// The corridor's index of the next corner after the one at `first`; `count` if the end is in
/// sight.
static uint32_t next_corner(const nav_search *search, uint32_t first, uint32_t count,
                            cadre_vec3 end, cadre_vec3 *apex) {
    nav_portal funnel = {*apex, *apex};
    uint32_t right = first;
    uint32_t left = first;
    for (uint32_t i = first + 1; i <= count; i++) {
        nav_portal portal =
            i < count ? search->nodes[search->areas[i]].portal : (nav_portal){end, end};
        // A portal that the apex stands in narrows nothing.
        if (i < count && right == first && left == first &&
            flat_distance_squared(nearest_on_segment(portal.right, portal.left, *apex), *apex) <
                TOLERANCE * TOLERANCE) {
            continue;
        }
        if (side_of(*apex, funnel.left, portal.right) > 0) {
            *apex = funnel.left;
            return left;
        }
        if (side_of(*apex, funnel.right, portal.left) < 0) {
            *apex = funnel.right;
            return right;
        }
        if (side_of(*apex, funnel.right, portal.right) >= 0) {
            funnel.right = portal.right;
            right = i;
        }
        if (side_of(*apex, funnel.left, portal.left) <= 0) {
            funnel.left = portal.left;
            left = i;
        }
    }
    return count;
}

/// The exit through which a line leaves the area, or null if it meets a wall or a blocked area.
static const nav_exit *exit_along(nav_ground *ground, uint32_t area, cadre_vec3 from, cadre_vec3 to,
                                  cadre_vec3 *crossing) {
    const nav_exit *best = NULL;
    float widest = -TOLERANCE * sqrtf(flat_distance_squared(from, to));
    uint32_t count = ground_exits(ground, area);
    for (const nav_exit *way = ground->exits; way < ground->exits + count; way++) {
        float right = -side_of(from, to, way->portal.right);
        float left = side_of(from, to, way->portal.left);
        if (right + left > 0 && cadre_min(right, left) > widest &&
            !area_is_blocked(ground, way->area)) {
            widest = cadre_min(right, left);
            best = way;
            *crossing = point_along(way->portal.right, way->portal.left, right / (right + left));
        }
    }
    return best;
}

/// The last point of the area on a line that passes through it.
static cadre_vec3 last_in_area(const nav_ground *ground, uint32_t area, cadre_vec3 from,
                               cadre_vec3 to) {
    uint32_t count;
    const cadre_vec3 *corners = area_corners(ground, area, &count);
    float share = 1;
    for (uint32_t i = 0, before = count - 1; i < count; before = i++) {
        float start = side_of(corners[before], corners[i], from);
        float end = side_of(corners[before], corners[i], to);
        share = end < 0 && end < start ? cadre_min(share, start / (start - end)) : share;
    }
    return point_along(from, to, share);
}

bool walk_straight(nav_search *search, nav_waypoint *walker, cadre_vec3 to) {
    nav_ground *ground = &search->ground;
    const navmesh *mesh = ground->mesh;
    nav_place *place = &walker->place;
    cadre_vec3 from = place->position;
    for (uint32_t steps = mesh->header->polygon_count + MAX_PIECES; steps > 0; steps--) {
        cadre_vec3 crossing = to;
        const nav_exit *way = exit_along(ground, place->area, from, to, &crossing);
        if (!way || share_along(from, to, crossing) >= 1) {
            break;
        }
        walker->extra += leg_extra(search, place->position, crossing) +
                         ground_toll(ground, place->area, way->area);
        *place = (nav_place){way->area, crossing};
    }
    bool over = flat_distance_squared(nearest_in_area(ground, place->area, to), to) <=
                TOLERANCE * TOLERANCE;
    cadre_vec3 stop = navmesh_settle(mesh, area_polygon(ground, place->area),
                                     over ? to : last_in_area(ground, place->area, from, to));
    bool arrived = over && !ground->overflowed && fabsf(stop.y - to.y) < mesh->header->agent.height;
    walker->extra += arrived ? leg_extra(search, place->position, stop) : 0;
    place->position = stop;
    return arrived;
}

static uint32_t cut_corners(nav_search *search, uint32_t count) {
    nav_waypoint *points = search->waypoints;
    uint32_t kept = 1;
    float saved = 0; // From `extra`, by the corners dropped so far.
    for (uint32_t i = 1; i + 1 < count; i++) {
        nav_waypoint walker = points[kept - 1];
        cadre_vec3 from = walker.place.position;
        cadre_vec3 corner = points[i].place.position;
        nav_place to = points[i + 1].place;
        float detour = cadre_distance(from, corner) + cadre_distance(corner, to.position) -
                       cadre_distance(from, to.position);
        float old_extra = points[i + 1].extra - saved;
        bool arrived = walk_straight(search, &walker, to.position);
        walker.extra += ground_toll(&search->ground, walker.place.area, to.area);
        if (arrived && walker.extra <= old_extra + detour + TOLERANCE) {
            saved += old_extra - walker.extra;
            points[i + 1].extra = walker.extra + saved;
        } else {
            points[kept] = points[i];
            points[kept++].extra -= saved;
        }
    }
    points[kept] = points[count - 1];
    points[kept].extra -= saved;
    return kept + 1;
}

uint32_t straighten(nav_search *search, nav_waypoint end) {
    uint32_t length = trace_corridor(search, end.place.area);
    cadre_vec3 apex = search->nodes[search->areas[0]].position;
    uint32_t count = 0;
    for (uint32_t at = 0; at < length;) {
        if (search->request->cost) {
            search->waypoints[count++] =
                waypoint_at(search, at, search->nodes[search->areas[at]].position);
            at++;
        } else {
            search->waypoints[count++] = waypoint_at(search, at, apex);
            at = next_corner(search, at, length, end.place.position, &apex);
        }
    }
    search->waypoints[count++] = end;
    return cut_corners(search, count);
}

// Turns a search's corridor into corners. The funnel pulls the string tight, but it also catches on
// corners of polygons where no wall stands, so the corridor is led around the other side of those
// and the string is pulled again. The funnel knows nothing of a caller's costs: with those, the
// search's own points are kept, less any that a straight walk passes at no greater cost.
#include "search.h"

#define MAX_PULLS 6
#define MAX_AROUND_CORNER 24

/// Lists the corridor in `areas`, marks it in `walked`, and returns its length.
static uint32_t trace_corridor(nav_search *search, uint32_t end) {
    search->walks++;
    uint32_t count = 0;
    for (uint32_t area = end; area != CADRE_NO_INDEX; area = search->nodes[area].parent) {
        count++;
    }
    for (uint32_t i = count, area = end; i-- > 0; area = search->nodes[area].parent) {
        search->areas[i] = area;
        search->portals[i] = search->nodes[area].portal;
        search->walked[area] = search->walks;
    }
    // Without a caller's costs only burdens count, and the corridor may have been led past some.
    for (uint32_t i = 1; i < count && !search->request->cost; i++) {
        nav_node *node = &search->nodes[search->areas[i]];
        node->extra = search->nodes[node->parent].extra +
                      ground_toll(&search->ground, node->parent, search->areas[i]);
    }
    return count;
}

static nav_waypoint waypoint_at(const nav_search *search, uint32_t index, cadre_vec3 position) {
    uint32_t area = search->areas[index];
    return (nav_waypoint){{area, position}, search->nodes[area].extra};
}

static bool touches(nav_portal portal, cadre_vec3 point) {
    return flat_distance_squared(nearest_on_segment(portal.right, portal.left, point), point) <
           TOLERANCE * TOLERANCE;
}

uint32_t next_corner(const nav_portal *portals, uint32_t first, uint32_t count, cadre_vec3 end,
                     cadre_vec3 *apex) {
    nav_portal funnel = {*apex, *apex};
    uint32_t right = first;
    uint32_t left = first;
    for (uint32_t i = first + 1; i <= count; i++) {
        nav_portal portal = i < count ? portals[i] : (nav_portal){end, end};
        // A portal that the apex stands in narrows nothing.
        if (i < count && right == first && left == first && touches(portal, *apex)) {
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

/// The next way around a corner, if it is free.
static const nav_exit *exit_around(nav_ground *ground, uint32_t area, uint32_t behind,
                                   cadre_vec3 corner) {
    uint32_t count = ground_exits(ground, area);
    for (const nav_exit *way = ground->exits; way < ground->exits + count; way++) {
        if (way->area != behind && touches(way->portal, corner)) {
            bool free =
                !area_is_blocked(ground, way->area) && ground_toll(ground, area, way->area) == 0;
            return free ? way : NULL;
        }
    }
    return NULL;
}

static bool is_taken(const nav_search *search, uint32_t area) {
    const nav_node *node = &search->nodes[area];
    return search->walked[area] == search->walks ||
           (node->query == search->ground.query && node->reserved);
}

/// Leads the corridor from its `first` area to its `last` around the other side of a corner; false
/// if something stands there.
static bool pass_other_side(nav_search *search, uint32_t first, uint32_t last, cadre_vec3 corner) {
    nav_exit ways[MAX_AROUND_CORNER];
    uint32_t count = 0;
    uint32_t behind = search->areas[first + 1];
    for (uint32_t area = search->areas[first]; area != search->areas[last];
         area = ways[count++].area) {
        const nav_exit *way = exit_around(&search->ground, area, behind, corner);
        if (!way || count == MAX_AROUND_CORNER ||
            (way->area != search->areas[last] && is_taken(search, way->area))) {
            return false;
        }
        search->walked[way->area] = search->walks;
        ways[count] = *way;
        behind = area;
    }
    for (uint32_t i = 0; i < count; i++) {
        nav_node *node = &search->nodes[ways[i].area];
        node->parent = i ? ways[i - 1].area : search->areas[first];
        node->portal = ways[i].portal;
    }
    return true;
}

/// Runs the funnel and returns the number of waypoints. Sets `moved` if it improved the corridor.
static uint32_t pull_string(nav_search *search, nav_waypoint end, bool *moved) {
    uint32_t length = trace_corridor(search, end.place.area);
    const nav_node *nodes = search->nodes;
    const uint32_t *areas = search->areas;
    cadre_vec3 apex = nodes[areas[0]].position;
    uint32_t count = 0;
    uint32_t intact = 0; // The corridor is as it was traced from here on.
    *moved = false;
    for (uint32_t at = 0; at < length;
         at = next_corner(search->portals, at, length, end.place.position, &apex)) {
        search->waypoints[count++] = waypoint_at(search, at, apex);
        uint32_t first = at;
        uint32_t last = at;
        while (first > 0 && touches(nodes[areas[first]].portal, apex)) {
            first--;
        }
        while (last + 1 < length && touches(nodes[areas[last + 1]].portal, apex)) {
            last++;
        }
        if (first < at && first >= intact && pass_other_side(search, first, last, apex)) {
            *moved = true;
            intact = last;
        }
    }
    search->waypoints[count++] = waypoint_at(search, length - 1, end.place.position);
    return count;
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
    uint32_t count = 0;
    if (search->request->cost) {
        for (uint32_t length = trace_corridor(search, end.place.area); count < length; count++) {
            search->waypoints[count] =
                waypoint_at(search, count, search->nodes[search->areas[count]].position);
        }
        search->waypoints[count++] = end;
        return cut_corners(search, count);
    }
    bool moved = true;
    for (int pull = 0; pull < MAX_PULLS && moved; pull++) {
        count = pull_string(search, end, &moved);
    }
    return moved ? cut_corners(search, count) : count;
}

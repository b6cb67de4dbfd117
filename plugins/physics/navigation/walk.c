// Follows a straight line from area to area, or slides along what stops it.
#include "search.h"

#define MAX_WAITING 64

/// Whether a segment touches a portal, and where it first does.
static bool meets_portal(cadre_vec3 from, cadre_vec3 to, float length, nav_portal portal,
                         cadre_vec3 *crossing) {
    float right = side_of(from, to, portal.right);
    float left = side_of(from, to, portal.left);
    float margin = TOLERANCE * length;
    if (cadre_min(right, left) > margin || cadre_max(right, left) < -margin) {
        return false;
    }
    bool along = cadre_max(fabsf(right), fabsf(left)) <= margin;
    *crossing = along ? nearest_on_segment(portal.right, portal.left, from)
                      : point_along(portal.right, portal.left, right / (right - left));
    return flat_distance_squared(nearest_on_segment(from, to, *crossing), *crossing) <=
           TOLERANCE * TOLERANCE;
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
        // A line that runs along an edge does not leave by it.
        float margin = TOLERANCE * cadre_distance(corners[before], corners[i]);
        share = end < -margin && end < start ? cadre_min(share, start / (start - end)) : share;
    }
    return point_along(from, to, share);
}

static bool arrives(const nav_ground *ground, uint32_t area, cadre_vec3 to, cadre_vec3 *floor) {
    if (flat_distance_squared(nearest_in_area(ground, area, to), to) > TOLERANCE * TOLERANCE) {
        return false;
    }
    *floor = navmesh_settle(ground->mesh, area_polygon(ground, area), to);
    return fabsf(floor->y - to.y) < ground->mesh->header->agent.height;
}

/// A line through a corner or along an edge touches several areas at once, and only one of them may
/// lead on, so the others wait on a stack.
bool walk_straight(nav_search *search, nav_waypoint *walker, cadre_vec3 to) {
    nav_ground *ground = &search->ground;
    cadre_vec3 from = walker->place.position;
    float length = sqrtf(flat_distance_squared(from, to));
    nav_waypoint waiting[MAX_WAITING];
    waiting[0] = *walker;
    search->walked[walker->place.area] = ++search->walks;
    for (uint32_t count = 1; count > 0 && !ground->overflowed;) {
        nav_waypoint here = waiting[--count];
        cadre_vec3 point;
        if (arrives(ground, here.place.area, to, &point)) {
            *walker = (nav_waypoint){{here.place.area, point},
                                     here.extra + leg_extra(search, here.place.position, point)};
            return true;
        }
        if (flat_distance_squared(here.place.position, to) <=
            flat_distance_squared(walker->place.position, to)) {
            *walker = here;
        }
        uint32_t exits = ground_exits(ground, here.place.area);
        for (const nav_exit *way = ground->exits;
             way < ground->exits + exits && count < MAX_WAITING; way++) {
            if (search->walked[way->area] != search->walks && !area_is_blocked(ground, way->area) &&
                meets_portal(from, to, length, way->portal, &point)) {
                search->walked[way->area] = search->walks;
                waiting[count++] =
                    (nav_waypoint){{way->area, point},
                                   here.extra + leg_extra(search, here.place.position, point) +
                                       ground_toll(ground, here.place.area, way->area)};
            }
        }
    }
    uint32_t area = walker->place.area;
    walker->place.position = navmesh_settle(ground->mesh, area_polygon(ground, area),
                                            last_in_area(ground, area, from, to));
    return false;
}

nav_place walk_sliding(nav_ground *ground, nav_place from, cadre_vec3 to) {
    float reach = sqrtf(flat_distance_squared(from.position, to)) + TOLERANCE;
    nav_place best = from;
    float least = INFINITY;
    uint32_t areas[MAX_WAITING];
    areas[0] = from.area;
    for (uint32_t next = 0, count = 1; next < count; next++) {
        cadre_vec3 nearest = nearest_in_area(ground, areas[next], to);
        float distance = flat_distance_squared(nearest, to);
        if (distance < least) {
            least = distance;
            best = (nav_place){areas[next], nearest};
        }
        if (distance == 0) {
            break;
        }
        uint32_t exits = ground_exits(ground, areas[next]);
        for (const nav_exit *way = ground->exits; way < ground->exits + exits; way++) {
            uint32_t seen = 0;
            while (seen < count && areas[seen] != way->area) {
                seen++;
            }
            cadre_vec3 gap = nearest_on_segment(way->portal.right, way->portal.left, from.position);
            if (seen == count && count < MAX_WAITING && !area_is_blocked(ground, way->area) &&
                flat_distance_squared(gap, from.position) <= reach * reach) {
                areas[count++] = way->area;
            }
        }
    }
    return best;
}

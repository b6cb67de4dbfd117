// Follows a route's corners, and gives each kind of link its shape.
#include "route.h"

#include "plane.h"

#include <string.h>

/// A corner this near has been reached.
#define AT_CORNER 0.05f

#define CLIMBING_PACE 0.5f

static const cadre_field route_fields[] = {
    CADRE_FIELD(route, target),      CADRE_FIELD(route, goal),         CADRE_FIELD(route, links),
    CADRE_FIELD(route, from),        CADRE_LIST_FIELD(route, corners), CADRE_FIELD(route, end),
    CADRE_FIELD(route, falls_short), CADRE_FIELD(route, link_kind),    CADRE_FIELD(route, link),
    CADRE_FIELD(route, landing),     CADRE_FIELD(route, crowd_radius), CADRE_FIELD(route, stride),
};
const cadre_table_desc routes_table = {CADRE_TABLE("navigation.routes", route, route_fields),
                                       .doc = "The next corners of each agent's way"};

/// A corner is passed once the one after it is in sight, so a crowd need not touch the corner
/// itself.
static bool has_passed(const route *way, cadre_vec3 position) {
    const cadre_vec3 *corners = way->corners.items;
    return flat_distance_squared(position, corners[0]) < AT_CORNER * AT_CORNER ||
           side_of(corners[0], corners[1], way->from) * side_of(corners[0], corners[1], position) <=
               0;
}

void route_advance(route *way, cadre_vec3 position) {
    while (way->corners.count > 1 && has_passed(way, position)) {
        way->from = way->corners.items[0];
        way->corners.count--;
        memmove(way->corners.items, way->corners.items + 1,
                way->corners.count * sizeof(cadre_vec3));
    }
}

static float level_length(const route *way) {
    return sqrtf(flat_distance_squared(way->from, way->landing));
}

float route_link_time(const route *way) {
    if (way->link_kind == CADRE_LINK_LADDER) {
        return level_length(way) + fabsf(way->landing.y - way->from.y) / CLIMBING_PACE;
    }
    return cadre_distance(way->from, way->landing);
}

/// A ladder stands at the lower end, so the step across is made at the top.
static cadre_vec3 on_ladder(const route *way, float share) {
    bool goes_up = way->landing.y > way->from.y;
    cadre_vec3 foot = goes_up ? way->from : way->landing;
    cadre_vec3 top = goes_up ? way->landing : way->from;
    cadre_vec3 head = {foot.x, top.y, foot.z};
    float climb = (top.y - foot.y) / CLIMBING_PACE;
    float time = (goes_up ? share : 1 - share) * route_link_time(way);
    if (time < climb) {
        return cadre_vec3_lerp(foot, head, time / climb);
    }
    return point_along(head, top, (time - climb) / (level_length(way) + 1e-6f));
}

cadre_vec3 route_on_link(const route *way, float share) {
    if (way->link_kind == CADRE_LINK_LADDER) {
        return on_ladder(way, share);
    }
    cadre_vec3 point = point_along(way->from, way->landing, share);
    if (way->link_kind == CADRE_LINK_JUMP) {
        // A parabola that is over the higher end when it gets there.
        float arch = 0.2f * level_length(way) + 0.5f * fabsf(way->landing.y - way->from.y);
        point.y += 4 * arch * share * (1 - share);
    }
    return point;
}

// Searches from a destination towards a group, and pulls each member's string through the result.
#include "planning.h"

#include <stdlib.h>

/// The areas ahead that a route is pulled through.
#define LOOK_AHEAD 32

/// Of the parts of a group that are cut off from the goal, this many go as near as they can.
#define MOST_STRANDED_PARTS 8

/// The share of the ground that a crowd at rest covers.
#define PACKING 0.7f

typedef struct group {
    nav_search *search;
    const cadre_tick *tick;
    cadre_path_request request;
    traveller *members;
    uint32_t count;
    bool falls_short;
} group;

static void begin(const group *all) {
    search_begin(all->search, all->tick, &all->request);
    all->search->ground.ignore_agents = true;
}

static void spread_from(nav_search *search, uint32_t area, cadre_box members) {
    nav_ground *ground = &search->ground;
    const nav_node *from = &search->nodes[area];
    cadre_vec3 towards = nearest_in_box(members, from->position);
    uint32_t count = ground_exits(ground, area);
    for (const nav_exit *way = ground->exits; way < ground->exits + count; way++) {
        nav_node *node = &search->nodes[way->area];
        bool known = node->query == ground->query;
        if ((known && node->closed) || area_is_blocked(ground, way->area)) {
            continue;
        }
        cadre_vec3 position = crossing_of(way->portal, from->position, towards);
        float length = from->length + cadre_distance(from->position, position);
        float extra =
            from->extra + (piece_of(ground, area) ? ground_toll(ground, way->area, area) : 0);
        float estimate =
            length + extra + cadre_distance(position, nearest_in_box(members, position));
        if (estimate < (known ? node->estimate : INFINITY)) {
            *node = (nav_node){.query = ground->query,
                               .parent = area,
                               .estimate = estimate,
                               .length = length,
                               .extra = extra,
                               .position = position,
                               .portal = way->portal};
            ground->overflowed |= !search_push(search, estimate, way->area);
        }
    }
    if (search->link_kinds) {
        search_follow_links(search, area, members, true);
    }
}

/// Marks the areas of the members whom a search from this region might reach, and returns how many.
static uint32_t mark_members(const group *all, uint32_t region, cadre_box *bounds) {
    nav_search *search = all->search;
    uint32_t areas = 0;
    search->walks++;
    *bounds = cadre_box_empty();
    for (uint32_t i = 0; i < all->count; i++) {
        traveller *member = &all->members[i];
        if (member->planned) {
            continue;
        }
        member->place = ground_place(&search->ground, member->spot);
        bool near =
            search->link_kinds || search->ground.mesh->facts[member->spot.polygon].region == region;
        if (near && ground_escape(&search->ground, &member->place)) {
            areas += search->walked[member->place.area] != search->walks;
            search->walked[member->place.area] = search->walks;
            *bounds = cadre_box_including(*bounds, member->place.position);
        }
    }
    return areas;
}

static void spread(const group *all, nav_place goal) {
    nav_search *search = all->search;
    nav_ground *ground = &search->ground;
    cadre_box bounds;
    uint32_t left =
        mark_members(all, ground->mesh->facts[area_polygon(ground, goal.area)].region, &bounds);
    search->nodes[goal.area] =
        (nav_node){.query = ground->query, .parent = CADRE_NO_INDEX, .position = goal.position};
    search_push(search, 0, goal.area);
    while (left && search->open_count && !ground->overflowed) {
        uint32_t area = search_pop(search);
        if (!search->nodes[area].closed) {
            search->nodes[area].closed = true;
            left -= search->walked[area] == search->walks;
            spread_from(search, area, bounds);
        }
    }
}

static bool is_in_sight(nav_search *search, nav_place from, cadre_vec3 to) {
    nav_waypoint walker = {from, 0};
    return walk_straight(search, &walker, to) && walker.extra == 0;
}

/// Lists the portals from an area towards the goal, and says how they end. Returns the number of
/// areas.
static uint32_t trace_ahead(nav_search *search, uint32_t area, route *way, cadre_vec3 *end) {
    const nav_node *node = &search->nodes[area];
    uint32_t count = 1;
    for (; node->parent != CADRE_NO_INDEX && !node->link && count < LOOK_AHEAD; count++) {
        search->portals[count] = (nav_portal){node->portal.left, node->portal.right};
        node = &search->nodes[node->parent];
    }
    *end = node->position;
    way->end = node->parent == CADRE_NO_INDEX ? ROUTE_AT_GOAL : ROUTE_GOES_ON;
    if (node->link) {
        const nav_link *link = &search->links->links.items[node->link - 1];
        way->end = ROUTE_AT_LINK;
        way->link = link->entity;
        way->link_kind = link->settings.kind;
        way->landing = node->portal.right;
    }
    return count;
}

static void pull_route(nav_search *search, nav_place start, cadre_vec3 goal, route *way) {
    way->from = start.position;
    if (is_in_sight(search, start, goal)) {
        way->corners.items[0] = goal;
        way->corners.count = 1;
        way->end = ROUTE_AT_GOAL;
        return;
    }
    cadre_vec3 end;
    uint32_t count = trace_ahead(search, start.area, way, &end);
    cadre_vec3 apex = start.position;
    way->corners.count = 0;
    uint32_t at = 0;
    while (at < count && way->corners.count < ROUTE_CORNERS) {
        at = next_corner(search->portals, at, count, end, &apex);
        cadre_vec3 corner = at < count ? apex : end;
        // The funnel also catches on corners of polygons where no wall stands.
        if (way->corners.count == 1 && is_in_sight(search, start, corner)) {
            way->corners.count = 0;
        }
        way->corners.items[way->corners.count++] = corner;
    }
    way->end = at < count ? ROUTE_GOES_ON : way->end;
}

static bool was_reached(const nav_search *search, const traveller *member) {
    const nav_node *node = &search->nodes[member->place.area];
    return !member->planned && node->query == search->ground.query && node->closed;
}

// Whether a search outgrows its memory depends on those before it, so such a try leaves no trace.
static void give_route(const group *all, const traveller *member, cadre_vec3 goal) {
    route made = *member->way;
    pull_route(all->search, member->place, goal, &made);
    made.falls_short = all->falls_short;
    if (!all->search->ground.overflowed) {
        *member->way = made;
    }
}

/// Gives a route to each member that can get to a spot, or to the nearest free place.
static void plan_towards(const group *all, nav_spot spot) {
    nav_search *search = all->search;
    traveller *end = all->members + all->count;
    bool free;
    do {
        begin(all);
        nav_place goal = ground_place(&search->ground, spot);
        free = ground_escape(&search->ground, &goal);
        if (!free) {
            continue;
        }
        spread(all, goal);
        for (traveller *member = all->members; member < end; member++) {
            if (was_reached(search, member)) {
                give_route(all, member, goal.position);
            }
        }
    } while (search_must_repeat(search));
    for (traveller *member = all->members; free && member < end; member++) {
        member->planned |= was_reached(search, member);
    }
}

/// The nearest to the goal that one member can get.
static nav_spot nearest_reachable(const group *all, const traveller *member) {
    nav_search *search = all->search;
    const navmesh *mesh = search->ground.mesh;
    nav_place end;
    do {
        begin(all);
        end = ground_place(&search->ground, member->spot);
        if (ground_escape(&search->ground, &end)) {
            nav_place goal = end;
            choose_goal(search, mesh->facts[member->spot.polygon].region, DEFAULT_REACH, &goal);
            end = search_run(search, end, goal, &(cadre_path){0}).place;
        }
    } while (search_must_repeat(search));
    return (nav_spot){area_polygon(&search->ground, end.area), end.position};
}

static void plan_group(nav_search *search, const cadre_tick *tick, traveller *members,
                       uint32_t count) {
    const route *first = members->way;
    group all = {search,
                 tick,
                 {.size = sizeof all.request,
                  .to = first->goal,
                  .ignore = first->target,
                  .links = first->links},
                 members,
                 count,
                 false};
    float area = 0;
    for (uint32_t i = 0; i < count; i++) {
        area += members[i].radius * members[i].radius;
    }
    nav_spot goal;
    if (navmesh_nearest(search->ground.mesh, first->goal, DEFAULT_REACH, 0, &goal)) {
        plan_towards(&all, goal);
    }
    all.falls_short = true;
    uint32_t parts = 0;
    for (uint32_t j = 0; j < count; j++) {
        traveller *member = &members[j];
        if (!member->planned && parts++ < MOST_STRANDED_PARTS) {
            plan_towards(&all, nearest_reachable(&all, member));
        }
        route *way = member->way;
        way->crowd_radius = cadre_max(way->crowd_radius, sqrtf(area / PACKING));
        if (!member->planned) {
            way->corners.count = 0;
            way->end = ROUTE_NOWHERE;
            way->falls_short = true;
        }
    }
}

static int compare_destinations(const traveller *a, const traveller *b) {
    return memcmp(a->way, b->way, offsetof(route, from));
}

static int compare_travellers(const void *left, const void *right) {
    const traveller *a = left;
    const traveller *b = right;
    int destinations = compare_destinations(a, b);
    return destinations ? destinations : (a->order > b->order) - (a->order < b->order);
}

void plan_routes(nav_search *search, const cadre_tick *tick, traveller *travellers,
                 uint32_t count) {
    qsort(travellers, count, sizeof *travellers, compare_travellers);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_destinations(&travellers[first], &travellers[end]) == 0) {
            end++;
        }
        plan_group(search, tick, travellers + first, end - first);
    }
}

// A* with one node per area. A node stands where its portal is crossed by the shortest way from its
// parent to the goal, not at the portal's middle, so lengths are near the truth and open ground
// gives a straight corridor. Ties are broken by the areas' numbers.
#include "search.h"

#include <cadre/world.h>

bool search_push(nav_search *search, float estimate, uint32_t area) {
    if (search->open_count == search->open_capacity) {
        return false;
    }
    uint32_t bits; // Floats that are not negative sort as their bits do.
    memcpy(&bits, &estimate, sizeof bits);
    uint64_t entry = (uint64_t)bits << 32 | area;
    uint32_t at = search->open_count++;
    for (; at > 0 && search->open[(at - 1) / 2] > entry; at = (at - 1) / 2) {
        search->open[at] = search->open[(at - 1) / 2];
    }
    search->open[at] = entry;
    return true;
}

uint32_t search_pop(nav_search *search) {
    uint64_t *open = search->open;
    uint32_t area = (uint32_t)open[0];
    uint32_t count = --search->open_count;
    uint64_t last = open[count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; child = 2 * at + 1) {
        child += open[child + 1] < open[child];
        if (open[child] >= last) {
            break;
        }
        open[at] = open[child];
        at = child;
    }
    open[at] = last;
    return area;
}

typedef struct step {
    cadre_vec3 position;
    float length, extra, estimate;
} step;

static inline step step_to(const nav_search *search, const nav_node *from, cadre_vec3 position,
                           nav_place goal, bool arrives) {
    step made = {position, from->length + cadre_distance(from->position, position),
                 from->extra + leg_extra(search, from->position, position), 0};
    made.estimate = made.length + made.extra + cadre_distance(position, goal.position) +
                    (arrives ? leg_extra(search, position, goal.position) : 0);
    return made;
}

static step cheapest_step(const nav_search *search, const nav_node *from, const nav_exit *way,
                          nav_place goal) {
    nav_portal portal = way->portal;
    bool arrives = way->area == goal.area;
    step best =
        step_to(search, from, crossing_of(portal, from->position, goal.position), goal, arrives);
    // Where the caller charges for the shortest way, a longer one may be cheaper.
    for (int i = 0; i < 3 && search->request->cost && (arrives || best.extra > from->extra); i++) {
        step other = step_to(search, from, point_along(portal.right, portal.left, (float)i / 2),
                             goal, arrives);
        best = other.estimate < best.estimate ? other : best;
    }
    return best;
}

static void follow_link(nav_search *search, uint32_t area, uint32_t end, cadre_box goals) {
    nav_ground *ground = &search->ground;
    const nav_link *link = &search->links->links.items[end / 2];
    nav_place near = ground_place(ground, link->spots[end % 2]);
    nav_place far = ground_place(ground, link->spots[1 - end % 2]);
    nav_node *node = &search->nodes[far.area];
    bool known = node->query == ground->query;
    if (near.area != area || area_is_blocked(ground, far.area) || (known && node->closed)) {
        return;
    }
    const nav_node *from = &search->nodes[area];
    float length = from->length + cadre_distance(from->position, near.position) +
                   cadre_distance(near.position, far.position);
    float extra = from->extra + leg_extra(search, from->position, near.position) +
                  cadre_max(link->settings.cost, 0) + ground_toll(ground, area, far.area);
    float estimate =
        length + extra + cadre_distance(far.position, nearest_in_box(goals, far.position));
    if (estimate < (known ? node->estimate : INFINITY)) {
        *node = (nav_node){.query = ground->query,
                           .link = end / 2 + 1,
                           .parent = area,
                           .estimate = estimate,
                           .length = length,
                           .extra = extra,
                           .position = far.position,
                           .portal = {near.position, near.position}};
        ground->overflowed |= !search_push(search, estimate, far.area);
    }
}

void search_follow_links(nav_search *search, uint32_t area, cadre_box goals, bool backwards) {
    const link_set *set = search->links;
    uint32_t polygon = area_polygon(&search->ground, area);
    for (uint32_t i = links_first_end(set, polygon);
         i < set->ends.count && set->ends.items[i] >> 32 == polygon; i++) {
        uint32_t end = (uint32_t)set->ends.items[i];
        const cadre_link *link = &set->links.items[end / 2].settings;
        if ((link->kind & search->link_kinds) && (!link->one_way || end % 2 == backwards)) {
            follow_link(search, area, end, goals);
        }
    }
}

static void expand(nav_search *search, uint32_t area, nav_place goal) {
    nav_ground *ground = &search->ground;
    const nav_node *from = &search->nodes[area];
    uint32_t count = ground_exits(ground, area);
    for (const nav_exit *way = ground->exits; way < ground->exits + count; way++) {
        nav_node *node = &search->nodes[way->area];
        bool known = node->query == ground->query;
        if ((known && node->closed) || area_is_blocked(ground, way->area)) {
            continue;
        }
        step next = cheapest_step(search, from, way, goal);
        float toll = piece_of(ground, way->area) ? ground_toll(ground, area, way->area) : 0;
        if (next.estimate + toll < (known ? node->estimate : INFINITY)) {
            *node = (nav_node){.query = ground->query,
                               .parent = area,
                               .estimate = next.estimate + toll,
                               .length = next.length,
                               .extra = next.extra + toll,
                               .position = next.position,
                               .portal = way->portal};
            ground->overflowed |= !search_push(search, node->estimate, way->area);
        }
    }
    if (search->link_kinds) {
        search_follow_links(search, area, (cadre_box){goal.position, goal.position}, false);
    }
}

/// The point of the closed areas that is nearest to the goal, and that the caller allows.
static nav_waypoint nearest_closed(nav_search *search, uint32_t closed, nav_place start,
                                   cadre_vec3 goal) {
    const navmesh *mesh = search->ground.mesh;
    nav_waypoint best = {start, 0};
    float least = cadre_distance(start.position, goal);
    for (uint32_t i = 0; i < closed; i++) {
        uint32_t area = search->areas[i];
        const nav_node *node = &search->nodes[area];
        cadre_vec3 point = nearest_in_area(&search->ground, area, goal);
        if (flat_distance_squared(point, goal) >= least * least) {
            continue;
        }
        point = navmesh_settle(mesh, area_polygon(&search->ground, area), point);
        float extra = leg_extra(search, node->position, point);
        point = extra < INFINITY ? point : node->position;
        if (cadre_distance(point, goal) < least) {
            least = cadre_distance(point, goal);
            best = (nav_waypoint){{area, point}, node->extra + (extra < INFINITY ? extra : 0)};
        }
    }
    return best;
}

nav_waypoint search_run(nav_search *search, nav_place start, nav_place goal, cadre_path *path) {
    nav_ground *ground = &search->ground;
    search->nodes[start.area] =
        (nav_node){.query = ground->query, .parent = CADRE_NO_INDEX, .position = start.position};
    search_push(search, 0, start.area);
    uint32_t limit = search->request->max_polygons ? search->request->max_polygons : UINT32_MAX;
    path->status = CADRE_PATH_PARTIAL;
    while (search->open_count) {
        uint32_t area = search_pop(search);
        nav_node *node = &search->nodes[area];
        if (node->closed) {
            continue;
        }
        if (ground->overflowed || path->spent == limit || !cadre_spend(ground->tick, 1)) {
            path->status = CADRE_PATH_OUT_OF_BUDGET;
            break;
        }
        node->closed = true;
        search->areas[path->spent++] = area;
        float extra =
            area == goal.area ? leg_extra(search, node->position, goal.position) : INFINITY;
        if (extra < INFINITY) {
            path->status = CADRE_PATH_COMPLETE;
            return (nav_waypoint){goal, node->extra + extra};
        }
        expand(search, area, goal);
    }
    path->status = ground->overflowed ? CADRE_PATH_OUT_OF_BUDGET : path->status;
    return nearest_closed(search, path->spent, start, goal.position);
}

// Chooses places on a navmesh: at random, or far apart.
#include "queries.h"

#define ATTEMPTS 32

/// Metres beyond twice its radius that the way to a random point near another may stray.
#define DETOUR 8

/// The metres of floor that a roomy point has on every side, where the region offers that.
#define ROOM 1.0f

static cadre_vec3 random_in_polygon(const nav_polygon *polygon, float area, cadre_random *random) {
    const cadre_vec3 *corners = polygon->corners;
    float left = cadre_random_between(random, 0, 2 * area);
    uint32_t i = 2;
    for (; i + 1 < polygon->corner_count; i++) {
        left -= side_of(corners[0], corners[i - 1], corners[i]);
        if (left <= 0) {
            break;
        }
    }
    cadre_vec3 on_edge =
        cadre_vec3_lerp(corners[i - 1], corners[i], cadre_random_between(random, 0, 1));
    return cadre_vec3_lerp(corners[0], on_edge, sqrtf(cadre_random_between(random, 0, 1)));
}

static nav_spot random_spot(const navmesh *mesh, uint32_t region, cadre_random *random) {
    float wanted = cadre_random_between(random, 0, mesh->regions[region - 1].area);
    uint32_t chosen = 0;
    float passed = 0;
    for (uint32_t i = 0; i < mesh->header->polygon_count && passed <= wanted; i++) {
        if (mesh->facts[i].region == region) {
            chosen = i;
            passed += mesh->facts[i].area;
        }
    }
    cadre_vec3 point = random_in_polygon(&mesh->polygons[chosen], mesh->facts[chosen].area, random);
    return (nav_spot){chosen, navmesh_settle(mesh, chosen, point)};
}

static const cadre_path_request no_request;

static nav_spot spot_of(const nav_ground *ground, nav_place place) {
    uint32_t polygon = area_polygon(ground, place.area);
    return (nav_spot){polygon, navmesh_settle(ground->mesh, polygon, place.position)};
}

static bool try_spots(nav_ground *ground, uint32_t region, cadre_random *random, nav_spot *spot) {
    nav_place place = {0};
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        *spot = random_spot(ground->mesh, region, random);
        place = ground_place(ground, *spot);
        if (!area_is_blocked(ground, place.area)) {
            return true;
        }
    }
    bool free = ground_escape(ground, &place);
    *spot = spot_of(ground, place);
    return free;
}

bool query_random_spot(nav_search *search, const cadre_tick *tick, uint32_t region,
                       cadre_random *random, nav_spot *spot) {
    cadre_random start = *random;
    bool found;
    do {
        *random = start;
        search_begin(search, tick, &no_request);
        found = try_spots(&search->ground, region, random, spot);
    } while (search_must_repeat(search));
    return found;
}

/// The areas that can be walked to from a place, which are found only as far as they are asked for.
typedef struct flood {
    nav_search *search;
    cadre_vec3 centre;
    float limit;
    uint32_t next, count; ///< In the search's `areas`.
} flood;

static void flood_add(flood *wet, uint32_t area) {
    wet->search->walked[area] = wet->search->walks;
    wet->search->areas[wet->count++] = area;
}

static bool flood_reaches(flood *wet, uint32_t area) {
    nav_search *search = wet->search;
    nav_ground *ground = &search->ground;
    if (area_is_blocked(ground, area)) {
        return false;
    }
    while (search->walked[area] != search->walks && wet->next < wet->count) {
        uint32_t count = ground_exits(ground, search->areas[wet->next++]);
        for (const nav_exit *way = ground->exits; way < ground->exits + count; way++) {
            cadre_vec3 nearest =
                nearest_on_segment(way->portal.right, way->portal.left, wet->centre);
            if (search->walked[way->area] != search->walks && !area_is_blocked(ground, way->area) &&
                flat_distance_squared(nearest, wet->centre) <= wet->limit * wet->limit) {
                flood_add(wet, way->area);
            }
        }
    }
    return search->walked[area] == search->walks;
}

static bool try_spots_near(nav_search *search, cadre_vec3 centre, float radius,
                           cadre_random *random, nav_spot *spot) {
    nav_ground *ground = &search->ground;
    const navmesh *mesh = ground->mesh;
    if (!navmesh_nearest(mesh, centre, radius, 0, spot)) {
        return false;
    }
    uint32_t region = mesh->facts[spot->polygon].region;
    nav_place start = ground_place(ground, *spot);
    if (area_is_blocked(ground, start.area)) {
        bool free = ground_escape(ground, &start);
        *spot = spot_of(ground, start);
        if (!free || cadre_distance(spot->position, centre) > radius) {
            return false;
        }
    }
    flood wet = {search, centre, 2 * radius + DETOUR, 0, 0};
    search->walks++;
    flood_add(&wet, start.area);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        cadre_vec2 heading = cadre_sin_cos(cadre_random_between(random, 0, CADRE_TAU));
        float distance = radius * sqrtf(cadre_random_between(random, 0, 1));
        cadre_vec3 point =
            cadre_add_scaled(centre, (cadre_vec3){heading.x, 0, heading.y}, distance);
        nav_spot found;
        if (navmesh_nearest(mesh, point, radius, region, &found) &&
            cadre_distance(found.position, centre) <= radius &&
            flood_reaches(&wet, ground_place(ground, found).area)) {
            // A point that had to be moved is on the mesh's edge, and is only a last resort.
            *spot = found;
            if (flat_distance_squared(found.position, point) == 0) {
                break;
            }
        }
    }
    return true;
}

bool query_random_spot_near(nav_search *search, const cadre_tick *tick, cadre_vec3 centre,
                            float radius, cadre_random *random, nav_spot *spot) {
    cadre_random start = *random;
    bool found;
    do {
        *random = start;
        search_begin(search, tick, &no_request);
        found = try_spots_near(search, centre, radius, random, spot);
    } while (search_must_repeat(search));
    return found;
}

static cadre_vec3 centre_of(const nav_polygon *polygon) {
    cadre_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        sum = cadre_add(sum, polygon->corners[i]);
    }
    return cadre_scale(sum, 1 / (float)polygon->corner_count);
}

/// From the polygon's centre to its nearest edge.
static float room_in(const nav_polygon *polygon) {
    cadre_vec3 centre = centre_of(polygon);
    float least = INFINITY;
    for (uint32_t i = 0, before = polygon->corner_count - 1; i < polygon->corner_count;
         before = i++) {
        cadre_vec3 edge = nearest_on_segment(polygon->corners[before], polygon->corners[i], centre);
        least = cadre_min(least, flat_distance_squared(edge, centre));
    }
    return sqrtf(least);
}

/// Lowers each node's `length` to its walk from a polygon, by Dijkstra's method.
static void measure_from(nav_search *search, uint32_t source) {
    const navmesh *mesh = search->ground.mesh;
    for (uint32_t i = 0; i < mesh->header->polygon_count; i++) {
        search->nodes[i].closed = false;
    }
    search->nodes[source].length = 0;
    search->open_count = 0;
    search_push(search, 0, source);
    while (search->open_count) {
        uint32_t index = search_pop(search);
        nav_node *from = &search->nodes[index];
        const nav_polygon *polygon = &mesh->polygons[index];
        for (uint32_t i = 0; i < polygon->join_count && !from->closed; i++) {
            uint32_t next = mesh->joins[polygon->first_join + i].polygon;
            float length =
                from->length + cadre_distance(from->position, search->nodes[next].position);
            if (length < search->nodes[next].length) {
                search->nodes[next].length = length;
                search_push(search, length, next);
            }
        }
        from->closed = true;
    }
}

/// CADRE_NO_INDEX once all that have this much room are taken.
static uint32_t farthest(const nav_search *search, uint32_t region, float room) {
    const navmesh *mesh = search->ground.mesh;
    uint32_t best = CADRE_NO_INDEX;
    float longest = 0;
    for (uint32_t i = 0; i < mesh->header->polygon_count; i++) {
        if (mesh->facts[i].region == region && search->nodes[i].length > longest &&
            room_in(&mesh->polygons[i]) >= room) {
            best = i;
            longest = search->nodes[i].length;
        }
    }
    return best;
}

static uint32_t take_farthest(nav_search *search, uint32_t region) {
    uint32_t polygon = farthest(search, region, ROOM);
    return polygon == CADRE_NO_INDEX ? farthest(search, region, 0) : polygon;
}

static void forget_walks(nav_search *search) {
    const navmesh *mesh = search->ground.mesh;
    for (uint32_t i = 0; i < mesh->header->polygon_count; i++) {
        search->nodes[i] =
            (nav_node){.length = INFINITY, .position = centre_of(&mesh->polygons[i])};
    }
}

uint32_t query_spread_points(nav_search *search, uint32_t region, cadre_vec3 *points,
                             uint32_t capacity) {
    const nav_level *level = search->level;
    // The first point is the farthest from an arbitrary one, which puts it at an end of the region.
    forget_walks(search);
    uint32_t arbitrary = take_farthest(search, region);
    if (arbitrary == CADRE_NO_INDEX) {
        return 0;
    }
    measure_from(search, arbitrary);
    uint32_t polygon = take_farthest(search, region);
    polygon = polygon == CADRE_NO_INDEX ? arbitrary : polygon;
    forget_walks(search);
    uint32_t count = 0;
    for (; count < capacity && polygon != CADRE_NO_INDEX; polygon = take_farthest(search, region)) {
        cadre_vec3 centre = navmesh_settle(&level->mesh, polygon, search->nodes[polygon].position);
        points[count++] = level_floor(level, centre);
        measure_from(search, polygon);
    }
    return count;
}

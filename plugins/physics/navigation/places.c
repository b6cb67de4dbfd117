// Chooses places on a navmesh: at random, or far apart.
#include "level.h"

#define NEAR_ATTEMPTS 16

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

nav_spot navmesh_random_spot(const navmesh *mesh, uint32_t region, cadre_random *random) {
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

bool navmesh_random_spot_near(const navmesh *mesh, cadre_vec3 centre, float radius,
                              cadre_random *random, nav_spot *spot) {
    if (!navmesh_nearest(mesh, centre, radius, 0, spot)) {
        return false;
    }
    uint32_t region = mesh->facts[spot->polygon].region;
    for (int attempt = 0; attempt < NEAR_ATTEMPTS; attempt++) {
        cadre_vec2 heading = cadre_sin_cos(cadre_random_between(random, 0, CADRE_TAU));
        float distance = radius * sqrtf(cadre_random_between(random, 0, 1));
        cadre_vec3 point =
            cadre_add_scaled(centre, (cadre_vec3){heading.x, 0, heading.y}, distance);
        nav_spot found;
        if (navmesh_nearest(mesh, point, radius, region, &found) &&
            cadre_distance(found.position, centre) <= radius) {
            // A point that had to be moved is on the mesh's edge, and is only a last resort.
            *spot = found;
            if (flat_distance_squared(found.position, point) == 0) {
                break;
            }
        }
    }
    return true;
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
        for (uint32_t i = 0; i < polygon->link_count && !from->closed; i++) {
            uint32_t next = mesh->links[polygon->first_link + i].polygon;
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

uint32_t level_spread_points(nav_level *level, uint32_t region, cadre_vec3 *points,
                             uint32_t capacity) {
    nav_search *search = level->search;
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

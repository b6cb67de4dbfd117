// Cuts obstacles out of polygons, and finds the ways between the pieces.
#include "carve.h"

#include <cadre/agents.h>
#include <cadre/shared.h>

/// A corner this near to a cut lies on it, which avoids slivers.
#define ON_THE_LINE 1e-3f
#define FIRST_CUT 8

void ground_begin(nav_ground *ground, const cadre_tick *tick, cadre_entity ignore) {
    ground->query++;
    ground->tick = tick;
    ground->ignore = ignore;
    ground->ignore_agents = false;
    ground->overflowed = ground->hopeless = false;
    ground->piece_count = ground->obstacles.count = ground->escapes = 0;
    ground->cuts = FIRST_CUT;
}

static bool find_shapes(nav_ground *ground, cadre_box box) {
    cadre_query query = {.ignore = ground->ignore, .box = &box};
    for (;;) {
        uint32_t room = ground->shapes.capacity;
        ground->shapes.count = cadre_search(ground->tick, query, ground->shapes.items, room);
        if (ground->shapes.count < room) {
            return CADRE_RESERVE(ground->host, ground->obstacles,
                                 (uint64_t)ground->obstacles.count + ground->shapes.count);
        }
        if (!CADRE_RESERVE(ground->host, ground->shapes, 2 * (uint64_t)room)) {
            return false;
        }
    }
}

static bool is_obstacle(const nav_ground *ground, const cadre_body *body) {
    if (!body->shape.blocks_paths && !(body->shape.path_cost > 0)) {
        return false;
    }
    return !ground->ignore_agents || !cadre_shared_field(ground->tick, body->entity, CADRE_AGENT);
}

static nav_range obstacles_in(nav_ground *ground, uint32_t tile) {
    nav_range *range = &ground->tiles[tile];
    if (range->query == ground->query) {
        return *range;
    }
    *range = (nav_range){ground->query, ground->obstacles.count, 0};
    const nav_agent *agent = &ground->mesh->header->agent;
    cadre_box box = ground->mesh->tile_boxes[tile];
    box.min = cadre_sub(box.min, (cadre_vec3){agent->radius, agent->step_height, agent->radius});
    box.max = cadre_add(box.max, (cadre_vec3){agent->radius, agent->height, agent->radius});
    if (!find_shapes(ground, box)) {
        ground->overflowed = ground->hopeless = true;
        return *range;
    }
    for (uint32_t i = 0; i < ground->shapes.count; i++) {
        cadre_body body;
        if (cadre_body_of(ground->tick, ground->shapes.items[i], &body) &&
            is_obstacle(ground, &body)) {
            ground->obstacles.items[ground->obstacles.count++] = obstacle_of(&body, agent->radius);
            range->count++;
        }
    }
    return *range;
}

/// Not on another storey, nor overhead.
static bool stands_on(const navmesh *mesh, uint32_t polygon, const nav_obstacle *obstacle) {
    const nav_agent *agent = &mesh->header->agent;
    cadre_box floors = obstacle->box;
    floors.min.y -= agent->height;
    floors.max.y += agent->step_height;
    if (!cadre_box_overlaps(floors, mesh->facts[polygon].box)) {
        return false;
    }
    // A polygon may slope, so its height is taken at the obstacle's centre and corners.
    cadre_vec3 centre = navmesh_settle(mesh, polygon, cadre_box_centre(floors));
    cadre_box heights = {centre, centre};
    for (int i = 0; i < 4; i++) {
        cadre_vec3 corner = {i & 1 ? floors.max.x : floors.min.x, 0,
                             i & 2 ? floors.max.z : floors.min.z};
        heights = cadre_box_including(heights, navmesh_settle(mesh, polygon, corner));
    }
    return heights.min.y <= floors.max.y && heights.max.y >= floors.min.y;
}

static void add_corner(nav_ground *ground, nav_piece *piece, cadre_vec3 corner, uint32_t edge) {
    if (piece->corner_count == MAX_PIECE_CORNERS) {
        ground->overflowed = ground->hopeless = true;
        return;
    }
    piece->corners[piece->corner_count] = corner;
    piece->edges[piece->corner_count++] = edge;
}

/// The part of a piece where `depths`, times `sign`, are not negative.
static nav_piece half_of(nav_ground *ground, const nav_piece *whole, const float *depths,
                         float sign, uint32_t cut) {
    nav_piece half = *whole;
    half.corner_count = 0;
    for (uint32_t i = 0; i < whole->corner_count; i++) {
        uint32_t next = (i + 1) % whole->corner_count;
        float here = depths[i] * sign;
        float there = depths[next] * sign;
        if (here >= 0) {
            add_corner(ground, &half, whole->corners[i],
                       here == 0 && there < 0 ? cut : whole->edges[i]);
        }
        if (here * there < 0) {
            cadre_vec3 crossing =
                point_along(whole->corners[i], whole->corners[next], here / (here - there));
            add_corner(ground, &half, crossing, here > 0 ? cut : whole->edges[i]);
        }
    }
    return half;
}

/// Splits off what lies outside one side, as a new piece; false if nothing lies inside.
static bool trim(nav_ground *ground, nav_piece *piece, cadre_plane side) {
    float depths[MAX_PIECE_CORNERS];
    bool inside = false;
    bool outside = false;
    for (uint32_t i = 0; i < piece->corner_count; i++) {
        float depth = cadre_dot(side.normal, piece->corners[i]) + side.offset;
        depths[i] = fabsf(depth) > ON_THE_LINE ? depth : 0;
        inside |= depths[i] > 0;
        outside |= depths[i] < 0;
    }
    if (inside && outside && ground->piece_count == ground->max_pieces) {
        ground->overflowed = true;
    } else if (inside && outside) {
        ground->pieces[ground->piece_count++] = half_of(ground, piece, depths, -1, ground->cuts);
        *piece = half_of(ground, piece, depths, 1, ground->cuts + 1);
        ground->cuts += 2;
    }
    return inside;
}

static void cut_piece(nav_ground *ground, nav_piece *piece, uint32_t obstacle_index) {
    const nav_obstacle *obstacle = &ground->obstacles.items[obstacle_index];
    uint32_t before = ground->piece_count;
    nav_piece covered = *piece;
    for (int i = 0; i < OBSTACLE_SIDES; i++) {
        if (!trim(ground, &covered, obstacle->sides[i])) {
            ground->piece_count = before;
            return;
        }
    }
    covered.blocked = obstacle->blocks;
    if (covered.burden_count < MAX_PIECE_BURDENS) {
        covered.burdens[covered.burden_count++] = obstacle_index;
    }
    *piece = covered;
}

/// Each side of an obstacle may add a corner, so a piece with too many is first cut in two.
static void make_room_for_corners(nav_ground *ground, nav_piece *piece) {
    if (piece->corner_count + OBSTACLE_SIDES <= MAX_PIECE_CORNERS) {
        return;
    }
    cadre_vec3 from = piece->corners[0];
    cadre_vec3 to = piece->corners[piece->corner_count / 2];
    cadre_vec3 across = cadre_normalize((cadre_vec3){to.z - from.z, 0, from.x - to.x});
    trim(ground, piece, (cadre_plane){across, -cadre_dot(across, from)});
}

static void carve(nav_ground *ground, uint32_t polygon, nav_range obstacles, nav_range *pieces) {
    const nav_polygon *whole = &ground->mesh->polygons[polygon];
    for (uint32_t i = obstacles.first; i < obstacles.first + obstacles.count; i++) {
        if (!stands_on(ground->mesh, polygon, &ground->obstacles.items[i])) {
            continue;
        }
        if (ground->piece_count == ground->max_pieces) {
            ground->overflowed = true;
            break;
        }
        if (ground->piece_count == pieces->first) {
            nav_piece *piece = &ground->pieces[ground->piece_count++];
            *piece = (nav_piece){.polygon = polygon};
            for (uint32_t corner = 0; corner < whole->corner_count; corner++) {
                add_corner(ground, piece, whole->corners[corner], corner);
            }
        }
        for (uint32_t j = pieces->first; j < ground->piece_count; j++) {
            make_room_for_corners(ground, &ground->pieces[j]);
        }
        for (uint32_t j = pieces->first, end = ground->piece_count; j < end; j++) {
            if (!ground->pieces[j].blocked) {
                cut_piece(ground, &ground->pieces[j], i);
            }
        }
    }
    pieces->count = ground->piece_count - pieces->first;
}

/// None if the polygon is whole.
static inline nav_range pieces_in(nav_ground *ground, uint32_t polygon) {
    nav_range *pieces = &ground->polygons[polygon];
    if (pieces->query != ground->query) {
        *pieces = (nav_range){ground->query, ground->piece_count, 0};
        nav_range obstacles = obstacles_in(ground, ground->mesh->facts[polygon].tile);
        if (obstacles.count) {
            carve(ground, polygon, obstacles, pieces);
        }
    }
    return *pieces;
}

nav_place ground_place(nav_ground *ground, nav_spot spot) {
    nav_place place = {spot.polygon, spot.position};
    nav_range pieces = pieces_in(ground, spot.polygon);
    float least = INFINITY;
    for (uint32_t i = 0; i < pieces.count; i++) {
        uint32_t area = ground->mesh->header->polygon_count + pieces.first + i;
        float distance =
            flat_distance_squared(nearest_in_area(ground, area, spot.position), spot.position);
        place.area = distance < least ? area : place.area;
        least = cadre_min(distance, least);
    }
    return place;
}

static inline void add_exit(nav_ground *ground, uint32_t *count, uint32_t area, nav_portal portal) {
    if (*count == ground->max_exits) {
        ground->overflowed = true;
    } else {
        ground->exits[(*count)++] = (nav_exit){area, portal};
    }
}

/// An exit to each of these pieces that meets the portal with the given edge.
static void add_pieces(nav_ground *ground, uint32_t *count, nav_range pieces, uint32_t edge,
                       nav_portal portal) {
    for (uint32_t i = pieces.first; i < pieces.first + pieces.count; i++) {
        const nav_piece *piece = &ground->pieces[i];
        for (uint32_t j = 0, before = piece->corner_count - 1; j < piece->corner_count;
             before = j++) {
            nav_portal shared = portal;
            if (piece->edges[before] == edge &&
                narrow_portal(&shared, piece->corners[before], piece->corners[j])) {
                add_exit(ground, count, ground->mesh->header->polygon_count + i, shared);
            }
        }
    }
}

static inline void add_join(nav_ground *ground, uint32_t *count, const nav_join *join,
                            nav_portal portal) {
    nav_range pieces = pieces_in(ground, join->polygon);
    if (pieces.count) {
        add_pieces(ground, count, pieces, join->far_edge, portal);
    } else {
        add_exit(ground, count, join->polygon, portal);
    }
}

uint32_t ground_exits(nav_ground *ground, uint32_t area) {
    const nav_piece *piece = piece_of(ground, area);
    const nav_polygon *polygon = &ground->mesh->polygons[area_polygon(ground, area)];
    const nav_join *joins = &ground->mesh->joins[polygon->first_join];
    uint32_t count = 0;
    for (uint32_t i = 0; !piece && i < polygon->join_count; i++) {
        add_join(ground, &count, &joins[i], joins[i].portal);
    }
    for (uint32_t i = 0; piece && i < piece->corner_count; i++) {
        nav_portal edge = {piece->corners[i], piece->corners[(i + 1) % piece->corner_count]};
        if (piece->edges[i] >= FIRST_CUT) {
            add_pieces(ground, &count, ground->polygons[piece->polygon], piece->edges[i] ^ 1, edge);
        }
        for (uint32_t j = 0; j < polygon->join_count; j++) {
            nav_portal shared = joins[j].portal;
            if (joins[j].edge == piece->edges[i] && narrow_portal(&shared, edge.right, edge.left)) {
                add_join(ground, &count, &joins[j], shared);
            }
        }
    }
    // Where obstacles were left out, no way can be trusted.
    return ground->overflowed ? 0 : count;
}

bool ground_escape(nav_ground *ground, nav_place *place) {
    if (!area_is_blocked(ground, place->area)) {
        return true;
    }
    ground->escapes++;
    cadre_vec3 from = place->position;
    float least = INFINITY;
    uint32_t *queue = ground->escape_queue;
    queue[0] = place->area;
    for (uint32_t next = 0, queued = 1; next < queued; next++) {
        uint32_t count = ground_exits(ground, queue[next]);
        for (const nav_exit *way = ground->exits; way < ground->exits + count; way++) {
            cadre_vec3 nearest = nearest_on_segment(way->portal.right, way->portal.left, from);
            float distance = flat_distance_squared(nearest, from);
            if (distance >= least) {
                continue;
            }
            if (!area_is_blocked(ground, way->area)) {
                least = distance;
                *place = (nav_place){way->area, nearest};
                continue;
            }
            nav_piece *piece = &ground->pieces[way->area - ground->mesh->header->polygon_count];
            if (piece->escape != ground->escapes && queued < ground->max_pieces) {
                piece->escape = ground->escapes;
                queue[queued++] = way->area;
            }
        }
    }
    return least < INFINITY;
}

float ground_toll(const nav_ground *ground, uint32_t from, uint32_t to) {
    const nav_piece *left = piece_of(ground, from);
    const nav_piece *entered = piece_of(ground, to);
    float toll = 0;
    for (uint32_t i = 0; entered && i < entered->burden_count; i++) {
        const nav_obstacle *burden = &ground->obstacles.items[entered->burdens[i]];
        bool paid = false;
        for (uint32_t j = 0; left && j < left->burden_count; j++) {
            paid |= ground->obstacles.items[left->burdens[j]].entity == burden->entity;
        }
        toll += paid ? 0 : burden->cost;
    }
    return toll;
}

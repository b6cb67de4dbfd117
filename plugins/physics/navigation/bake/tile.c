// Runs the stages of a tile's bake, and merges its triangles into convex polygons.
#include "tile.h"

#include "steps.h"

#include <stdlib.h>

#define CORNERS CADRE_MAX_POLYGON_CORNERS

/// A polygon while it grows. Each triangle starts as one.
typedef struct face {
    uint32_t corner_count; ///< 0 once it has been merged into another.
    uint32_t edges[CORNERS];
    uint32_t triangles[CORNERS - 2]; ///< The first edge of each.
    uint32_t number;                 ///< Among the tile's polygons.
} face;

typedef struct merger {
    const surface *floor;
    face *faces;
    uint32_t face_count;
    uint32_t *face_of; ///< By triangle.
    uint64_t *joints;  ///< Each inner edge, under its length.
    uint32_t joint_count;
} merger;

static void start_faces(merger *m) {
    const surface *floor = m->floor;
    for (uint32_t edge = 0; edge < floor->edges.count; edge++) {
        uint32_t twin = floor->edges.items[edge].twin;
        if (floor->edges.items[edge].from == NO_VERTEX) {
            continue;
        }
        if (edge % 3 == 0) {
            m->face_of[edge / 3] = m->face_count;
            m->faces[m->face_count++] = (face){3, {edge, edge + 1, edge + 2}, {edge}, 0};
        }
        if (twin != NO_EDGE && edge < twin) {
            int32_t length =
                units_squared(edge_start(floor, edge)->at, edge_start(floor, twin)->at);
            m->joints[m->joint_count++] = (uint64_t)length << 32 | edge;
        }
    }
}

static int longest_first(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a < b) - (a > b);
}

/// Appends the edges of a face that follow one, all the way round to it.
static void add_edges_after(face *to, const face *from, uint32_t edge) {
    uint32_t start = 0;
    while (from->edges[start] != edge) {
        start++;
    }
    for (uint32_t i = 1; i < from->corner_count; i++) {
        to->edges[to->corner_count++] = from->edges[(start + i) % from->corner_count];
    }
}

static bool is_convex(const surface *floor, const face *polygon) {
    uint32_t count = polygon->corner_count;
    for (uint32_t i = 0; i < count; i++) {
        if (turn_of(edge_start(floor, polygon->edges[i])->at,
                    edge_start(floor, polygon->edges[(i + 1) % count])->at,
                    edge_start(floor, polygon->edges[(i + 2) % count])->at) <= 0) {
            return false;
        }
    }
    return true;
}

static void try_merging(merger *m, uint32_t edge) {
    uint32_t twin = m->floor->edges.items[edge].twin;
    face *kept = &m->faces[m->face_of[edge / 3]];
    face *other = &m->faces[m->face_of[twin / 3]];
    if (kept->corner_count + other->corner_count - 2 > CORNERS) {
        return;
    }
    face both = *kept;
    both.corner_count = 0;
    add_edges_after(&both, kept, edge);
    add_edges_after(&both, other, twin);
    if (!is_convex(m->floor, &both)) {
        return;
    }
    for (uint32_t i = 0; i + 2 < other->corner_count; i++) {
        both.triangles[kept->corner_count - 2 + i] = other->triangles[i];
        m->face_of[other->triangles[i] / 3] = m->face_of[edge / 3];
    }
    *kept = both;
    other->corner_count = 0;
}

/// False for a wall.
static bool join_across(const merger *m, uint32_t edge, nav_join *join) {
    uint32_t twin = m->floor->edges.items[edge].twin;
    if (twin == NO_EDGE) {
        uint32_t borders = borders_at(edge_start(m->floor, edge)->at) &
                           borders_at(edge_start(m->floor, edge_after(edge))->at);
        join->polygon = borders ? TILE_BORDER | (uint32_t)__builtin_ctz(borders) : 0;
        return borders != 0;
    }
    const face *far = &m->faces[m->face_of[twin / 3]];
    join->polygon = far->number;
    while (far->edges[join->far_edge] != twin) {
        join->far_edge++;
    }
    return true;
}

static cadre_vec3 start_of(const merger *m, const lattice *grid, uint32_t edge) {
    const surface_vertex *vertex = edge_start(m->floor, edge);
    return (cadre_vec3){(float)lattice_x(grid, (double)vertex->at.x / SQUARE_UNITS), vertex->y,
                        (float)lattice_z(grid, (double)vertex->at.z / SQUARE_UNITS)};
}

static void add_polygon(const merger *m, const lattice *grid, const face *made, nav_tile *tile) {
    nav_polygon *polygon = &tile->polygons[tile->polygon_count++];
    *polygon = (nav_polygon){.first_join = tile->join_count,
                             .first_triangle = tile->triangle_count,
                             .triangle_count = made->corner_count - 2,
                             .corner_count = made->corner_count};
    for (uint32_t i = 0; i < made->corner_count; i++) {
        uint32_t edge = made->edges[i];
        polygon->corners[i] = start_of(m, grid, edge);
        nav_join join = {.edge = (uint16_t)i,
                         .portal = {polygon->corners[i], start_of(m, grid, edge_after(edge))}};
        if (join_across(m, edge, &join)) {
            tile->joins[tile->join_count++] = join;
            polygon->join_count++;
        }
    }
    for (uint32_t i = 0; i < polygon->triangle_count; i++) {
        uint32_t edge = made->triangles[i];
        tile->triangles[tile->triangle_count++] = (cadre_triangle){
            start_of(m, grid, edge), start_of(m, grid, edge + 1), start_of(m, grid, edge + 2)};
    }
}

static bool merge_and_copy(merger *m, const lattice *grid, nav_tile *tile) {
    start_faces(m);
    qsort(m->joints, m->joint_count, sizeof *m->joints, longest_first);
    for (uint32_t i = 0; i < m->joint_count; i++) {
        try_merging(m, (uint32_t)m->joints[i]);
    }
    uint32_t count = 0;
    for (face *made = m->faces; made < m->faces + m->face_count; made++) {
        made->number = count;
        count += made->corner_count > 0;
    }
    if (!tile_allocate(grid->host, tile, count, m->face_count + 2 * count, m->face_count)) {
        return false;
    }
    for (const face *made = m->faces; made < m->faces + m->face_count; made++) {
        if (made->corner_count) {
            add_polygon(m, grid, made, tile);
        }
    }
    return true;
}

static bool make_polygons(const tile_baker *baker, nav_tile *tile) {
    const cadre_host *host = baker->grid.host;
    const surface *floor = &baker->floor;
    uint64_t triangles = 0;
    for (uint32_t edge = 0; edge < floor->edges.count; edge += 3) {
        triangles += floor->edges.items[edge].from != NO_VERTEX;
    }
    merger m = {.floor = floor,
                .faces = cadre_allocate(host, triangles, sizeof *m.faces),
                .face_of = floor->scratch.items,
                .joints = cadre_allocate(host, 2 * triangles, sizeof *m.joints)};
    bool made = m.faces && m.joints && merge_and_copy(&m, &baker->grid, tile);
    cadre_free(host, m.faces);
    cadre_free(host, m.joints);
    return made;
}

bool tile_bake(const cadre_host *host, tile_baker *baker, const nav_agent *agent, tile_place place,
               const triangle_list *list, nav_tile *tile) {
    *tile = (nav_tile){0};
    baker->grid.host = host;
    if (!lattice_fill(&baker->grid, agent, place, list) || !steps_find(&baker->grid, list) ||
        !surface_trace(&baker->floor, &baker->grid)) {
        return false;
    }
    surface_simplify(&baker->floor, &baker->grid);
    return make_polygons(baker, tile);
}

void tile_baker_free(const cadre_host *host, tile_baker *baker) {
    lattice_free(&baker->grid);
    surface_free(&baker->floor, host);
}

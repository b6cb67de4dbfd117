// Traces a lattice by marching squares. It follows steps instead of looking at columns, so storeys
// need no sorting out.
#include "surface.h"

#include "steps.h"

/// Each node may have a vertex of its own, and one where the floor ends in each direction.
#define NODE_VERTICES 5
#define OWN_VERTEX 4

/// One square's piece of floor is convex, with at most this many corners.
#define MAX_PATCH_CORNERS 6

/// The most that a straight line of heights bends at a node, in metres.
#define STRAIGHT 3e-5

/// The most vertices, and triangles, that one node's patches and strip can have.
#define MOST_OF_ONE_NODE (4 * MAX_PATCH_CORNERS + 2 * TILE_SQUARES + 2)

typedef struct tracer {
    surface *floor;
    lattice *grid;
    uint32_t corners[MAX_PATCH_CORNERS];
    uint32_t corner_count;
} tracer;

static uint32_t vertex_of(const tracer *t, uint32_t index, uint32_t which) {
    surface *floor = t->floor;
    uint32_t *vertex = &floor->scratch.items[(size_t)index * NODE_VERTICES + which];
    if (*vertex == NO_VERTEX) {
        const node *own = &t->grid->nodes.items[index];
        surface_point at = {own->x * SQUARE_UNITS, own->z * SQUARE_UNITS};
        float y = lattice_feet(t->grid, &t->grid->spans.items[index]);
        if (which != OWN_VERTEX) {
            step_end end = steps_end(t->grid, index, which);
            at.x += end.units * direction_x[which];
            at.z += end.units * direction_z[which];
            y = end.feet;
        }
        *vertex = floor->vertices.count++;
        floor->vertices.items[*vertex] = (surface_vertex){at, y, NO_EDGE, at, NO_VERTEX, 0};
    }
    return *vertex;
}

static void add_corner(tracer *t, uint32_t index, uint32_t which) {
    t->corners[t->corner_count++] = vertex_of(t, index, which);
}

/// The nodes that follow one round the square, between the two places where the floor ends.
static void add_chain(tracer *t, uint32_t index, uint32_t corner) {
    const node *nodes = t->grid->nodes.items;
    add_corner(t, index, turned(corner, 1));
    add_corner(t, index, OWN_VERTEX);
    for (; nodes[index].steps[corner] != NO_SPAN; corner = turned(corner, 1)) {
        index = nodes[index].steps[corner];
        add_corner(t, index, OWN_VERTEX);
    }
    add_corner(t, index, corner);
}

static bool goes_right_round(const node *nodes, uint32_t index) {
    for (uint32_t corner = 0; corner < 4 && index != NO_SPAN; corner++) {
        index = nodes[index].steps[corner];
    }
    return index != NO_SPAN;
}

/// Lists the corners of the patch that begins at a node, if one does and is no full square. The
/// node is the corner of the square that is left in the direction with the same number.
static void outline_patch(tracer *t, uint32_t index, uint32_t corner) {
    const node *nodes = t->grid->nodes.items;
    uint32_t diagonal = nodes[index].diagonals[corner];
    t->corner_count = 0;
    if (diagonal != NO_SPAN) {
        if (corner < 2) {
            add_chain(t, index, corner);
            add_chain(t, diagonal, corner + 2);
        }
    } else if (nodes[index].steps[turned(corner, 1)] == NO_SPAN) {
        add_chain(t, index, corner);
    }
}

static void add_triangle(surface *floor, uint32_t a, uint32_t b, uint32_t c) {
    floor->edges.items[floor->edges.count++] = (surface_edge){a, NO_EDGE};
    floor->edges.items[floor->edges.count++] = (surface_edge){b, NO_EDGE};
    floor->edges.items[floor->edges.count++] = (surface_edge){c, NO_EDGE};
}

static bool starts_full_square(const node *nodes, uint32_t index) {
    return index != NO_SPAN && nodes[index].full;
}

/// A node among four full squares, on a straight line between its neighbours in x, needs no vertex.
static bool is_spare(const lattice *grid, uint32_t index) {
    const node *nodes = grid->nodes.items;
    const span *spans = grid->spans.items;
    const uint32_t *steps = nodes[index].steps;
    if (!starts_full_square(nodes, index) || !starts_full_square(nodes, steps[2]) ||
        !starts_full_square(nodes, steps[3]) ||
        !starts_full_square(nodes, nodes[steps[2]].steps[3])) {
        return false;
    }
    return fabs(spans[steps[1]].high + spans[steps[3]].high - 2 * spans[index].high) < STRAIGHT;
}

/// Covers a row of full squares with as few triangles as its heights allow.
static void trace_strip(tracer *t, uint32_t first) {
    const node *nodes = t->grid->nodes.items;
    uint32_t sides[2] = {first, nodes[first].steps[0]};
    uint32_t last[2] = {vertex_of(t, sides[0], OWN_VERTEX), vertex_of(t, sides[1], OWN_VERTEX)};
    while (starts_full_square(nodes, sides[0])) {
        for (int side = 1; side >= 0; side--) {
            sides[side] = nodes[sides[side]].steps[1];
            if (!is_spare(t->grid, sides[side])) {
                uint32_t next = vertex_of(t, sides[side], OWN_VERTEX);
                add_triangle(t->floor, last[0], last[1], next);
                last[side] = next;
            }
        }
    }
}

static bool square_is_in_tile(const node *at, uint32_t corner) {
    int32_t x = at->x - (corner >= 2);
    int32_t z = at->z - (corner == 1 || corner == 2);
    return x >= 0 && z >= 0 && x < TILE_SQUARES && z < TILE_SQUARES;
}

static bool trace_node(tracer *t, uint32_t index) {
    surface *floor = t->floor;
    const cadre_host *host = t->grid->host;
    if (!CADRE_RESERVE(host, floor->vertices, floor->vertices.count + MOST_OF_ONE_NODE) ||
        !CADRE_RESERVE(host, floor->edges, floor->edges.count + 3 * MOST_OF_ONE_NODE)) {
        return false;
    }
    const node *nodes = t->grid->nodes.items;
    if (starts_full_square(nodes, index) && !starts_full_square(nodes, nodes[index].steps[3])) {
        trace_strip(t, index);
    }
    for (uint32_t corner = 0; corner < 4; corner++) {
        if (!square_is_in_tile(&t->grid->nodes.items[index], corner)) {
            continue;
        }
        outline_patch(t, index, corner);
        for (uint32_t i = 2; i < t->corner_count; i++) {
            add_triangle(floor, t->corners[0], t->corners[i - 1], t->corners[i]);
        }
    }
    return true;
}

/// The scratch array chains the edges that start at each vertex.
static void find_twins(surface *floor) {
    surface_edge *edges = floor->edges.items;
    uint32_t *earlier = floor->scratch.items;
    for (uint32_t edge = 0; edge < floor->edges.count; edge++) {
        uint32_t back = edge_start(floor, edge_after(edge))->edge;
        while (back != NO_EDGE && edges[edge_after(back)].from != edges[edge].from) {
            back = earlier[back];
        }
        pair_edges(floor, edge, back);
        earlier[edge] = edge_start(floor, edge)->edge;
        edge_start(floor, edge)->edge = edge;
    }
    for (uint32_t edge = 0; edge < floor->edges.count; edge++) {
        if (edges[edge].twin == NO_EDGE) {
            edge_start(floor, edge)->traced_next = edges[edge_after(edge)].from;
        }
    }
}

bool surface_trace(surface *floor, lattice *grid) {
    floor->vertices.count = floor->edges.count = 0;
    uint64_t slots = (uint64_t)grid->nodes.count * NODE_VERTICES + 1;
    if (!CADRE_RESERVE(grid->host, floor->scratch, slots)) {
        return false;
    }
    memset(floor->scratch.items, 0xff, slots * sizeof *floor->scratch.items);
    node *nodes = grid->nodes.items;
    for (uint32_t i = 0; i < grid->nodes.count; i++) {
        nodes[i].full = square_is_in_tile(&nodes[i], 0) && goes_right_round(nodes, i);
    }
    tracer t = {.floor = floor, .grid = grid};
    for (uint32_t i = 0; i < grid->nodes.count; i++) {
        if (grid->nodes.items[i].stands && !trace_node(&t, i)) {
            return false;
        }
    }
    if (!CADRE_RESERVE(grid->host, floor->scratch, floor->edges.count)) {
        return false;
    }
    find_twins(floor);
    return true;
}

void surface_free(surface *floor, const cadre_host *host) {
    cadre_free(host, floor->vertices.items);
    cadre_free(host, floor->edges.items);
    cadre_free(host, floor->scratch.items);
}

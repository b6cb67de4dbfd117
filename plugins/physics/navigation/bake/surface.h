// A tile's floor as triangles that know their neighbours. It begins with small ones on
// the lattice, and is then simplified. Every test on it is in whole numbers, and no change may turn
// a triangle over, so no way is ever opened or closed by that.
#pragma once

#include "lattice.h"

#define NO_EDGE UINT32_MAX
#define NO_VERTEX UINT32_MAX

/// In units from the tile's corner.
typedef struct surface_point {
    int32_t x, z;
} surface_point;

typedef struct surface_vertex {
    surface_point at;
    float y;
    uint32_t edge; ///< Any that starts here; NO_EDGE once it has been removed.
    /// The outline as it was traced, against which a simpler one is measured.
    surface_point traced;
    uint32_t traced_next; ///< NO_VERTEX for a vertex that is not on the outline.
    uint32_t changed_in;  ///< The last sweep to change the triangles around it.
} surface_vertex;

/// Three in a row make a triangle, anticlockwise from above.
typedef struct surface_edge {
    uint32_t from; ///< NO_VERTEX once its triangle has been removed.
    uint32_t twin; ///< NO_EDGE on the outline.
} surface_edge;

/// Zeroed at first. Its memory serves one tile after another.
typedef struct surface {
    CADRE_ARRAY(surface_vertex) vertices;
    CADRE_ARRAY(surface_edge) edges;
    CADRE_ARRAY(uint32_t) scratch;
} surface;

/// Covers the nodes that stand. False if there is no memory.
bool surface_trace(surface *floor, lattice *grid);

void surface_simplify(surface *floor, const lattice *grid);

void surface_free(surface *floor, const cadre_host *host);

static inline uint32_t edge_after(uint32_t edge) {
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t edge_before(uint32_t edge) {
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

static inline surface_vertex *edge_start(const surface *floor, uint32_t edge) {
    return &floor->vertices.items[floor->edges.items[edge].from];
}

static inline void pair_edges(surface *floor, uint32_t edge, uint32_t twin) {
    floor->edges.items[edge].twin = twin;
    if (twin != NO_EDGE) {
        floor->edges.items[twin].twin = edge;
    }
}

/// Twice the area of the triangle; positive if c is left of the line from a to b.
static inline int32_t turn_of(surface_point a, surface_point b, surface_point c) {
    return (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
}

static inline int32_t units_squared(surface_point a, surface_point b) {
    return (b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z);
}

/// The sides of the tile that a point is on, as a bit for the direction of each.
static inline uint32_t borders_at(surface_point at) {
    return (uint32_t)((at.z == TILE_UNITS) | (at.x == TILE_UNITS) << 1 | (at.z == 0) << 2 |
                      (at.x == 0) << 3);
}

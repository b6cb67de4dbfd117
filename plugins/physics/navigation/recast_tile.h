// The plugin's only use of Recast: triangles in, one tile's polygons out.
#pragma once

#include <cadre/collision.h>
#include <cadre/navigation.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Small tiles keep polygons small, which makes searches truer and obstacles cheap to cut out.
#define TILE_CELLS 64

/// In a polygon's neighbours: no polygon, and the flag of an edge on the tile's border. The
/// border's side, in the low bits, counts from -X through +Z and +X to -Z.
#define RECAST_NONE 0xffff
#define RECAST_BORDER 0x8000

/// Who walks, and how finely the level is examined.
typedef struct nav_agent {
    float radius, height, step_height, max_slope, cell_size;
} nav_agent;

typedef struct recast_tile {
    uint32_t vertex_count, polygon_count;
    const uint16_t *vertices; ///< x, y and z, in cells from the tile's corner at height `bottom`.
    const uint16_t *polygons; ///< Six vertices and then six neighbours each.
    float bottom, cell_height;

    // Triangles that follow the floor's height within each polygon.
    uint32_t detail_vertex_count, detail_triangle_count;
    const uint32_t
        *details; ///< For each polygon: first vertex, vertices, first triangle, triangles.
    const float *detail_vertices;
    const uint8_t *detail_triangles; ///< Three of the polygon's detail vertices, and flags.

    void *mesh, *detail_mesh; ///< Recast's own.
} recast_tile;

/// How far outside a tile triangles affect it, in cells.
static inline int recast_border_cells(const nav_agent *agent) {
    return (int)ceilf(agent->radius / agent->cell_size - 0.001f) + 3;
}

/// Bakes the tile whose lowest corner is at (x, z), from those of `triangles` that are listed.
/// False if there is no memory. Free the tile either way. [any thread]
bool recast_tile_bake(const nav_agent *agent, float x, float z, const cadre_triangle *triangles,
                      const uint32_t *listed, uint32_t listed_count, recast_tile *tile);

void recast_tile_free(recast_tile *tile);

#ifdef __cplusplus
}
#endif

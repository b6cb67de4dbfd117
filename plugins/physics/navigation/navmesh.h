// A navmesh: convex polygons in a grid of tiles, with the joins between them.
//
// Its *image* is one block, the same in memory as in a file: a header, and then the tiles' starts,
// the polygons, the joins and the height triangles. The rest is derived when an image is opened.
#pragma once

#include "agent.h"
#include "plane.h"

#include <cadre/collision.h>
#include <cadre/host.h>
#include <cadre/model.h>
#include <cadre/navigation.h>

#define NAVMESH_MAGIC "CADRENAV"
#define NAVMESH_VERSION 1
#define NAVMESH_MAX_TILES (512 * 512)
#define NAVMESH_MAX_COORDINATE 1e6f

typedef struct nav_header {
    char magic[8];
    uint64_t checksum; ///< XXH3 of all that follows it.
    uint32_t version;
    nav_agent agent;
    uint64_t geometry; ///< XXH3 of the triangles that were baked.
    float x, z;        ///< The grid's lowest corner.
    uint32_t columns, rows;
    uint32_t polygon_count, join_count, triangle_count;
    uint32_t reserved;
} nav_header;

typedef struct nav_polygon {
    uint32_t first_join, join_count;
    uint32_t first_triangle, triangle_count;
    uint32_t corner_count;
    cadre_vec3 corners[CADRE_MAX_POLYGON_CORNERS]; ///< Edge i runs from corner i to the next.
} nav_polygon;

/// A way out of a polygon. On a tile's border one edge may have several.
typedef struct nav_join {
    uint32_t polygon;
    uint16_t edge, far_edge;
    nav_portal portal;
} nav_join;

typedef struct nav_facts {
    cadre_box box;
    uint32_t tile, region;
    float area;
} nav_facts;

typedef struct navmesh {
    nav_header *header;    ///< Owns the image.
    uint32_t *tile_starts; ///< Each tile's first polygon, row by row, and then the polygon count.
    nav_polygon *polygons;
    nav_join *joins;
    cadre_triangle *triangles;

    nav_facts *facts; ///< One for each polygon.
    cadre_box *tile_boxes;
    cadre_region *regions; ///< From region 1.
    uint32_t region_count;
} navmesh;

/// A point on a polygon, at the height of its triangles.
typedef struct nav_spot {
    uint32_t polygon;
    cadre_vec3 position;
} nav_spot;

static inline uint32_t tile_count(const nav_header *header) {
    return header->columns * header->rows;
}

uint64_t navmesh_image_size(const nav_header *header);

/// Points a zeroed mesh at the arrays of an image, which it then owns.
void navmesh_adopt(navmesh *mesh, nav_header *image);

/// Checks every index and number in the image, and derives the rest. The message names no file.
bool navmesh_open(const cadre_host *host, navmesh *mesh, cadre_error *error);

/// Leaves it zeroed.
void navmesh_free(const cadre_host *host, navmesh *mesh);

// tiles.c

/// Marks a join of a lone tile that leads over its border. The direction is in the low bits.
#define TILE_BORDER 0x80000000u

/// One tile on its own. Its polygons, joins and triangles are numbered from 0. Zero is empty.
typedef struct nav_tile {
    nav_polygon *polygons; ///< Owns the other two.
    nav_join *joins;
    cadre_triangle *triangles;
    uint32_t polygon_count, join_count, triangle_count;
} nav_tile;

/// Makes room in an empty tile, whose counts stay 0.
bool tile_allocate(const cadre_host *host, nav_tile *tile, uint32_t polygons, uint32_t joins,
                   uint32_t triangles);
void tile_free(const cadre_host *host, nav_tile *tile);
bool tile_extract(const cadre_host *host, const navmesh *mesh, uint32_t index, nav_tile *tile);

/// Makes an open mesh of the tiles of a header's grid, row by row. Free it even after a failure.
bool navmesh_assemble(const cadre_host *host, nav_header header, const nav_tile *tiles,
                      navmesh *mesh, cadre_error *error);

// navmesh_file.c

uint64_t geometry_hash(const cadre_solid_level *level);

/// Fills a zeroed mesh, which is to be freed even after a failure, from an untrusted file. Sets
/// `absent` if there is simply no such file.
bool navmesh_read(const cadre_host *host, const char *path, navmesh *mesh, bool *absent,
                  cadre_error *error);

bool navmesh_write(navmesh *mesh, const char *path, cadre_error *error);

// locate.c

/// The point of a polygon that is nearest as seen from above.
cadre_vec3 navmesh_settle(const navmesh *mesh, uint32_t polygon, cadre_vec3 point);

/// In one region, or with 0 in any.
bool navmesh_nearest(const navmesh *mesh, cadre_vec3 point, float reach, uint32_t region,
                     nav_spot *spot);

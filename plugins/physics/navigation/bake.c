// Bakes a navmesh: Recast makes the tiles, a row at a time on the job pool, and then their polygons
// are copied into one image and linked, within tiles and across their borders.
#include "navmesh.h"

#include <stdatomic.h>

#define CORNERS CADRE_MAX_POLYGON_CORNERS

typedef struct oven {
    const cadre_host *host;
    const cadre_solid_level *level;
    nav_header header;
    recast_tile *tiles;
    uint32_t row;
    uint32_t *listed; ///< The triangles that reach the current row.
    uint32_t listed_count;
    atomic_bool failed;
    nav_link *links;
    uint32_t link_capacity;
} oven;

static bool plan_grid(oven *work, cadre_error *error) {
    cadre_box bounds = work->level->bounds;
    cadre_vec3 far = cadre_vec3_max(cadre_vec3_abs(bounds.min), cadre_vec3_abs(bounds.max));
    if (cadre_max(far.x, cadre_max(far.y, far.z)) > NAVMESH_MAX_COORDINATE) {
        return cadre_fail(error, "the level reaches more than %.0f m from the origin",
                          (double)NAVMESH_MAX_COORDINATE);
    }
    float side = tile_side(&work->header.agent);
    cadre_vec3 size = cadre_sub(bounds.max, bounds.min);
    float columns = floorf(size.x / side) + 1;
    float rows = floorf(size.z / side) + 1;
    if (columns * rows > NAVMESH_MAX_TILES) {
        return cadre_fail(error,
                          "%.0f m by %.0f m is too large to bake, past the limit of %d tiles: give "
                          "distant scenery the property "
                          "\"solid\": false, or raise the navigation setting cell_size",
                          (double)size.x, (double)size.z, NAVMESH_MAX_TILES);
    }
    work->header.x = bounds.min.x;
    work->header.z = bounds.min.z;
    work->header.columns = (uint32_t)columns;
    work->header.rows = (uint32_t)rows;
    return true;
}

/// From whole cells, so that tiles agree exactly on their borders.
static float coordinate(const oven *work, float origin, uint32_t tile, uint32_t cells) {
    return origin + (float)(tile * TILE_CELLS + cells) * work->header.agent.cell_size;
}

static void list_row(oven *work) {
    const nav_agent *agent = &work->header.agent;
    float border = (float)recast_border_cells(agent) * agent->cell_size;
    float low = coordinate(work, work->header.z, work->row, 0) - border;
    float high = coordinate(work, work->header.z, work->row + 1, 0) + border;
    work->listed_count = 0;
    for (uint32_t i = 0; i < work->level->triangle_count; i++) {
        const cadre_triangle *t = &work->level->triangles[i];
        if (cadre_min(t->a.z, cadre_min(t->b.z, t->c.z)) <= high &&
            cadre_max(t->a.z, cadre_max(t->b.z, t->c.z)) >= low) {
            work->listed[work->listed_count++] = i;
        }
    }
}

static void bake_tile(void *data, uint32_t column, uint32_t worker) {
    (void)worker;
    oven *work = data;
    if (!recast_tile_bake(&work->header.agent, coordinate(work, work->header.x, column, 0),
                          coordinate(work, work->header.z, work->row, 0), work->level->triangles,
                          work->listed, work->listed_count,
                          &work->tiles[work->row * work->header.columns + column])) {
        work->failed = true;
    }
}

static bool bake_tiles(oven *work, cadre_bake_progress *progress, void *user, cadre_error *error) {
    for (work->row = 0; work->row < work->header.rows; work->row++) {
        list_row(work);
        work->host->run_jobs(work->host, bake_tile, work, work->header.columns);
        if (work->failed) {
            return cadre_fail(error, "Recast failed near z = %.0f, or ran out of memory",
                              (double)coordinate(work, work->header.z, work->row, 0));
        }
        if (progress && !progress(user, (float)(work->row + 1) / (float)work->header.rows)) {
            return cadre_fail(error, "the bake was cancelled");
        }
    }
    return true;
}

static const uint16_t *neighbours_of(const recast_tile *tile, uint32_t polygon) {
    return tile->polygons + ((size_t)polygon * 2 + 1) * CORNERS;
}

static nav_polygon outline_of(const oven *work, uint32_t tile_index, uint32_t index) {
    const recast_tile *tile = &work->tiles[tile_index];
    const uint16_t *vertices = tile->polygons + (size_t)index * 2 * CORNERS;
    nav_polygon polygon = {0};
    for (uint32_t i = 0; i < CORNERS && vertices[i] != RECAST_NONE; i++) {
        const uint16_t *cells = tile->vertices + (size_t)vertices[i] * 3;
        polygon.corners[polygon.corner_count++] = (cadre_vec3){
            coordinate(work, work->header.x, tile_index % work->header.columns, cells[0]),
            tile->bottom + (float)cells[1] * tile->cell_height,
            coordinate(work, work->header.z, tile_index / work->header.columns, cells[2])};
    }
    return polygon;
}

static nav_portal edge_of(const nav_polygon *polygon, uint32_t edge) {
    return (nav_portal){polygon->corners[edge],
                        polygon->corners[(edge + 1) % polygon->corner_count]};
}

/// Narrows a border edge to what it shares with one of the next tile's, on the same storey.
static bool meets(const oven *work, nav_portal *portal, nav_portal far) {
    if (!narrow_portal(portal, far.right, far.left)) {
        return false;
    }
    float right = nearest_on_segment(far.right, far.left, portal->right).y - portal->right.y;
    float left = nearest_on_segment(far.right, far.left, portal->left).y - portal->left.y;
    return right * left < 0 || cadre_min(fabsf(right), fabsf(left)) < work->header.agent.height / 2;
}

static void add_link(oven *work, nav_link link) {
    if (cadre_reserve(work->host, &work->links, &work->link_capacity,
                      (uint64_t)work->header.link_count + 1, sizeof link)) {
        work->links[work->header.link_count++] = link;
    } else {
        work->failed = true;
    }
}

static void link_across_border(oven *work, const navmesh *mesh, uint32_t tile, uint32_t side,
                               nav_link link) {
    uint32_t column = tile % work->header.columns + (side == 2) - (side == 0);
    uint32_t row = tile / work->header.columns + (side == 1) - (side == 3);
    if (column >= work->header.columns || row >= work->header.rows) {
        return;
    }
    uint32_t next = row * work->header.columns + column;
    for (uint32_t i = 0; i < work->tiles[next].polygon_count; i++) {
        nav_link crossing = link;
        crossing.polygon = mesh->tile_starts[next] + i;
        const nav_polygon *far = &mesh->polygons[crossing.polygon];
        for (; crossing.far_edge < far->corner_count; crossing.far_edge++) {
            crossing.portal = link.portal;
            if (neighbours_of(&work->tiles[next], i)[crossing.far_edge] ==
                    (RECAST_BORDER | (side ^ 2)) &&
                meets(work, &crossing.portal, edge_of(far, crossing.far_edge))) {
                add_link(work, crossing);
            }
        }
    }
}

static void link_polygon(oven *work, navmesh *mesh, uint32_t tile, uint32_t index) {
    nav_polygon *polygon = &mesh->polygons[mesh->tile_starts[tile] + index];
    polygon->first_link = work->header.link_count;
    for (uint32_t edge = 0; edge < polygon->corner_count; edge++) {
        uint16_t neighbour = neighbours_of(&work->tiles[tile], index)[edge];
        nav_link link = {.edge = (uint16_t)edge, .portal = edge_of(polygon, edge)};
        if (neighbour != RECAST_NONE && neighbour & RECAST_BORDER) {
            link_across_border(work, mesh, tile, neighbour & 3, link);
        } else if (neighbour != RECAST_NONE) {
            link.polygon = mesh->tile_starts[tile] + neighbour;
            const nav_polygon *far = &mesh->polygons[link.polygon];
            while (link.far_edge + 1u < far->corner_count &&
                   flat_distance_squared(far->corners[link.far_edge], link.portal.left) > 0) {
                link.far_edge++;
            }
            add_link(work, link);
        }
    }
    polygon->link_count = work->header.link_count - polygon->first_link;
}

/// Polygons and their links, in an image that has no room yet for the links or triangles.
static bool link_tiles(oven *work, navmesh *mesh) {
    uint32_t tiles = tile_count(&work->header);
    for (uint32_t tile = 0; tile < tiles; tile++) {
        work->header.polygon_count += work->tiles[tile].polygon_count;
    }
    nav_header *image = cadre_allocate(work->host, 1, navmesh_image_size(&work->header));
    if (!image) {
        return false;
    }
    *image = work->header;
    navmesh_adopt(mesh, image);
    for (uint32_t tile = 0; tile < tiles; tile++) {
        mesh->tile_starts[tile + 1] = mesh->tile_starts[tile] + work->tiles[tile].polygon_count;
        for (uint32_t i = 0; i < work->tiles[tile].polygon_count; i++) {
            mesh->polygons[mesh->tile_starts[tile] + i] = outline_of(work, tile, i);
        }
    }
    for (uint32_t tile = 0; tile < tiles; tile++) {
        for (uint32_t i = 0; i < work->tiles[tile].polygon_count; i++) {
            link_polygon(work, mesh, tile, i);
        }
    }
    return !work->failed;
}

static void copy_triangles(const recast_tile *tile, uint32_t polygon, cadre_triangle *triangles) {
    const uint32_t *detail = tile->details + (size_t)polygon * 4;
    const cadre_vec3 *vertices = (const cadre_vec3 *)tile->detail_vertices + detail[0];
    for (uint32_t i = 0; i < detail[3]; i++) {
        const uint8_t *corners = tile->detail_triangles + (size_t)(detail[2] + i) * 4;
        triangles[i] =
            (cadre_triangle){vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]};
    }
}

static bool finish_image(oven *work, navmesh *mesh) {
    for (uint32_t tile = 0; tile < tile_count(&work->header); tile++) {
        work->header.triangle_count += work->tiles[tile].detail_triangle_count;
    }
    nav_header *image =
        work->host->reallocate(work->host, mesh->header, navmesh_image_size(&work->header));
    if (!image) {
        return false;
    }
    *image = work->header;
    navmesh_adopt(mesh, image);
    if (work->links) {
        memcpy(mesh->links, work->links, image->link_count * sizeof *mesh->links);
    }
    uint32_t copied = 0;
    for (uint32_t tile = 0; tile < tile_count(image); tile++) {
        for (uint32_t i = 0; i < work->tiles[tile].polygon_count; i++) {
            nav_polygon *polygon = &mesh->polygons[mesh->tile_starts[tile] + i];
            polygon->first_triangle = copied;
            polygon->triangle_count = work->tiles[tile].details[i * 4 + 3];
            copy_triangles(&work->tiles[tile], i, mesh->triangles + copied);
            copied += polygon->triangle_count;
        }
    }
    return true;
}

bool navmesh_bake(const cadre_host *host, const nav_agent *agent, const cadre_solid_level *level,
                  cadre_bake_progress *progress, void *user, navmesh *mesh, cadre_error *error) {
    oven work = {
        .host = host,
        .level = level,
        .header = {.version = NAVMESH_VERSION, .agent = *agent, .geometry = geometry_hash(level)}};
    memcpy(work.header.magic, NAVMESH_MAGIC, sizeof work.header.magic);
    if (!plan_grid(&work, error)) {
        return false;
    }
    work.tiles = cadre_allocate(host, tile_count(&work.header), sizeof *work.tiles);
    work.listed = cadre_allocate(host, level->triangle_count, sizeof *work.listed);
    cadre_fail(error, "out of memory");
    bool baked = work.tiles && work.listed && bake_tiles(&work, progress, user, error) &&
                 link_tiles(&work, mesh) && finish_image(&work, mesh);
    for (uint32_t i = 0; work.tiles && i < tile_count(&work.header); i++) {
        recast_tile_free(&work.tiles[i]);
    }
    cadre_free(host, work.tiles);
    cadre_free(host, work.listed);
    cadre_free(host, work.links);
    return baked && navmesh_open(host, mesh, error);
}

// Puts tiles together into one mesh, joining them across their borders, and takes them out again.
#include "navmesh.h"

bool tile_allocate(const cadre_host *host, nav_tile *tile, uint32_t polygons, uint32_t joins,
                   uint32_t triangles) {
    if (!polygons) {
        return true;
    }
    tile->polygons = cadre_allocate(host, 1,
                                    polygons * sizeof(nav_polygon) + joins * sizeof(nav_join) +
                                        triangles * sizeof(cadre_triangle));
    if (!tile->polygons) {
        return false;
    }
    tile->joins = (nav_join *)(tile->polygons + polygons);
    tile->triangles = (cadre_triangle *)(tile->joins + joins);
    return true;
}

void tile_free(const cadre_host *host, nav_tile *tile) {
    cadre_free(host, tile->polygons);
    *tile = (nav_tile){0};
}

static nav_portal edge_of(const nav_polygon *polygon, uint32_t edge) {
    return (nav_portal){polygon->corners[edge],
                        polygon->corners[(edge + 1) % polygon->corner_count]};
}

static uint32_t direction_between(const nav_header *header, uint32_t tile, uint32_t next) {
    if (tile / header->columns == next / header->columns) {
        return next > tile ? 1 : 3;
    }
    return next > tile ? 0 : 2;
}

/// An edge on the border may have several joins in a mesh, and has one in a lone tile.
static void extract_joins(const navmesh *mesh, uint32_t index, const nav_polygon *whole,
                          nav_tile *tile) {
    uint32_t border_edges = 0;
    for (uint32_t i = 0; i < whole->join_count; i++) {
        nav_join join = mesh->joins[whole->first_join + i];
        uint32_t next = mesh->facts[join.polygon].tile;
        if (next == index) {
            join.polygon -= mesh->tile_starts[index];
            tile->joins[tile->join_count++] = join;
        } else if (!(border_edges & 1u << join.edge)) {
            border_edges |= 1u << join.edge;
            tile->joins[tile->join_count++] =
                (nav_join){TILE_BORDER | direction_between(mesh->header, index, next), join.edge, 0,
                           edge_of(whole, join.edge)};
        }
    }
}

bool tile_extract(const cadre_host *host, const navmesh *mesh, uint32_t index, nav_tile *tile) {
    const nav_polygon *first = &mesh->polygons[mesh->tile_starts[index]];
    const nav_polygon *end = &mesh->polygons[mesh->tile_starts[index + 1]];
    uint32_t joins = 0;
    uint32_t triangles = 0;
    for (const nav_polygon *whole = first; whole < end; whole++) {
        joins += whole->join_count;
        triangles += whole->triangle_count;
    }
    if (!tile_allocate(host, tile, (uint32_t)(end - first), joins, triangles)) {
        return false;
    }
    for (const nav_polygon *whole = first; whole < end; whole++) {
        nav_polygon *copy = &tile->polygons[tile->polygon_count++];
        *copy = *whole;
        copy->first_join = tile->join_count;
        extract_joins(mesh, index, whole, tile);
        copy->join_count = tile->join_count - copy->first_join;
        copy->first_triangle = tile->triangle_count;
        memcpy(tile->triangles + tile->triangle_count, mesh->triangles + whole->first_triangle,
               whole->triangle_count * sizeof *tile->triangles);
        tile->triangle_count += whole->triangle_count;
    }
    return true;
}

typedef struct assembly {
    const cadre_host *host;
    const nav_tile *tiles;
    navmesh *mesh;
    CADRE_ARRAY(nav_join) joins;
} assembly;

/// Narrows a border edge to what it shares with one of the next tile's, on the same storey.
static bool meets(const nav_agent *agent, nav_portal *portal, nav_portal far) {
    if (!narrow_portal(portal, far.right, far.left)) {
        return false;
    }
    float right = nearest_on_segment(far.right, far.left, portal->right).y - portal->right.y;
    float left = nearest_on_segment(far.right, far.left, portal->left).y - portal->left.y;
    return right * left < 0 || cadre_min(fabsf(right), fabsf(left)) < agent->height / 2;
}

static bool join_across_border(assembly *work, uint32_t index, const nav_join *border) {
    const nav_header *header = work->mesh->header;
    uint32_t direction = border->polygon & 3;
    uint32_t column = index % header->columns + (uint32_t)direction_x[direction];
    uint32_t row = index / header->columns + (uint32_t)direction_z[direction];
    if (column >= header->columns || row >= header->rows) {
        return true;
    }
    uint32_t next = row * header->columns + column;
    const nav_tile *far = &work->tiles[next];
    uint32_t owner = 0;
    for (uint32_t i = 0; i < far->join_count; i++) {
        nav_portal portal = border->portal;
        if (far->joins[i].polygon != (border->polygon ^ 2) ||
            !meets(&header->agent, &portal, far->joins[i].portal)) {
            continue;
        }
        while (i >= far->polygons[owner].first_join + far->polygons[owner].join_count) {
            owner++;
        }
        nav_join join = {work->mesh->tile_starts[next] + owner, border->edge, far->joins[i].edge,
                         portal};
        if (!CADRE_APPEND(work->host, work->joins, join)) {
            return false;
        }
    }
    return true;
}

static bool add_polygons(assembly *work, uint32_t index, uint32_t first_triangle) {
    const nav_tile *tile = &work->tiles[index];
    uint32_t first = work->mesh->tile_starts[index];
    for (uint32_t i = 0; i < tile->polygon_count; i++) {
        const nav_polygon *lone = &tile->polygons[i];
        nav_polygon *polygon = &work->mesh->polygons[first + i];
        *polygon = *lone;
        polygon->first_triangle += first_triangle;
        polygon->first_join = work->joins.count;
        for (uint32_t j = 0; j < lone->join_count; j++) {
            nav_join join = tile->joins[lone->first_join + j];
            bool on_border = join.polygon & TILE_BORDER;
            join.polygon += on_border ? 0 : first;
            if (on_border ? !join_across_border(work, index, &join)
                          : !CADRE_APPEND(work->host, work->joins, join)) {
                return false;
            }
        }
        polygon->join_count = work->joins.count - polygon->first_join;
    }
    return true;
}

static bool resize_image(assembly *work, const nav_header *header) {
    nav_header *image =
        work->host->reallocate(work->host, work->mesh->header, navmesh_image_size(header));
    if (!image) {
        return false;
    }
    *image = *header;
    navmesh_adopt(work->mesh, image);
    return true;
}

static bool fill_image(assembly *work, nav_header header) {
    navmesh *mesh = work->mesh;
    uint32_t count = tile_count(&header);
    header.polygon_count = header.join_count = header.triangle_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        header.polygon_count += work->tiles[i].polygon_count;
        header.join_count += work->tiles[i].join_count;
        header.triangle_count += work->tiles[i].triangle_count;
    }
    // That is near the true number of joins, so the image seldom has to move.
    if (!resize_image(work, &header) ||
        !CADRE_RESERVE(work->host, work->joins, header.join_count)) {
        return false;
    }
    mesh->tile_starts[0] = 0;
    for (uint32_t i = 0; i < count; i++) {
        mesh->tile_starts[i + 1] = mesh->tile_starts[i] + work->tiles[i].polygon_count;
    }
    for (uint32_t i = 0, triangles = 0; i < count; triangles += work->tiles[i++].triangle_count) {
        if (!add_polygons(work, i, triangles)) {
            return false;
        }
    }
    header.join_count = work->joins.count;
    if (!resize_image(work, &header)) {
        return false;
    }
    if (header.join_count) {
        memcpy(mesh->joins, work->joins.items, header.join_count * sizeof *mesh->joins);
    }
    cadre_triangle *next = mesh->triangles;
    for (const nav_tile *tile = work->tiles; tile < work->tiles + count; tile++) {
        if (tile->triangle_count) {
            memcpy(next, tile->triangles, tile->triangle_count * sizeof *next);
            next += tile->triangle_count;
        }
    }
    return true;
}

bool navmesh_assemble(const cadre_host *host, nav_header header, const nav_tile *tiles,
                      navmesh *mesh, cadre_error *error) {
    assembly work = {.host = host, .tiles = tiles, .mesh = mesh};
    bool filled = fill_image(&work, header);
    cadre_free(host, work.joins.items);
    return filled ? navmesh_open(host, mesh, error) : cadre_fail(error, "out of memory");
}

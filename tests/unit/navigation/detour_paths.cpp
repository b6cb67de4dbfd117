// Hands the plugin's Recast tiles to Detour, which links and searches them in its own way.
#include "detour_paths.h"

#include <recast_tile.h>

#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>

#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

static const nav_agent agent = {0.35f, 1.8f, 0.4f, 0.8f, 0.35f / 3};
static const int max_corridor = 2048;

struct detour_paths {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    uint32_t polygon_count = 0;
    dtPolyRef corridor[max_corridor];
    cadre_vec3 points[max_corridor];
};

static void add_tile(detour_paths *detour, const recast_tile &tile, int column, int row,
                     cadre_box box) {
    std::vector<unsigned short> flags(tile.polygon_count, 1);
    std::vector<unsigned char> areas(tile.polygon_count, 0);
    dtNavMeshCreateParams params = {};
    params.verts = tile.vertices;
    params.vertCount = (int)tile.vertex_count;
    params.polys = tile.polygons;
    params.polyFlags = flags.data();
    params.polyAreas = areas.data();
    params.polyCount = (int)tile.polygon_count;
    params.nvp = CADRE_MAX_POLYGON_CORNERS;
    params.detailMeshes = tile.details;
    params.detailVerts = tile.detail_vertices;
    params.detailVertsCount = (int)tile.detail_vertex_count;
    params.detailTris = tile.detail_triangles;
    params.detailTriCount = (int)tile.detail_triangle_count;
    params.tileX = column;
    params.tileY = row;
    box.min.y = tile.bottom;
    memcpy(params.bmin, &box.min, sizeof params.bmin);
    memcpy(params.bmax, &box.max, sizeof params.bmax);
    params.walkableHeight = agent.height;
    params.walkableRadius = agent.radius;
    params.walkableClimb = agent.step_height;
    params.cs = agent.cell_size;
    params.ch = tile.cell_height;
    params.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size) ||
        dtStatusFailed(detour->mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr))) {
        abort();
    }
    detour->polygon_count += tile.polygon_count;
}

detour_paths *detour_create(const cadre_solid_level *level) {
    auto *detour = new detour_paths;
    cadre_box all = level->bounds;
    float side = TILE_CELLS * agent.cell_size;
    int columns = (int)((all.max.x - all.min.x) / side) + 1;
    int rows = (int)((all.max.z - all.min.z) / side) + 1;
    dtNavMeshParams params = {{all.min.x, all.min.y, all.min.z}, side, side, columns * rows, 1024};
    std::vector<uint32_t> listed(level->triangle_count);
    std::iota(listed.begin(), listed.end(), 0);
    if (dtStatusFailed(detour->mesh.init(&params))) {
        abort();
    }
    for (int i = 0; i < columns * rows; i++) {
        int column = i % columns;
        int row = i / columns;
        float x = all.min.x + (float)(column * TILE_CELLS) * agent.cell_size;
        float z = all.min.z + (float)(row * TILE_CELLS) * agent.cell_size;
        recast_tile tile;
        if (!recast_tile_bake(&agent, x, z, level->triangles, listed.data(), level->triangle_count,
                              &tile)) {
            abort();
        }
        if (tile.polygon_count) {
            add_tile(detour, tile, column, row, {{x, 0, z}, {x + side, all.max.y + 1, z + side}});
        }
        recast_tile_free(&tile);
    }
    // Enough nodes that it never gives up: it makes one for each side of a tile that it enters by.
    detour->query.init(&detour->mesh, 16384);
    return detour;
}

void detour_destroy(detour_paths *detour) {
    delete detour;
}

uint32_t detour_polygon_count(const detour_paths *detour) {
    return detour->polygon_count;
}

float detour_path_length(detour_paths *detour, cadre_vec3 from, cadre_vec3 to) {
    const float reach[] = {2, 2, 2};
    const dtNavMeshQuery &query = detour->query;
    dtPolyRef first = 0;
    dtPolyRef last = 0;
    cadre_vec3 start = from;
    cadre_vec3 end = to;
    int count = 0;
    query.findNearestPoly(&from.x, reach, &detour->filter, &first, &start.x);
    query.findNearestPoly(&to.x, reach, &detour->filter, &last, &end.x);
    query.findPath(first, last, &start.x, &end.x, &detour->filter, detour->corridor, &count,
                   max_corridor);
    if (count == 0 || detour->corridor[count - 1] != last) {
        return -1;
    }
    query.findStraightPath(&start.x, &end.x, detour->corridor, count, &detour->points[0].x, nullptr,
                           nullptr, &count, max_corridor);
    return flat_length(detour->points, (uint32_t)count);
}

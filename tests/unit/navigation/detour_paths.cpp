// Hands the plugin's polygons to Detour, which links and searches them in its own way.
#include "detour_paths.h"

#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <vector>

// The plugin's tiles, and the units in which it places their corners.
static const float tile_side = 64 * 0.35f / 3;
static const int tile_units = 1280;
static const float height_unit = 0.005f;
static const int corners = CADRE_MAX_POLYGON_CORNERS;
static const int max_corridor = 2048;

struct detour_paths {
    dtNavMesh mesh;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    uint32_t polygon_count = 0;
    dtPolyRef corridor[max_corridor];
    cadre_vec3 points[max_corridor];
};

using vertex = std::array<unsigned short, 3>;

struct tile_mesh {
    std::vector<vertex> vertices;
    std::vector<unsigned short> polygons; ///< Six vertices and then six neighbours each.
};

static unsigned short vertex_at(tile_mesh &tile, cadre_vec3 offset) {
    vertex wanted = {(unsigned short)lroundf(offset.x / tile_side * tile_units),
                     (unsigned short)lroundf(offset.y / height_unit),
                     (unsigned short)lroundf(offset.z / tile_side * tile_units)};
    size_t index = 0;
    while (index < tile.vertices.size() && tile.vertices[index] != wanted) {
        index++;
    }
    if (index == tile.vertices.size()) {
        tile.vertices.push_back(wanted);
    }
    return (unsigned short)index;
}

/// Detour's number for an edge without a neighbour: a side of the tile, or a wall.
static unsigned short border_of(const vertex &a, const vertex &b) {
    const int axes[] = {0, 2, 0, 2};
    const int places[] = {0, tile_units, tile_units, 0};
    for (int side = 0; side < 4; side++) {
        if (a[axes[side]] == places[side] && b[axes[side]] == places[side]) {
            return (unsigned short)(0x8000 | side);
        }
    }
    return 0xffff;
}

static tile_mesh mesh_of(const std::vector<cadre_floor_polygon> &polygons, cadre_vec3 corner) {
    tile_mesh tile;
    tile.polygons.assign(polygons.size() * 2 * corners, 0xffff);
    std::map<std::pair<int, int>, size_t> edges; // To the place of each one's neighbour.
    for (size_t i = 0; i < polygons.size(); i++) {
        uint32_t count = polygons[i].corner_count;
        for (uint32_t j = 0; j < count; j++) {
            int from = vertex_at(tile, cadre_sub(polygons[i].corners[j], corner));
            int to = vertex_at(tile, cadre_sub(polygons[i].corners[(j + 1) % count], corner));
            tile.polygons[i * 2 * corners + j] = (unsigned short)from;
            edges[{from, to}] = (i * 2 + 1) * corners + j;
        }
    }
    for (const auto &edge : edges) {
        auto twin = edges.find({edge.first.second, edge.first.first});
        tile.polygons[edge.second] =
            twin == edges.end()
                ? border_of(tile.vertices[edge.first.first], tile.vertices[edge.first.second])
                : (unsigned short)(twin->second / corners / 2);
    }
    return tile;
}

static void add_tile(detour_paths *detour, const std::vector<cadre_floor_polygon> &polygons,
                     int column, int row, cadre_vec3 origin) {
    cadre_vec3 low = {origin.x + (float)column * tile_side, origin.y - 1,
                      origin.z + (float)row * tile_side};
    tile_mesh tile = mesh_of(polygons, low);
    std::vector<unsigned short> flags(polygons.size(), 1);
    std::vector<unsigned char> areas(polygons.size(), 0);
    dtNavMeshCreateParams params = {};
    params.verts = tile.vertices[0].data();
    params.vertCount = (int)tile.vertices.size();
    params.polys = tile.polygons.data();
    params.polyFlags = flags.data();
    params.polyAreas = areas.data();
    params.polyCount = (int)polygons.size();
    params.nvp = corners;
    params.tileX = column;
    params.tileY = row;
    cadre_vec3 high = cadre_add(low, {tile_side, 65535 * height_unit, tile_side});
    memcpy(params.bmin, &low, sizeof params.bmin);
    memcpy(params.bmax, &high, sizeof params.bmax);
    params.walkableHeight = 1.8f;
    params.walkableRadius = 0.35f;
    params.walkableClimb = 0.4f;
    params.cs = tile_side / tile_units;
    params.ch = height_unit;
    params.buildBvTree = true;
    unsigned char *data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size) ||
        dtStatusFailed(detour->mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr))) {
        abort();
    }
}

detour_paths *detour_create(const cadre_navigation *navigation, cadre_asset level,
                            cadre_vec3 origin) {
    auto *detour = new detour_paths;
    std::map<std::pair<int, int>, std::vector<cadre_floor_polygon>> tiles;
    cadre_floor_polygon polygon;
    for (; navigation->polygon(navigation->self, level, detour->polygon_count, &polygon);
         detour->polygon_count++) {
        cadre_box box = cadre_box_empty();
        for (uint32_t i = 0; i < polygon.corner_count; i++) {
            box = cadre_box_including(box, polygon.corners[i]);
        }
        cadre_vec3 place = cadre_scale(cadre_sub(cadre_box_centre(box), origin), 1 / tile_side);
        tiles[{(int)floorf(place.x), (int)floorf(place.z)}].push_back(polygon);
    }
    dtNavMeshParams params = {
        {origin.x, origin.y, origin.z}, tile_side, tile_side, (int)tiles.size(), 1024};
    if (dtStatusFailed(detour->mesh.init(&params))) {
        abort();
    }
    for (const auto &tile : tiles) {
        add_tile(detour, tile.second, tile.first.first, tile.first.second, origin);
    }
    // Enough nodes that it never gives up: it makes one for each side of a tile that it enters by.
    detour->query.init(&detour->mesh, 16384);
    return detour;
}

dtNavMesh *detour_mesh(detour_paths *detour) {
    return &detour->mesh;
}

dtNavMeshQuery *detour_query(detour_paths *detour) {
    return &detour->query;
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

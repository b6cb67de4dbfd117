// Runs Recast's pipeline for one tile: voxels, walkable spans, regions, contours, polygons,
// heights.
#include "recast_tile.h"

#include <recastnavigation/Recast.h>

#include <memory>

namespace {

template <typename T> using owned = std::unique_ptr<T, void (*)(T *)>;

const int smallest_island_cells = 64;
const int merged_region_cells = 400;
const float outline_error_cells = 1.3f;
const float detail_spacing_cells = 6;
const float detail_error_cells = 1;

struct job {
    const nav_agent &agent;
    const cadre_triangle *triangles;
    const uint32_t *listed;
    uint32_t listed_count;
    cadre_box bounds;
    int border;
    float cell_height;
    int height, climb; // In cells.
};

bool reaches(const cadre_triangle &t, const cadre_box &bounds, cadre_box *own) {
    *own = cadre_box_including(cadre_box_including(cadre_box{t.a, t.a}, t.b), t.c);
    return own->min.x <= bounds.max.x && own->max.x >= bounds.min.x;
}

/// False if the tile is empty.
bool choose_heights(job &work) {
    cadre_box all = cadre_box_empty();
    for (uint32_t i = 0; i < work.listed_count; i++) {
        cadre_box own;
        if (reaches(work.triangles[work.listed[i]], work.bounds, &own)) {
            all = cadre_box_union(all, own);
        }
    }
    if (all.min.y > all.max.y) {
        return false;
    }
    // Fine enough to judge a step. Recast has 8 bits for headroom and 13 for a span's height.
    float step = work.agent.step_height;
    work.cell_height =
        cadre_max(cadre_max(step / 16, work.agent.height / 200), (all.max.y - all.min.y) / 8000);
    work.bounds.min.y = (floorf(all.min.y / work.cell_height) - 0.5f) * work.cell_height;
    work.bounds.max.y = all.max.y + work.cell_height;
    work.height = (int)ceilf(work.agent.height / work.cell_height - 0.001f);
    work.climb = (int)(step / work.cell_height + 0.001f);
    return true;
}

/// A capsule that moves along a slope sweeps more than its height, at the foot and at the head, so
/// it needs more headroom there. A span's area holds those extra cells, counted down from
/// RC_WALKABLE_AREA.
unsigned char area_of(const job &work, const cadre_triangle &t) {
    float upright = cadre_normalize(cadre_cross(cadre_sub(t.b, t.a), cadre_sub(t.c, t.a))).y;
    if (!(upright >= cadre_cos(work.agent.max_slope))) {
        return RC_NULL_AREA;
    }
    float lift = 2 * work.agent.radius * (1 / upright - 1) / work.cell_height;
    return RC_WALKABLE_AREA - (int)cadre_clamp(ceilf(lift - 0.1f), 0, RC_WALKABLE_AREA - 1);
}

void keep_spans_with_headroom(const job &work, rcHeightfield &field) {
    for (int cell = 0; cell < field.width * field.height; cell++) {
        for (rcSpan *span = field.spans[cell]; span; span = span->next) {
            int needed = work.height + RC_WALKABLE_AREA - span->area;
            bool roomy = !span->next || span->next->smin - span->smax >= needed;
            span->area = span->area != RC_NULL_AREA && roomy ? RC_WALKABLE_AREA : RC_NULL_AREA;
        }
    }
}

bool find_walkable_spans(rcContext *context, const job &work, rcCompactHeightfield &spans) {
    owned<rcHeightfield> field(rcAllocHeightfield(), rcFreeHeightField);
    int side = TILE_CELLS + 2 * work.border;
    if (!field ||
        !rcCreateHeightfield(context, *field, side, side, &work.bounds.min.x, &work.bounds.max.x,
                             work.agent.cell_size, work.cell_height)) {
        return false;
    }
    for (uint32_t i = 0; i < work.listed_count; i++) {
        const cadre_triangle &t = work.triangles[work.listed[i]];
        cadre_box own;
        if (!reaches(t, work.bounds, &own)) {
            continue;
        }
        if (!rcRasterizeTriangle(context, &t.a.x, &t.b.x, &t.c.x, area_of(work, t), *field,
                                 work.climb)) {
            return false;
        }
    }
    rcFilterLowHangingWalkableObstacles(context, work.climb, *field);
    rcFilterLedgeSpans(context, work.height, work.climb, *field);
    keep_spans_with_headroom(work, *field);
    return rcBuildCompactHeightfield(context, work.height, work.climb, *field, spans) &&
           rcErodeWalkableArea(context, work.border - 3, spans);
}

bool build_polygons(const job &work, rcPolyMesh &mesh, rcPolyMeshDetail &detail) {
    rcContext context(false);
    owned<rcCompactHeightfield> spans(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    float cell = work.agent.cell_size;
    return spans && contours && find_walkable_spans(&context, work, *spans) &&
           rcBuildDistanceField(&context, *spans) &&
           rcBuildRegions(&context, *spans, work.border, smallest_island_cells,
                          merged_region_cells) &&
           rcBuildContours(&context, *spans, outline_error_cells, 0, *contours) &&
           rcBuildPolyMesh(&context, *contours, CADRE_MAX_POLYGON_CORNERS, mesh) &&
           rcBuildPolyMeshDetail(&context, mesh, *spans, detail_spacing_cells * cell,
                                 detail_error_cells * cell, detail);
}

} // namespace

bool recast_tile_bake(const nav_agent *agent, float x, float z, const cadre_triangle *triangles,
                      const uint32_t *listed, uint32_t listed_count, recast_tile *tile) {
    *tile = recast_tile{};
    int border = recast_border_cells(agent);
    float before = (float)border * agent->cell_size;
    float after = (float)(TILE_CELLS + border) * agent->cell_size;
    cadre_box bounds = {{x - before, 0, z - before}, {x + after, 0, z + after}};
    job work = {*agent, triangles, listed, listed_count, bounds, border, 0, 0, 0};
    if (!choose_heights(work)) {
        return true;
    }
    rcPolyMesh *mesh = rcAllocPolyMesh();
    rcPolyMeshDetail *detail = rcAllocPolyMeshDetail();
    tile->mesh = mesh;
    tile->detail_mesh = detail;
    if (!mesh || !detail || !build_polygons(work, *mesh, *detail)) {
        return false;
    }
    tile->vertex_count = (uint32_t)mesh->nverts;
    tile->polygon_count = (uint32_t)mesh->npolys;
    tile->vertices = mesh->verts;
    tile->polygons = mesh->polys;
    tile->bottom = work.bounds.min.y;
    tile->cell_height = work.cell_height;
    tile->detail_vertex_count = (uint32_t)detail->nverts;
    tile->detail_triangle_count = (uint32_t)detail->ntris;
    tile->details = detail->meshes;
    tile->detail_vertices = detail->verts;
    tile->detail_triangles = detail->tris;
    return true;
}

void recast_tile_free(recast_tile *tile) {
    rcFreePolyMesh(static_cast<rcPolyMesh *>(tile->mesh));
    rcFreePolyMeshDetail(static_cast<rcPolyMeshDetail *>(tile->detail_mesh));
    *tile = recast_tile{};
}

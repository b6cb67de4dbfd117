// Finds the polygon under or nearest to a point, and the floor's height on it.
#include "navmesh.h"

/// From the triangle that the point is deepest inside, so that a point on an edge has a height too.
static float height_on(const navmesh *mesh, const nav_polygon *polygon, cadre_vec3 point) {
    float height = polygon->corners[0].y;
    float deepest = -FLT_MAX;
    for (uint32_t i = 0; i < polygon->triangle_count && deepest < 0; i++) {
        const cadre_triangle *t = &mesh->triangles[polygon->first_triangle + i];
        float whole = side_of(t->a, t->b, t->c);
        if (fabsf(whole) < 1e-6f) {
            continue;
        }
        float a = side_of(t->b, t->c, point) / whole;
        float b = side_of(t->c, t->a, point) / whole;
        float c = 1 - a - b;
        float depth = cadre_min(a, cadre_min(b, c));
        if (depth > deepest) {
            deepest = depth;
            a = cadre_max(a, 0);
            b = cadre_max(b, 0);
            c = cadre_max(c, 0);
            height = (t->a.y * a + t->b.y * b + t->c.y * c) / (a + b + c);
        }
    }
    return height;
}

cadre_vec3 navmesh_settle(const navmesh *mesh, uint32_t polygon, cadre_vec3 point) {
    const nav_polygon *own = &mesh->polygons[polygon];
    point = nearest_in_polygon(own->corners, own->corner_count, point);
    point.y = height_on(mesh, own, point);
    return point;
}

typedef struct locator {
    const navmesh *mesh;
    cadre_vec3 point;
    float reach_squared;
    uint32_t region;
    float least; ///< The squared distance to beat.
    nav_spot spot;
} locator;

static bool may_beat(const locator *at, cadre_box box) {
    return flat_distance_squared(nearest_in_box(box, at->point), at->point) <= at->least;
}

static void try_tile(locator *at, uint32_t tile) {
    const navmesh *mesh = at->mesh;
    if (!may_beat(at, mesh->tile_boxes[tile])) {
        return;
    }
    for (uint32_t i = mesh->tile_starts[tile]; i < mesh->tile_starts[tile + 1]; i++) {
        if ((at->region && mesh->facts[i].region != at->region) ||
            !may_beat(at, mesh->facts[i].box)) {
            continue;
        }
        cadre_vec3 settled = navmesh_settle(mesh, i, at->point);
        float aside = flat_distance_squared(settled, at->point);
        float above = at->point.y - settled.y;
        // A point in the headroom of a floor belongs to that floor, even beside a nearer table top.
        // Beside a step the mesh rises with the round foot, and is above the floor itself.
        const nav_agent *agent = &mesh->header->agent;
        bool in_headroom =
            aside == 0 && above > -agent->step_height - agent->height / 8 && above < agent->height;
        float distance = aside + above * above * (in_headroom ? 0.01f : 1);
        bool first = at->spot.polygon == CADRE_NO_INDEX;
        if (aside + above * above <= at->reach_squared && (first || distance < at->least)) {
            at->least = distance;
            at->spot = (nav_spot){i, settled};
        }
    }
}

static int32_t cell_of(float offset, float side, uint32_t count) {
    return (int32_t)cadre_clamp(offset / side, 0, (float)(count - 1));
}

/// The tiles that are `ring` steps from (column, row).
static void try_ring(locator *at, int32_t column, int32_t row, int32_t ring) {
    int32_t columns = (int32_t)at->mesh->header->columns;
    int32_t rows = (int32_t)at->mesh->header->rows;
    for (int32_t z = row > ring ? row - ring : 0; z <= row + ring && z < rows; z++) {
        bool whole_row = z == row - ring || z == row + ring;
        int32_t first = whole_row && column < ring ? 0 : column - ring;
        for (int32_t x = first; x <= column + ring && x < columns; x += whole_row ? 1 : 2 * ring) {
            if (x >= 0) {
                try_tile(at, (uint32_t)(z * columns + x));
            }
        }
    }
}

bool navmesh_nearest(const navmesh *mesh, cadre_vec3 point, float reach, uint32_t region,
                     nav_spot *spot) {
    if (!isfinite(cadre_dot(point, point)) || !(reach >= 0) || region > mesh->region_count) {
        return false;
    }
    const nav_header *header = mesh->header;
    float side = tile_side(&header->agent);
    int32_t column = cell_of(point.x - header->x, side, header->columns);
    int32_t row = cell_of(point.z - header->z, side, header->rows);
    locator at = {mesh, point, reach * reach, region, reach * reach, {CADRE_NO_INDEX, point}};
    uint32_t rings = header->columns > header->rows ? header->columns : header->rows;
    for (uint32_t ring = 0; ring < rings; ring++) {
        float gap = ring ? (float)(ring - 1) * side : 0;
        if (gap * gap > at.least) {
            break;
        }
        try_ring(&at, column, row, (int32_t)ring);
    }
    *spot = at.spot;
    return at.spot.polygon != CADRE_NO_INDEX;
}

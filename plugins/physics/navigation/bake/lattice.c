// Drops the capsule on every column of a tile.
#include "lattice.h"

// The library's fmin and fmax are calls, for the sake of NaNs that never come here.
static double lesser(double a, double b) {
    return a < b ? a : b;
}

static double greater(double a, double b) {
    return a > b ? a : b;
}

static double spacing_of(const nav_agent *agent) {
    return (double)tile_side(agent) / TILE_SQUARES;
}

/// A column a radius beyond a drop finds its brink, which clears another radius on this side.
static int32_t margin_of(const nav_capsule *capsule, double spacing) {
    return (int32_t)ceil(2 * capsule->radius / spacing) + 2;
}

float lattice_reach(const nav_agent *agent) {
    double spacing = spacing_of(agent);
    nav_capsule capsule = capsule_of(agent, spacing);
    return (float)((margin_of(&capsule, spacing) + 1) * spacing + capsule.radius);
}

/// The columns or rows between two coordinates, counted from `zero`.
typedef struct interval {
    int32_t first, last;
} interval;

static interval lines_between(const lattice *grid, double zero, double low, double high) {
    double least = -grid->margin;
    double most = TILE_SQUARES + grid->margin;
    return (interval){
        (int32_t)lesser(greater(ceil((low - zero) / grid->spacing), least), most + 1),
        (int32_t)greater(lesser(floor((high - zero) / grid->spacing), most), least - 1)};
}

/// The columns of the row at `z` that are within a radius of a triangle, and perhaps a few more.
static interval columns_near(const lattice *grid, const blocker *thing, double z, double radius) {
    double low = (double)INFINITY;
    double high = -low;
    for (int i = 0; i < 3; i++) {
        const blocker_edge *from = &thing->edges[i];
        const blocker_edge *to = &thing->edges[(i + 1) % 3];
        if (fabs(from->z - z) <= radius) {
            low = lesser(low, from->x);
            high = greater(high, from->x);
        }
        for (int side = -1; side <= 1; side += 2) {
            double line = z + side * radius;
            if ((from->z < line) != (to->z < line)) {
                double x = from->x + (to->x - from->x) * (line - from->z) / (to->z - from->z);
                low = lesser(low, x);
                high = greater(high, x);
            }
        }
    }
    return lines_between(grid, lattice_x(grid, 0), low - radius, high + radius);
}

static bool drop_near(lattice *grid, const blocker *thing, double radius) {
    interval rows = lines_between(grid, lattice_z(grid, 0), (double)thing->box.min.z - radius,
                                  (double)thing->box.max.z + radius);
    for (int32_t row = rows.first; row <= rows.last; row++) {
        if (!CADRE_RESERVE(grid->host, grid->spans, (uint64_t)grid->spans.count + grid->side)) {
            return false;
        }
        double z = lattice_z(grid, row);
        interval columns = columns_near(grid, thing, z, radius);
        for (int32_t x = columns.first; x <= columns.last; x++) {
            column_add(&grid->spans, lattice_column(grid, x, row), &grid->capsule, thing,
                       lattice_x(grid, x), z);
        }
    }
    return true;
}

/// The columns straight over level faces go first, which spares most of the work on their edges and
/// on the sides below them.
static bool drop_on_all(lattice *grid) {
    for (uint32_t i = 0; i < grid->blockers.count; i++) {
        const blocker *thing = &grid->blockers.items[i];
        if (thing->box.min.y == thing->box.max.y && !drop_near(grid, thing, 0)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < grid->blockers.count; i++) {
        const blocker *thing = &grid->blockers.items[i];
        if (!drop_near(grid, thing, grid->capsule.radius)) {
            return false;
        }
    }
    return true;
}

static bool make_nodes(lattice *grid) {
    if (!CADRE_RESERVE(grid->host, grid->nodes, grid->spans.count)) {
        return false;
    }
    // A span that was merged into another is in no column, and its node never stands.
    const node none = {.steps = {NO_SPAN, NO_SPAN, NO_SPAN, NO_SPAN},
                       .diagonals = {NO_SPAN, NO_SPAN, NO_SPAN, NO_SPAN}};
    for (grid->nodes.count = 0; grid->nodes.count < grid->spans.count; grid->nodes.count++) {
        grid->nodes.items[grid->nodes.count] = none;
    }
    for (int32_t z = -grid->margin; z <= TILE_SQUARES + grid->margin; z++) {
        for (int32_t x = -grid->margin; x <= TILE_SQUARES + grid->margin; x++) {
            for (uint32_t i = *lattice_column(grid, x, z); i != NO_SPAN; i = span_above(grid, i)) {
                node *made = &grid->nodes.items[i];
                made->x = (int16_t)x;
                made->z = (int16_t)z;
                made->stands = grid->spans.items[i].footing != FOOTING_CLIFF;
            }
        }
    }
    return true;
}

bool lattice_fill(lattice *grid, const nav_agent *agent, tile_place place,
                  const triangle_list *list) {
    grid->place = place;
    grid->spacing = spacing_of(agent);
    grid->capsule = capsule_of(agent, grid->spacing);
    grid->margin = margin_of(&grid->capsule, grid->spacing);
    grid->side = TILE_SQUARES + 1 + 2 * grid->margin;
    grid->blockers.count = grid->spans.count = grid->brinks.count = 0;
    uint32_t columns = (uint32_t)(grid->side * grid->side);
    if (!CADRE_RESERVE(grid->host, grid->columns, columns) ||
        !CADRE_RESERVE(grid->host, grid->spans, columns)) {
        return false;
    }
    memset(grid->columns.items, 0xff, columns * sizeof *grid->columns.items);
    if (!CADRE_RESERVE(grid->host, grid->blockers, list->count)) {
        return false;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        grid->blockers.items[grid->blockers.count++] =
            blocker_of(&grid->capsule, &list->items[i].corners);
    }
    return drop_on_all(grid) && make_nodes(grid);
}

void lattice_free(lattice *grid) {
    cadre_free(grid->host, grid->blockers.items);
    cadre_free(grid->host, grid->columns.items);
    cadre_free(grid->host, grid->spans.items);
    cadre_free(grid->host, grid->nodes.items);
    cadre_free(grid->host, grid->brinks.items);
    cadre_free(grid->host, grid->queue.items);
    cadre_free(grid->host, grid->near_blockers.items);
    cadre_free(grid->host, grid->near_brinks.items);
    cadre_free(grid->host, grid->crossings.items);
}

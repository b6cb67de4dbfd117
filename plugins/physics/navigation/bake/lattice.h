// The columns of one tile, on a square lattice with a margin, and the steps that the agent can take
// between their spans. A span that it can stand on is a *node*.
#pragma once

#include "column.h"
#include "solids.h"

/// The squares along a tile's side. They are smaller than cells, so that an opening which is wider
/// than the agent by a cell is found at any angle.
#define TILE_SQUARES 80

/// Outlines are placed to this fraction of a square.
#define SQUARE_UNITS 16
#define TILE_UNITS (TILE_SQUARES * SQUARE_UNITS)

static inline uint32_t turned(uint32_t direction, uint32_t turns) {
    return (direction + turns) % 4;
}

/// What is known of the span with the same index.
typedef struct node {
    int16_t x, z; ///< Its column, from the tile's corner.
    bool stands, flooded;
    bool full; ///< The square of which it is the lowest corner is in the tile, and all floor.
    uint32_t steps[4]; ///< By direction; NO_SPAN for none.
    /// Across the square that lies between a direction and the next, where neither has a step.
    uint32_t diagonals[4];
} node;

/// The edge of a drop, from which the agent keeps its radius.
typedef struct brink {
    double x, y, z;
} brink;

/// Which tile of a level's grid.
typedef struct tile_place {
    float grid_x, grid_z;
    int32_t column, row;
} tile_place;

/// Zeroed but for the host at first. Its memory serves one tile after another.
typedef struct lattice {
    const cadre_host *host;
    nav_capsule capsule;
    tile_place place;
    double spacing;
    int32_t margin, side; ///< In columns.
    CADRE_ARRAY(blocker) blockers;
    CADRE_ARRAY(uint32_t) columns; ///< The lowest span of each.
    span_pool spans;
    CADRE_ARRAY(node) nodes;
    CADRE_ARRAY(brink) brinks;
    CADRE_ARRAY(uint32_t) queue, near_blockers, near_brinks;
    solid_crossings crossings;
} lattice;

/// How far outside a tile triangles affect it.
float lattice_reach(const nav_agent *agent);

/// Fills the columns, and makes a node of every span, with no steps yet. False if there is no
/// memory.
bool lattice_fill(lattice *grid, const nav_agent *agent, tile_place place,
                  const triangle_list *list);

void lattice_free(lattice *grid);

/// From squares, which may be fractions, to the world.
static inline double lattice_x(const lattice *grid, double squares) {
    return (double)grid->place.grid_x +
           (grid->place.column * TILE_SQUARES + squares) * grid->spacing;
}

static inline double lattice_z(const lattice *grid, double squares) {
    return (double)grid->place.grid_z + (grid->place.row * TILE_SQUARES + squares) * grid->spacing;
}

static inline bool lattice_has(const lattice *grid, int32_t x, int32_t z) {
    int32_t last = TILE_SQUARES + grid->margin;
    return x >= -grid->margin && z >= -grid->margin && x <= last && z <= last;
}

static inline uint32_t *lattice_column(const lattice *grid, int32_t x, int32_t z) {
    return &grid->columns.items[(z + grid->margin) * grid->side + x + grid->margin];
}

static inline uint32_t span_above(const lattice *grid, uint32_t index) {
    return grid->spans.items[index].above;
}

/// Where the agent's feet are, in the world.
static inline float lattice_feet(const lattice *grid, const span *on) {
    return (float)((on->high - grid->capsule.radius) / grid->capsule.stretch);
}

static inline bool is_in_tile(const node *at) {
    return at->x >= 0 && at->z >= 0 && at->x <= TILE_SQUARES && at->z <= TILE_SQUARES;
}

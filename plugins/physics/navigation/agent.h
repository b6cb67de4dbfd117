// Who walks on a navmesh, and the grid that the level is examined on.
#pragma once

#include <stdint.h>

/// Small tiles keep polygons small, which makes searches truer and obstacles cheap to cut out.
#define TILE_CELLS 64

typedef struct nav_agent {
    float radius, height, step_height, max_slope, cell_size;
} nav_agent;

static inline float tile_side(const nav_agent *agent) {
    return TILE_CELLS * agent->cell_size;
}

/// Directions are +Z, +X, -Z and -X: the way round a square that is anticlockwise from above.
static const int32_t direction_x[] = {0, 1, 0, -1};
static const int32_t direction_z[] = {1, 0, -1, 0};

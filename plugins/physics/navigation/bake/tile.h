// Bakes one tile: triangles in, convex polygons out.
//
//     lattice.c   drops the agent's capsule on a lattice of columns
//     steps.c     links the places that it can walk between
//     surface.c   covers those with small triangles
//     simplify.c  leaves as few as will do
//     tile.c      merges them into polygons
//
// A tile depends on nothing but the agent, its place and the triangles near it, in their order. All
// arithmetic is what IEEE 754 defines exactly, so it has the same bits on every machine.
#pragma once

#include "surface.h"

#include "navmesh.h"

/// One thread's memory, which serves one tile after another. Zeroed at first.
typedef struct tile_baker {
    lattice grid;
    surface floor;
} tile_baker;

/// The list must have all triangles within lattice_reach of the tile. False if there is no memory;
/// free the tile either way.
/// [any thread]
bool tile_bake(const cadre_host *host, tile_baker *baker, const nav_agent *agent, tile_place place,
               const triangle_list *list, nav_tile *tile);

void tile_baker_free(const cadre_host *host, tile_baker *baker);

// Bakes tiles from the static world's triangles, on the job pool.
#pragma once

#include "navmesh.h"
#include "tile.h"

/// One worker's memory.
typedef struct baker_hand {
    tile_baker baker;
    triangle_list triangles;
} baker_hand;

/// Set all but `hands`.
typedef struct nav_baker {
    const cadre_host *host;
    const cadre_collision *collision;
    cadre_asset level;
    nav_agent agent;
    baker_hand *hands;
} nav_baker;

void baker_free(nav_baker *baker);

/// Refuses bounds that are too far out, or a grid of too many tiles.
bool baker_accepts(cadre_box bounds, float columns, float rows, cadre_error *error);

/// A hash of all that a tile would be baked from, which is odd, or 0 if no piece reaches it. False
/// if there is no memory.
bool baker_sign(nav_baker *baker, tile_place place, uint64_t *signature);

typedef struct tile_order {
    tile_place place;
    nav_tile *tile; ///< Empty. Free it even after a failure.
} tile_order;

/// False if there is no memory.
bool baker_run(nav_baker *baker, const tile_order *orders, uint32_t count, bool with_pieces);

/// The level alone, into a zeroed mesh that is to be freed even after a failure. The message names
/// no file.
bool baker_bake_level(nav_baker *baker, const cadre_solid_level *solid,
                      cadre_bake_progress *progress, void *user, navmesh *mesh, cadre_error *error);

// The navmesh of a level with pieces, which is rebuilt where they change.
//
// A tile's polygons depend on the triangles near it alone, and its *signature* is a hash of those.
// The only state is a table of the signatures that tiles have been built for. A tile whose row is
// out of date is due. Each tick the first few that are due are built and their rows written; the
// rest wait, and have no floor meanwhile. So the mesh follows from the pieces and the table,
// whether they were reached by play, by a restore or by a late join. While the table is empty, as
// when a level starts, every tile is built at once.
#pragma once

#include "levels.h"

#include <cadre/tables.h>

extern const cadre_table_desc built_tiles_table;

typedef struct signed_tile {
    uint64_t signature;
    bool built;
    nav_tile tile;
} signed_tile;

typedef struct tile_record {
    bool signed_now; ///< No piece near it has changed since `signature` was found.
    bool due, waits;
    uint64_t signature;
    signed_tile latest;
    signed_tile earlier; ///< Kept so that a rollback over a change bakes nothing.
} tile_record;

/// Tiles, counted from the corner of the level's own grid.
typedef struct tile_range {
    int32_t column, row;
    uint32_t columns, rows;
} tile_range;

/// Set the first three.
typedef struct rebuilder {
    level_store *levels;
    const cadre_tables *tables;
    uint32_t tiles_per_tick;

    bool active; ///< There are pieces, so `level` stands in for the level's own navmesh.
    bool refused;
    nav_level level;
    const navmesh *own;
    nav_baker baker;
    tile_range range;
    tile_record *records;
    nav_tile *shown; ///< What `level` was assembled from. The records own them.
    CADRE_ARRAY(tile_order) orders;
    uint64_t pieces_seen, table_seen;
    uint32_t row_count, due_count, waiting_count;
    bool stale, must_assemble;
    bool has_unused_rows;
} rebuilder;

/// After each commit and restore. False if there is no memory.
bool rebuild_refresh(rebuilder *work, const cadre_tick *tick);

/// Once in each tick: writes the rows of the tiles that have been built.
void rebuild_record(const rebuilder *work, const cadre_tick *tick);

void rebuild_clear(rebuilder *work);

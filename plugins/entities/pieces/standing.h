// The pieces as the last commit or restore left them, with their models and bounds. It follows the
// tables, and works only on the rows that changed.
#pragma once

#include "geometry.h"
#include "piece_state.h"

#include <cadre/assets.h>

typedef struct standing_slot {
    cadre_standing_piece shown;
    uint64_t revision; ///< In which it last changed.
} standing_slot;

typedef struct keyed_geometry {
    uint64_t key;
    geometry *built;
} keyed_geometry;

typedef CADRE_ARRAY(keyed_geometry) geometry_list; ///< By key.

typedef struct standing_pieces {
    const cadre_host *host;
    const cadre_assets *assets;
    geometry cube;
    geometry_list geometries;
    CADRE_ARRAY(standing_slot) slots;
    CADRE_ARRAY(uint64_t) block_revisions; ///< The latest of each run of slots.
    uint64_t revision;
    uint64_t pieces_seen, meshes_seen; ///< See cadre_tables.changes.
} standing_pieces;

/// Null if it is not loaded.
const cadre_model *standing_model(const standing_pieces *self, cadre_asset asset);

/// False if there is no memory.
bool standing_refresh(standing_pieces *self, mesh_store store);
uint32_t standing_changes(const standing_pieces *self, uint64_t *since, cadre_slot_visitor *visit,
                          void *user);
void standing_free(standing_pieces *self);

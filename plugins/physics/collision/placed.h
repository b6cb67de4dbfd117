// The pieces as collision keeps them: each mesh where it stands, in a spatial index. It follows the
// pieces plugin, and touches only the slots that changed.
#pragma once

#include "meshes.h"

#include <cadre/spatial.h>

typedef struct placed_mesh {
    shared_mesh *mesh; ///< Null if this place is free.
    cadre_affine to_world, to_local;
    cadre_box bounds; ///< Empty if it is nowhere.
    cadre_row_key piece;
    uint32_t slot;
    uint32_t next; ///< Of the same piece, or the next free place; CADRE_NO_INDEX after the last.
    bool mirrored;
} placed_mesh;

/// Set the first two and the store's host, and call placed_clear.
typedef struct placed_pieces {
    const cadre_pieces *pieces;
    const cadre_spatial *spatial;
    mesh_store meshes;
    cadre_space *space; ///< Its keys are indices in `placed`. Null until there is a piece.
    CADRE_ARRAY(placed_mesh) placed;
    CADRE_ARRAY(uint32_t) slots; ///< The first placed mesh of each.
    uint32_t first_free;
    uint64_t seen; ///< For the pieces plugin.
    cadre_box bounds;
    bool may_have_shrunk, failed;
    uint64_t revision;
    CADRE_ARRAY(cadre_box) changed; ///< By the last revision.
} placed_pieces;

/// False if there is no memory. It is then empty, and starts afresh at the next call.
bool placed_refresh(placed_pieces *world);
void placed_clear(placed_pieces *world);

// placed_cast.c

/// Like box_cast's `visit`, with a leaf of a placed mesh in world space.
typedef void placed_visitor(box_cast *cast, const placed_mesh *placed, const hierarchy_leaf *leaf);

/// Visits, in no particular order, every leaf that a cast may touch.
void placed_cast(const placed_pieces *world, const hierarchy_walker *walker, box_cast *cast,
                 placed_visitor *visit);

/// Orders the triangles of all pieces, by the state alone.
static inline uint64_t placed_rank(const placed_mesh *placed, uint32_t triangle) {
    return (uint64_t)(placed->slot + 1) << 34 | index_in_piece(placed->mesh, triangle);
}

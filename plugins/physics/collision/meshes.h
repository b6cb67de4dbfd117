// The meshes of pieces, in their own space. Each is prepared once, however many pieces use it.
#pragma once

#include "level.h"

#include <cadre/pieces.h>

/// A height field is cut into square patches of this many cells, so that digging rebuilds one.
#define PATCH_CELLS 32

typedef struct shared_mesh {
    uint64_t key;
    uint32_t users;
    prepared_level *prepared;
    /// For a patch: its first triangle in the field, and the triangles in a row of it and of the
    /// field. All 0 for a mesh.
    uint32_t first, patch_row, field_row;
} shared_mesh;

/// Zeroed but for the host at first.
typedef struct mesh_store {
    const cadre_host *host;
    CADRE_ARRAY(shared_mesh *) by_key;
} mesh_store;

/// One for a model or mesh, one for each patch of a height field, and none if it is not solid.
uint32_t mesh_count_of(const cadre_standing_piece *piece);

/// Null if there is no memory.
shared_mesh *meshes_acquire(mesh_store *store, const cadre_standing_piece *piece, uint32_t which);
void meshes_release(mesh_store *store, shared_mesh *mesh);

/// A triangle's index in its piece.
static inline uint32_t index_in_piece(const shared_mesh *mesh, uint32_t triangle) {
    if (!mesh->patch_row) {
        return triangle;
    }
    return mesh->first + triangle / mesh->patch_row * mesh->field_row + triangle % mesh->patch_row;
}

// The pieces of the static world that a game places while it runs; see <cadre/pieces.h>. The view
// keeps a copy of each, so a frame reads nothing that the simulation may have replaced.
#pragma once

#include "draws/batches.h"
#include "draws/visibility.h"

#include <cadre/pieces.h>

typedef struct shown_piece {
    cadre_affine world;
    cadre_vec4 tint;
    uint32_t model; ///< In the model table; MODEL_NOTHING if it is not drawn.
    bool generated; ///< The model is its geometry's, and counts it among its users.
} shown_piece;

typedef struct piece_table {
    const cadre_host *host;
    const cadre_spatial *spatial;
    const cadre_pieces *source; ///< All zero in a game without pieces.
    model_table *models;
    uint64_t since;
    cadre_space *space; ///< Of the slots; null until there is a piece.
    CADRE_ARRAY(shown_piece) slots;
    cadre_box bounds;            ///< Of all that have been drawn since the last jump.
    CADRE_ARRAY(uint8_t) passes; ///< By slot: scratch for a frame.
    index_array found;           ///< Scratch for one query.
} piece_table;

/// Copies the pieces that have changed, or after a jump all of them.
void pieces_sync(piece_table *self, bool jumped);

void pieces_draw(piece_table *self, const visibility *sight, batches *output);

/// Puts the slots whose boxes a ray meets into `found`.
void pieces_along(piece_table *self, const cadre_ray *ray);

/// Leaves it without pieces.
void pieces_free(piece_table *self);

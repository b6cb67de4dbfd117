// The table of pieces, and the changes and questions that go straight to it.
#pragma once

#include <cadre/pieces.h>

typedef struct piece_row {
    cadre_asset model;
    uint64_t mesh;
    cadre_vec3 position;
    cadre_quat rotation;
    cadre_vec3 scale;
    cadre_vec4 tint;
    bool scenery, hidden;
} piece_row;

extern const cadre_table_desc piece_table;

/// What is wrong with a row, or null.
const char *piece_fault(const piece_row *row);

/// Fills in what zeros stand for.
piece_row piece_row_of(const cadre_piece *given);

/// Writes no more than the piece's `size`.
void piece_read(const piece_row *row, cadre_piece *piece);

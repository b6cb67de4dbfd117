#include "piece_state.h"

#include <cadre/host.h>

static const cadre_field piece_fields[] = {
    CADRE_FIELD(piece_row, model),
    CADRE_FIELD(piece_row, mesh, .doc = "The key of its mesh or height field, or 0."),
    CADRE_FIELD(piece_row, position),
    CADRE_FIELD(piece_row, rotation),
    CADRE_FIELD(piece_row, scale, .initial = "[1, 1, 1]"),
    CADRE_FIELD(piece_row, tint, .initial = "[1, 1, 1, 1]"),
    CADRE_FIELD(piece_row, scenery, .doc = "It is only drawn."),
    CADRE_FIELD(piece_row, hidden, .doc = "It only collides."),
};

const cadre_table_desc piece_table = {CADRE_TABLE("pieces.placed", piece_row, piece_fields),
                                      .doc = "The pieces of the static world."};

const char *piece_fault(const piece_row *row) {
    float volume = row->scale.x * row->scale.y * row->scale.z;
    if (!row->model.hash && !row->mesh) {
        return "it has neither a model nor a mesh";
    }
    if (!isfinite(cadre_dot(row->position, row->position))) {
        return "its position is not finite";
    }
    if (!(fabsf(cadre_quat_dot(row->rotation, row->rotation) - 1) < 0.01f)) {
        return "its rotation is not finite";
    }
    if (volume == 0 || !isfinite(volume * cadre_dot(row->scale, row->scale))) {
        return "its scale is 0 along some axis, or is not finite";
    }
    return isfinite(row->tint.x + row->tint.y + row->tint.z + row->tint.w)
               ? NULL
               : "its tint is not finite";
}

piece_row piece_row_of(const cadre_piece *given) {
    cadre_piece piece;
    cadre_read_sized(&piece, sizeof piece, given);
    piece_row row = {piece.model, piece.mesh, piece.position, piece.rotation,
                     piece.scale, piece.tint, piece.scenery,  piece.hidden};
    // A rotation that was read from a piece must come back with the same bits.
    float square = cadre_quat_dot(row.rotation, row.rotation);
    if (isfinite(square) && fabsf(square - 1) > 1e-5f) {
        row.rotation = cadre_quat_normalize(row.rotation);
    }
    if (row.scale.x == 0 && row.scale.y == 0 && row.scale.z == 0) {
        row.scale = cadre_vec3_of(1, 1, 1);
    }
    if (row.tint.x == 0 && row.tint.y == 0 && row.tint.z == 0 && row.tint.w == 0) {
        row.tint = (cadre_vec4){1, 1, 1, 1};
    }
    return row;
}

void piece_read(const piece_row *row, cadre_piece *piece) {
    cadre_piece whole = {piece->size,   row->scenery,  row->hidden, row->model, row->mesh,
                         row->position, row->rotation, row->scale,  row->tint};
    memcpy(piece, &whole, piece->size < sizeof whole ? piece->size : sizeof whole);
}

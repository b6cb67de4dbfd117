// Pieces: the part of the static world that a game makes, or changes, while it runs. A piece is a
// model, or a mesh or height field of your own, at some place. Pieces collide, are navigated and
// are drawn like the level. They are state, so they are saved, rolled back and joined.
//
//     cadre_piece wall = {.model = self->wall_model, .position = {x, 0, z}};
//     cadre_place_piece(&self->pieces, tick, CADRE_NO_OWNER, key_of(x, z), wall);
//
// A piece is named as a table's row is, by an owner and a key. It goes with its owner or, without
// one, with the level. Queries and the picture see a change from the next commit on. A change that
// makes no sense, such as a position that is not finite, stops the game with an error.
#pragma once

#include <cadre/error.h>
#include <cadre/model.h>
#include <cadre/tables.h>

#define CADRE_PIECES "cadre.pieces/1"

#define CADRE_MAX_PIECES (1u << 20)
#define CADRE_MAX_MESH_VERTICES (1u << 20) ///< In one mesh, or one height field.
#define CADRE_MAX_MESH_INDICES (6u << 20)

/// The key of the first piece in a level's file. The others follow, and none has an owner.
#define CADRE_FIRST_FILE_PIECE (UINT64_C(1) << 63)

typedef struct cadre_piece {
    uint32_t size; ///< The functions below set it.
    bool scenery;  ///< It is only drawn: nothing collides with it.
    bool hidden;   ///< It only collides.
    cadre_asset model;
    /// If not 0, the key of a mesh or height field. The model, if any, then gives its material.
    uint64_t mesh;
    cadre_vec3 position;
    cadre_quat rotation; ///< All zero is the identity.
    cadre_vec3 scale;    ///< All zero is 1.
    cadre_vec4 tint;     ///< Multiplies its colour. All zero is white.
} cadre_piece;

/// Triangles, anticlockwise from the front. The arrays are copied.
typedef struct cadre_piece_mesh {
    uint32_t size;
    uint32_t vertex_count, index_count;
    const cadre_vec3 *positions;
    const uint32_t *indices;
    const cadre_vec3 *normals; ///< Optional, like the next two. Without them it is shaded flat.
    const cadre_vec2 *uvs;
    const cadre_vec4 *colours; ///< Linear.
} cadre_piece_mesh;

/// A grid of points. The one in column x and row z is at (x * spacing, its height, z * spacing).
typedef struct cadre_height_field {
    uint32_t size;
    uint32_t columns, rows; ///< At least 2 each.
    float spacing;
    const float *heights;      ///< Row after row.
    const cadre_vec4 *colours; ///< Optional; linear.
} cadre_height_field;

/// A mesh or height field, ready for use.
typedef struct cadre_piece_geometry {
    uint32_t size;
    /// It has one node and one part. A height field's triangles go cell by cell, row after row, and
    /// each cell's two share the edge from (x + 1, z) to (x, z + 1). Its `content_hash` depends on
    /// the geometry alone.
    const cadre_model *model;
    cadre_height_field field; ///< All zero for a mesh.
} cadre_piece_geometry;

/// A piece as collision, navigation and the view see it.
typedef struct cadre_standing_piece {
    cadre_row_key id;
    cadre_piece piece; ///< With its rotation, scale and tint filled in.
    /// Its geometry's model, or else its asset's. Null if that is missing: it is then nowhere.
    const cadre_model *model;
    const cadre_piece_geometry *geometry; ///< Null unless it has a `mesh`.
    cadre_box bounds;                     ///< In the world.
} cadre_standing_piece;

typedef void cadre_slot_visitor(void *user, uint32_t slot);

typedef struct cadre_pieces {
    uint32_t size;
    void *self;

    // Changes. [think phase, or update and commit phases of a type that is not parallel]

    /// Adds a piece, or replaces the one with this owner and key.
    void (*place)(void *self, const cadre_tick *tick, cadre_entity owner, uint64_t key,
                  const cadre_piece *piece);

    /// False if there was none.
    bool (*remove)(void *self, const cadre_tick *tick, cadre_entity owner, uint64_t key);

    /// Each makes or replaces the geometry with this key, which is not 0. It lasts until it is
    /// removed or the level changes, and any number of pieces may use it.
    void (*set_mesh)(void *self, const cadre_tick *tick, uint64_t key,
                     const cadre_piece_mesh *mesh);
    void (*set_height_field)(void *self, const cadre_tick *tick, uint64_t key,
                             const cadre_height_field *field);

    /// Digs or raises one point of a height field. A point outside it is ignored.
    void (*set_height)(void *self, const cadre_tick *tick, uint64_t key, uint32_t column,
                       uint32_t row, float height);

    bool (*remove_mesh)(void *self, const cadre_tick *tick, uint64_t key);

    // Questions about the state as it is now. [any phase and thread]

    bool (*find)(void *self, const cadre_tick *tick, cadre_entity owner, uint64_t key,
                 cadre_piece *piece);

    /// Moves to the next piece of the cursor's owner; false after the last.
    bool (*next)(void *self, const cadre_tick *tick, cadre_cursor *at, cadre_piece *piece);

    /// 0 outside the field.
    float (*height)(void *self, const cadre_tick *tick, uint64_t key, uint32_t column,
                    uint32_t row);

    // For plugins that derive something from the pieces, in their `refresh`. These show the last
    // commit or restore, and what they return lasts until the next one. [any thread]

    /// The piece in a slot; null past the last. Slots have no gaps, so a piece may move to another
    /// when one is removed. Their order depends on the state alone.
    const cadre_standing_piece *(*standing)(void *self, uint32_t slot);

    /// Shows each slot whose piece or geometry has changed since `*since`, and updates that number,
    /// which starts at 0 and is no state. Returns how many slots there are.
    uint32_t (*changes)(void *self, uint64_t *since, cadre_slot_visitor *visit, void *user);
} cadre_pieces;

static inline void cadre_place_piece(const cadre_pieces *pieces, const cadre_tick *tick,
                                     cadre_entity owner, uint64_t key, cadre_piece piece) {
    piece.size = sizeof piece;
    pieces->place(pieces->self, tick, owner, key, &piece);
}

static inline bool cadre_find_piece(const cadre_pieces *pieces, const cadre_tick *tick,
                                    cadre_entity owner, uint64_t key, cadre_piece *piece) {
    piece->size = sizeof *piece;
    return pieces->find(pieces->self, tick, owner, key, piece);
}

static inline bool cadre_next_piece(const cadre_pieces *pieces, const cadre_tick *tick,
                                    cadre_cursor *at, cadre_piece *piece) {
    piece->size = sizeof *piece;
    return pieces->next(pieces->self, tick, at, piece);
}

static inline void cadre_set_mesh(const cadre_pieces *pieces, const cadre_tick *tick, uint64_t key,
                                  cadre_piece_mesh mesh) {
    mesh.size = sizeof mesh;
    pieces->set_mesh(pieces->self, tick, key, &mesh);
}

static inline void cadre_set_height_field(const cadre_pieces *pieces, const cadre_tick *tick,
                                          uint64_t key, cadre_height_field field) {
    field.size = sizeof field;
    pieces->set_height_field(pieces->self, tick, key, &field);
}

// Meshes and height fields as state: a row that describes each, and its numbers in rows of a fixed
// length, so that digging at one point changes one row.
#pragma once

#include <cadre/pieces.h>

/// Its floats are its positions or heights, and then the normals, UVs and colours that it has.
typedef struct mesh_row {
    uint64_t stamp;  ///< Differs whenever its numbers do.
    uint32_t serial; ///< The upper half of its numbers' keys. Under the key 0, the last one given.
    uint32_t vertex_count, index_count;
    uint32_t columns, rows; ///< 0 for a mesh.
    float spacing;
    bool normals, uvs, colours;
} mesh_row;

extern const cadre_table_desc mesh_table, float_table, index_table;

/// The tables, and who calls.
typedef struct mesh_store {
    const cadre_tables *tables;
    const cadre_tick *tick;
} mesh_store;

void mesh_store_set_mesh(mesh_store store, uint64_t key, const cadre_piece_mesh *given);
void mesh_store_set_field(mesh_store store, uint64_t key, const cadre_height_field *given);
void mesh_store_set_height(mesh_store store, uint64_t key, uint32_t column, uint32_t row,
                           float height);
float mesh_store_height(mesh_store store, uint64_t key, uint32_t column, uint32_t row);
bool mesh_store_remove(mesh_store store, uint64_t key);

size_t mesh_float_count(const mesh_row *mesh);

/// Whether its counts are possible and all of its numbers are there, since it may come from a file.
bool mesh_store_is_whole(mesh_store store, const mesh_row *mesh);

/// Copies a whole mesh's numbers out. False if a float is not finite or an index is out of range.
bool mesh_store_read(mesh_store store, const mesh_row *mesh, float *floats, uint32_t *indices);

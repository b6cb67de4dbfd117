// Finds a mesh by a hash of what it is made from, and prepares it if it is new.
#include "meshes.h"

#include "shells.h"

#include <xxhash.h>

/// Some cells of a height field.
typedef struct patch {
    uint32_t column, row, columns, rows, field_columns;
    float spacing;
} patch;

static const cadre_height_field *field_of(const cadre_standing_piece *piece) {
    return piece->geometry && piece->geometry->field.heights ? &piece->geometry->field : NULL;
}

static uint32_t patches_along(uint32_t points) {
    return (points - 1 + PATCH_CELLS - 1) / PATCH_CELLS;
}

uint32_t mesh_count_of(const cadre_standing_piece *piece) {
    if (!piece->model || piece->piece.scenery) {
        return 0;
    }
    const cadre_height_field *field = field_of(piece);
    return field ? patches_along(field->columns) * patches_along(field->rows) : 1;
}

static uint32_t cells_from(uint32_t first, uint32_t points) {
    return points - 1 - first < PATCH_CELLS ? points - 1 - first : PATCH_CELLS;
}

static patch patch_of(const cadre_height_field *field, uint32_t which) {
    uint32_t column = which % patches_along(field->columns) * PATCH_CELLS;
    uint32_t row = which / patches_along(field->columns) * PATCH_CELLS;
    return (patch){column,
                   row,
                   cells_from(column, field->columns),
                   cells_from(row, field->rows),
                   field->columns,
                   field->spacing};
}

static uint64_t key_of(const cadre_standing_piece *piece, uint32_t which) {
    const cadre_height_field *field = field_of(piece);
    if (!field) {
        return piece->geometry ? piece->model->content_hash : piece->piece.model.hash;
    }
    patch cells = patch_of(field, which);
    uint64_t key = XXH3_64bits(&cells, sizeof cells);
    for (size_t row = cells.row; row <= cells.row + cells.rows; row++) {
        key = XXH3_64bits_withSeed(field->heights + row * field->columns + cells.column,
                                   (cells.columns + 1) * sizeof(float), key);
    }
    return key;
}

static cadre_vec3 point_at(const cadre_height_field *field, uint32_t column, uint32_t row) {
    return (cadre_vec3){(float)column * field->spacing,
                        field->heights[(size_t)row * field->columns + column],
                        (float)row * field->spacing};
}

static prepared_level *prepare_patch(const cadre_host *host, const cadre_height_field *field,
                                     patch cells) {
    uint32_t count = 2 * cells.columns * cells.rows;
    cadre_triangle *triangles = cadre_allocate(host, count, sizeof *triangles);
    if (!triangles) {
        return NULL;
    }
    cadre_triangle *next = triangles;
    for (uint32_t z = cells.row; z < cells.row + cells.rows; z++) {
        for (uint32_t x = cells.column; x < cells.column + cells.columns; x++) {
            cadre_vec3 along = point_at(field, x + 1, z);
            cadre_vec3 across = point_at(field, x, z + 1);
            *next++ = (cadre_triangle){point_at(field, x, z), across, along};
            *next++ = (cadre_triangle){along, across, point_at(field, x + 1, z + 1)};
        }
    }
    return level_adopt(host, triangles, count);
}

static bool prepare(const cadre_host *host, const cadre_standing_piece *piece, uint32_t which,
                    shared_mesh *mesh) {
    const cadre_height_field *field = field_of(piece);
    if (field) {
        patch cells = patch_of(field, which);
        mesh->patch_row = 2 * cells.columns;
        mesh->field_row = 2 * (field->columns - 1);
        mesh->first = cells.row * mesh->field_row + 2 * cells.column;
        mesh->prepared = prepare_patch(host, field, cells);
        return mesh->prepared != NULL;
    }
    cadre_error error;
    mesh->prepared = level_prepare(host, piece->model, &error);
    if (!mesh->prepared) {
        return false;
    }
    mesh->prepared->closed_above = shells_find(host, &mesh->prepared->solid, false);
    return mesh->prepared->closed_above != NULL;
}

/// Where a key is, or belongs.
static uint32_t place_of(const mesh_store *store, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t high = store->by_key.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (store->by_key.items[middle]->key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void destroy(const cadre_host *host, shared_mesh *mesh) {
    level_free(host, mesh->prepared);
    cadre_free(host, mesh);
}

shared_mesh *meshes_acquire(mesh_store *store, const cadre_standing_piece *piece, uint32_t which) {
    uint64_t key = key_of(piece, which);
    uint32_t place = place_of(store, key);
    if (place < store->by_key.count && store->by_key.items[place]->key == key) {
        store->by_key.items[place]->users++;
        return store->by_key.items[place];
    }
    shared_mesh *mesh = cadre_allocate(store->host, 1, sizeof *mesh);
    if (!mesh) {
        return NULL;
    }
    if (!prepare(store->host, piece, which, mesh) ||
        !CADRE_RESERVE(store->host, store->by_key, store->by_key.count + 1)) {
        destroy(store->host, mesh);
        return NULL;
    }
    mesh->key = key;
    mesh->users = 1;
    shared_mesh **at = &store->by_key.items[place];
    memmove(at + 1, at, (store->by_key.count++ - place) * sizeof(shared_mesh *));
    return *at = mesh;
}

void meshes_release(mesh_store *store, shared_mesh *mesh) {
    if (--mesh->users) {
        return;
    }
    uint32_t place = place_of(store, mesh->key);
    shared_mesh **at = &store->by_key.items[place];
    memmove(at, at + 1, (--store->by_key.count - place) * sizeof(shared_mesh *));
    destroy(store->host, mesh);
}

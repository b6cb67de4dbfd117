#include "standing.h"

#include <cadre/scene.h>

#include <stdlib.h>

enum {
    BLOCK_LENGTH = 128
};

const cadre_model *standing_model(const standing_pieces *self, cadre_asset asset) {
    return asset.hash == cadre_name_of(CADRE_CUBE).hash
               ? &self->cube.model
               : self->assets->model(self->assets->self, asset);
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = ((const keyed_geometry *)left)->key;
    uint64_t b = ((const keyed_geometry *)right)->key;
    return (a > b) - (a < b);
}

static geometry *find_geometry(const geometry_list *list, uint64_t key) {
    const keyed_geometry *found = list->count ? bsearch(&(keyed_geometry){.key = key}, list->items,
                                                        list->count, sizeof *found, compare_keys)
                                              : NULL;
    return found ? found->built : NULL;
}

/// Finds a slot's model and bounds, and marks it as changed.
static void stand(standing_pieces *self, uint32_t slot) {
    cadre_standing_piece *shown = &self->slots.items[slot].shown;
    const cadre_piece *piece = &shown->piece;
    piece_row row = {piece->model,    piece->mesh,  piece->position,
                     piece->rotation, piece->scale, .tint = piece->tint};
    const geometry *built = piece->mesh ? find_geometry(&self->geometries, piece->mesh) : NULL;
    shown->geometry = built ? &built->shown : NULL;
    shown->model = built ? built->shown.model : NULL;
    if (!piece->mesh) {
        shown->model = standing_model(self, piece->model);
    }
    if (piece_fault(&row)) {
        shown->model = NULL;
    }
    shown->bounds = (cadre_box){0};
    if (shown->model) {
        cadre_affine frame =
            cadre_affine_of((cadre_transform){piece->position, piece->rotation, piece->scale});
        shown->bounds = cadre_affine_box(&frame, shown->model->bounds);
    }
    self->slots.items[slot].revision = self->revision;
    self->block_revisions.items[slot / BLOCK_LENGTH] = self->revision;
}

static bool is_unchanged(const cadre_standing_piece *shown, cadre_row_key id,
                         const piece_row *row) {
    const cadre_piece *piece = &shown->piece;
    size_t placement = offsetof(piece_row, scenery) - offsetof(piece_row, model);
    return piece->size && shown->id.key == id.key &&
           cadre_entity_equal(shown->id.owner, id.owner) && piece->scenery == row->scenery &&
           piece->hidden == row->hidden &&
           memcmp((const char *)piece + offsetof(cadre_piece, model), row, placement) == 0;
}

static void take_run(void *user, const cadre_run *run) {
    standing_pieces *self = user;
    for (uint32_t i = 0; i < run->count; i++) {
        const piece_row *row = (const piece_row *)run->rows + i;
        cadre_standing_piece *shown = &self->slots.items[run->first + i].shown;
        if (!is_unchanged(shown, cadre_run_key(run, i), row)) {
            shown->id = cadre_run_key(run, i);
            shown->piece.size = sizeof shown->piece;
            piece_read(row, &shown->piece);
            stand(self, run->first + i);
        }
    }
}

static bool resize(standing_pieces *self, uint32_t count) {
    if (!CADRE_RESERVE(self->host, self->slots, count) ||
        !CADRE_RESERVE(self->host, self->block_revisions, count / BLOCK_LENGTH + 1)) {
        return false;
    }
    while (self->slots.count < count) {
        self->slots.items[self->slots.count++] = (standing_slot){0};
    }
    self->slots.count = count;
    return true;
}

static bool is_same_mesh(const mesh_row *a, const mesh_row *b) {
    return a->stamp == b->stamp && a->vertex_count == b->vertex_count &&
           a->index_count == b->index_count && a->columns == b->columns &&
           a->spacing == b->spacing && a->normals == b->normals && a->uvs == b->uvs &&
           a->colours == b->colours;
}

/// Keeps what has not changed, and leaves the rest of `old` marked as outdated.
static bool list_geometries(standing_pieces *self, mesh_store store, const geometry_list *old) {
    for (uint32_t i = 0; i < old->count; i++) {
        old->items[i].built->outdated = true;
    }
    uint64_t room = (uint64_t)store.tables->count(store.tick, &mesh_table) + 1;
    if (!CADRE_RESERVE(self->host, self->geometries, room)) {
        return false;
    }
    cadre_cursor at = {.started = true}; // The key 0 is no mesh's.
    for (const mesh_row *row; (row = store.tables->next(store.tick, &mesh_table, &at));) {
        geometry *built = find_geometry(old, at.key);
        if (!built || !is_same_mesh(&built->source, row)) {
            built = geometry_build(self->host, store, row);
        }
        if (!built) {
            return false;
        }
        built->outdated = false;
        self->geometries.items[self->geometries.count++] = (keyed_geometry){at.key, built};
    }
    return true;
}

static bool refresh_geometries(standing_pieces *self, mesh_store store) {
    geometry_list old = self->geometries;
    self->geometries = (geometry_list){0};
    bool listed = list_geometries(self, store, &old);
    for (uint32_t slot = 0; slot < self->slots.count; slot++) {
        const cadre_standing_piece *shown = &self->slots.items[slot].shown;
        const geometry *used = (const geometry *)shown->geometry;
        if (used ? used->outdated
                 : shown->piece.mesh && find_geometry(&self->geometries, shown->piece.mesh)) {
            stand(self, slot);
        }
    }
    for (uint32_t i = 0; i < old.count; i++) {
        if (old.items[i].built->outdated) {
            geometry_free(self->host, old.items[i].built);
        }
    }
    cadre_free(self->host, old.items);
    return listed;
}

static void ignore_run(void *user, const cadre_run *run) {
    (void)user, (void)run;
}

bool standing_refresh(standing_pieces *self, mesh_store store) {
    const cadre_tables *tables = store.tables;
    uint64_t meshes_now = self->meshes_seen;
    uint64_t pieces_now = self->pieces_seen;
    tables->changes(store.tick, &mesh_table, &meshes_now, ignore_run, NULL);
    uint32_t count = tables->changes(store.tick, &piece_table, &pieces_now, ignore_run, NULL);
    if (meshes_now == self->meshes_seen && pieces_now == self->pieces_seen) {
        return true;
    }
    self->revision++;
    if (!resize(self, count)) {
        return false;
    }
    bool built = meshes_now == self->meshes_seen || refresh_geometries(self, store);
    self->meshes_seen = built ? meshes_now : 0;
    tables->changes(store.tick, &piece_table, &self->pieces_seen, take_run, self);
    return built;
}

uint32_t standing_changes(const standing_pieces *self, uint64_t *since, cadre_slot_visitor *visit,
                          void *user) {
    uint32_t count = self->slots.count;
    for (uint32_t slot = 0; *since != self->revision && slot < count; slot++) {
        if (slot % BLOCK_LENGTH == 0 &&
            self->block_revisions.items[slot / BLOCK_LENGTH] <= *since) {
            slot += BLOCK_LENGTH - 1;
        } else if (self->slots.items[slot].revision > *since) {
            visit(user, slot);
        }
    }
    *since = self->revision;
    return count;
}

void standing_free(standing_pieces *self) {
    for (uint32_t i = 0; i < self->geometries.count; i++) {
        geometry_free(self->host, self->geometries.items[i].built);
    }
    cadre_free(self->host, self->geometries.items);
    cadre_free(self->host, self->slots.items);
    cadre_free(self->host, self->block_revisions.items);
}

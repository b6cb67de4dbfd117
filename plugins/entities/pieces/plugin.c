// Provides <cadre/pieces.h>.
#include "standing.h"

#include <cadre/plugin.h>

#include <inttypes.h>

typedef struct context {
    cadre_tables tables;
    cadre_assets assets;
    standing_pieces standing;
} context;

static mesh_store store_of(void *self, const cadre_tick *tick) {
    return (mesh_store){&((context *)self)->tables, tick};
}

static void place(void *self, const cadre_tick *tick, cadre_entity owner, uint64_t key,
                  const cadre_piece *piece) {
    context *own = self;
    piece_row row = piece_row_of(piece);
    const char *fault = piece_fault(&row);
    if (fault) {
        cadre_stop(tick, "placed the piece %" PRIu64 ", but %s", key, fault);
    } else if (row.model.hash && !standing_model(&own->standing, row.model)) {
        const cadre_host *host = own->standing.host;
        const char *name = host->spell(host, (cadre_name){row.model.hash});
        cadre_stop(tick, "placed the piece %" PRIu64 ", but its model%s%s is no model of this game",
                   key, name ? " " : "", name ? name : "");
    } else if (own->tables.count(tick, &piece_table) >= CADRE_MAX_PIECES &&
               !own->tables.find(tick, &piece_table, owner, key)) {
        cadre_stop(tick, "placed a piece past the limit of %u", CADRE_MAX_PIECES);
    } else {
        *(piece_row *)own->tables.put(tick, &piece_table, owner, key) = row;
    }
}

static bool remove_piece(void *self, const cadre_tick *tick, cadre_entity owner, uint64_t key) {
    return ((context *)self)->tables.remove(tick, &piece_table, owner, key);
}

static bool find(void *self, const cadre_tick *tick, cadre_entity owner, uint64_t key,
                 cadre_piece *piece) {
    const piece_row *row = ((context *)self)->tables.find(tick, &piece_table, owner, key);
    if (row) {
        piece_read(row, piece);
    }
    return row != NULL;
}

static bool next(void *self, const cadre_tick *tick, cadre_cursor *at, cadre_piece *piece) {
    const piece_row *row = ((context *)self)->tables.next(tick, &piece_table, at);
    if (row) {
        piece_read(row, piece);
    }
    return row != NULL;
}

static void set_mesh(void *self, const cadre_tick *tick, uint64_t key,
                     const cadre_piece_mesh *mesh) {
    mesh_store_set_mesh(store_of(self, tick), key, mesh);
}

static void set_height_field(void *self, const cadre_tick *tick, uint64_t key,
                             const cadre_height_field *field) {
    mesh_store_set_field(store_of(self, tick), key, field);
}

static void set_height(void *self, const cadre_tick *tick, uint64_t key, uint32_t column,
                       uint32_t row, float value) {
    mesh_store_set_height(store_of(self, tick), key, column, row, value);
}

static bool remove_mesh(void *self, const cadre_tick *tick, uint64_t key) {
    return mesh_store_remove(store_of(self, tick), key);
}

static float height(void *self, const cadre_tick *tick, uint64_t key, uint32_t column,
                    uint32_t row) {
    return mesh_store_height(store_of(self, tick), key, column, row);
}

static const cadre_standing_piece *standing(void *self, uint32_t slot) {
    const standing_pieces *all = &((context *)self)->standing;
    return slot < all->slots.count ? &all->slots.items[slot].shown : NULL;
}

static uint32_t changes(void *self, uint64_t *since, cadre_slot_visitor *visit, void *user) {
    return standing_changes(&((context *)self)->standing, since, visit, user);
}

static bool refresh(const cadre_tick *tick) {
    return standing_refresh(&((context *)tick->self)->standing, store_of(tick->self, tick));
}

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    context *own = self;
    own->standing.host = host;
    own->standing.assets = &own->assets;
    geometry_make_cube(&own->standing.cube);
    return true;
}

static void close_plugin(void *self) {
    standing_free(&((context *)self)->standing);
}

static const cadre_pieces pieces = {
    .size = sizeof pieces,
    .place = place,
    .remove = remove_piece,
    .set_mesh = set_mesh,
    .set_height_field = set_height_field,
    .set_height = set_height,
    .remove_mesh = remove_mesh,
    .find = find,
    .next = next,
    .height = height,
    .standing = standing,
    .changes = changes,
};

CADRE_PLUGIN("pieces", "1.1.0", .context_size = sizeof(context),
             .needs = CADRE_NEEDS(CADRE_NEED(context, tables, CADRE_TABLES),
                                  CADRE_NEED(context, assets, CADRE_ASSETS)),
             .provides = CADRE_PROVIDES({CADRE_PIECES, &pieces}), .open = open_plugin,
             .close = close_plugin,
             .tables = CADRE_LIST(&piece_table, &mesh_table, &float_table, &index_table),
             .refresh = refresh)

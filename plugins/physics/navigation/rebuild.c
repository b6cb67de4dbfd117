// Finds the tiles that the pieces have changed, bakes those whose turn it is, and assembles the
// mesh.
#include "rebuild.h"

typedef struct built_tile {
    uint64_t signature;
} built_tile;

static const cadre_field built_tile_fields[] = {CADRE_FIELD(built_tile, signature)};
const cadre_table_desc built_tiles_table = {
    CADRE_TABLE("navigation.tiles", built_tile, built_tile_fields),
    .doc = "A hash of the triangles that each tile with pieces was last built from"};

static const cadre_host *host_of(const rebuilder *work) {
    return work->levels->host;
}

static uint32_t count_of(tile_range range) {
    return range.columns * range.rows;
}

/// CADRE_NO_INDEX outside the range.
static uint32_t index_in(tile_range range, int32_t column, int32_t row) {
    uint32_t x = (uint32_t)column - (uint32_t)range.column;
    uint32_t z = (uint32_t)row - (uint32_t)range.row;
    return x < range.columns && z < range.rows ? z * range.columns + x : CADRE_NO_INDEX;
}

static tile_place place_of(const rebuilder *work, uint32_t index) {
    tile_range range = work->range;
    return (tile_place){work->own->header->x, work->own->header->z,
                        range.column + (int32_t)(index % range.columns),
                        range.row + (int32_t)(index / range.columns)};
}

static uint64_t key_of(tile_place place) {
    return (uint64_t)(uint32_t)place.row << 32 | (uint32_t)place.column;
}

static uint32_t index_of_key(const rebuilder *work, uint64_t key) {
    return index_in(work->range, (int32_t)(uint32_t)key, (int32_t)(uint32_t)(key >> 32));
}

static void free_record(const rebuilder *work, tile_record *record) {
    tile_free(host_of(work), &record->latest.tile);
    tile_free(host_of(work), &record->earlier.tile);
}

void rebuild_clear(rebuilder *work) {
    for (uint32_t i = 0; i < count_of(work->range); i++) {
        free_record(work, &work->records[i]);
    }
    cadre_free(host_of(work), work->records);
    cadre_free(host_of(work), work->shown);
    cadre_free(host_of(work), work->orders.items);
    navmesh_free(host_of(work), &work->level.mesh);
    baker_free(&work->baker);
    *work = (rebuilder){work->levels, work->tables, work->tiles_per_tick, .refused = work->refused};
}

// The grid

/// The tiles that a box affects, as a box of whole columns in x and rows in z.
static cadre_box tiles_near(const rebuilder *work, cadre_box box) {
    const nav_header *header = work->own->header;
    float side = tile_side(&header->agent);
    // A little more than the baker looks at, for rounding.
    float reach = lattice_reach(&header->agent) + header->agent.cell_size;
    return (cadre_box){{floorf((box.min.x - reach - header->x) / side), 0,
                        floorf((box.min.z - reach - header->z) / side)},
                       {floorf((box.max.x + reach - header->x) / side), 0,
                        floorf((box.max.z + reach - header->z) / side)}};
}

static bool choose_range(const rebuilder *work, cadre_box pieces, tile_range *range,
                         cadre_error *error) {
    const nav_header *header = work->own->header;
    cadre_box tiles = tiles_near(work, pieces);
    if (header->polygon_count) {
        cadre_box own = {{0, 0, 0}, {(float)header->columns - 1, 0, (float)header->rows - 1}};
        tiles = cadre_box_union(tiles, own);
    }
    float columns = tiles.max.x - tiles.min.x + 1;
    float rows = tiles.max.z - tiles.min.z + 1;
    if (!baker_accepts(pieces, columns, rows, error)) {
        return false;
    }
    *range =
        (tile_range){(int32_t)tiles.min.x, (int32_t)tiles.min.z, (uint32_t)columns, (uint32_t)rows};
    return true;
}

static bool move_to_range(rebuilder *work, tile_range range) {
    if (memcmp(&range, &work->range, sizeof range) == 0) {
        return true;
    }
    tile_record *records = cadre_allocate(host_of(work), count_of(range), sizeof *records);
    cadre_free(host_of(work), work->shown);
    work->shown = cadre_allocate(host_of(work), count_of(range), sizeof *work->shown);
    if (!records || !work->shown) {
        cadre_free(host_of(work), records);
        return false;
    }
    for (uint32_t i = 0; i < count_of(work->range); i++) {
        tile_place place = place_of(work, i);
        uint32_t index = index_in(range, place.column, place.row);
        if (index == CADRE_NO_INDEX) {
            free_record(work, &work->records[i]);
        } else {
            records[index] = work->records[i];
        }
    }
    cadre_free(host_of(work), work->records);
    work->records = records;
    work->range = range;
    work->stale = work->must_assemble = true;
    return true;
}

static void note_pieces(void *user, const cadre_box *box) {
    rebuilder *work = user;
    tile_range range = work->range;
    cadre_box all = {{(float)range.column, 0, (float)range.row},
                     {(float)range.column + (float)range.columns - 1, 0,
                      (float)range.row + (float)range.rows - 1}};
    cadre_box near = tiles_near(work, *box);
    work->stale = true;
    if (!cadre_box_overlaps(near, all)) {
        return;
    }
    near = (cadre_box){cadre_vec3_max(near.min, all.min), cadre_vec3_min(near.max, all.max)};
    for (int32_t row = (int32_t)near.min.z; row <= (int32_t)near.max.z; row++) {
        for (int32_t column = (int32_t)near.min.x; column <= (int32_t)near.max.x; column++) {
            work->records[index_in(range, column, row)].signed_now = false;
        }
    }
}

static void note_rows(void *user, const cadre_run *run) {
    (void)run;
    rebuilder *work = user;
    work->stale = true;
}

// Whose turn it is

static bool sign_tiles(rebuilder *work) {
    for (uint32_t i = 0; i < count_of(work->range); i++) {
        tile_record *record = &work->records[i];
        if (!record->signed_now &&
            !baker_sign(&work->baker, place_of(work, i), &record->signature)) {
            return false;
        }
        record->signed_now = true;
        record->due = record->signature != 0;
    }
    return true;
}

/// Returns a number that changes whenever the rows do.
static uint64_t read_rows(rebuilder *work, const cadre_tick *tick) {
    uint64_t sum = 0;
    cadre_cursor at = {0};
    work->has_unused_rows = false;
    for (const built_tile *row; (row = work->tables->next(tick, &built_tiles_table, &at));) {
        uint32_t index = index_of_key(work, at.key);
        if (index == CADRE_NO_INDEX || !work->records[index].signature) {
            work->has_unused_rows = true;
        } else if (work->records[index].signature == row->signature) {
            work->records[index].due = false;
        }
        sum += row->signature >> 1;
    }
    return sum;
}

/// Turns begin at a tile that varies, so that pieces which never rest cannot starve the others.
static void take_turns(rebuilder *work, uint64_t start) {
    uint32_t count = count_of(work->range);
    uint32_t turns = work->row_count ? work->tiles_per_tick : UINT32_MAX;
    work->due_count = work->waiting_count = 0;
    for (uint32_t i = 0, index = (uint32_t)(start % count); i < count; i++) {
        tile_record *record = &work->records[index];
        work->due_count += record->due;
        bool waits = record->due && work->due_count > turns;
        work->must_assemble |= waits != record->waits;
        work->waiting_count += waits;
        record->waits = waits;
        index = index + 1 == count ? 0 : index + 1;
    }
}

// Building

static bool is_built_for(const signed_tile *made, uint64_t signature) {
    return made->built && made->signature == signature;
}

static bool renew_tile(rebuilder *work, uint32_t index) {
    tile_record *record = &work->records[index];
    signed_tile replaced = record->latest;
    record->latest = record->earlier;
    record->earlier = replaced;
    work->must_assemble = true;
    if (is_built_for(&record->latest, record->signature)) {
        return true;
    }
    tile_free(host_of(work), &record->latest.tile);
    record->latest = (signed_tile){.signature = record->signature, .built = true};
    tile_place place = place_of(work, index);
    if (record->signature) {
        return CADRE_APPEND(host_of(work), work->orders, (tile_order){place, &record->latest.tile});
    }
    const nav_header *header = work->own->header;
    uint32_t own =
        index_in((tile_range){0, 0, header->columns, header->rows}, place.column, place.row);
    return own == CADRE_NO_INDEX ||
           tile_extract(host_of(work), work->own, own, &record->latest.tile);
}

static bool build_tiles(rebuilder *work) {
    work->orders.count = 0;
    for (uint32_t i = 0; i < count_of(work->range); i++) {
        const tile_record *record = &work->records[i];
        if (!record->waits && !is_built_for(&record->latest, record->signature) &&
            !renew_tile(work, i)) {
            return false;
        }
    }
    return !work->orders.count ||
           baker_run(&work->baker, work->orders.items, work->orders.count, true);
}

static bool assemble(rebuilder *work) {
    for (uint32_t i = 0; i < count_of(work->range); i++) {
        work->shown[i] = work->records[i].waits ? (nav_tile){0} : work->records[i].latest.tile;
    }
    nav_header header = *work->own->header;
    header.x += (float)work->range.column * tile_side(&header.agent);
    header.z += (float)work->range.row * tile_side(&header.agent);
    header.columns = work->range.columns;
    header.rows = work->range.rows;
    navmesh_free(host_of(work), &work->level.mesh);
    work->level.version = ++work->levels->versions;
    work->must_assemble = false;
    cadre_error error;
    return navmesh_assemble(host_of(work), header, work->shown, &work->level.mesh, &error);
}

static bool follow_changes(rebuilder *work, const cadre_tick *tick) {
    const cadre_collision *collision = work->levels->collision;
    collision->piece_changes(collision->self, &work->pieces_seen, note_pieces, work);
    uint32_t rows =
        work->tables->changes(tick, &built_tiles_table, &work->table_seen, note_rows, work);
    if (!work->stale && rows == work->row_count) {
        return true;
    }
    work->stale = false;
    work->row_count = rows;
    if (!sign_tiles(work)) {
        return false;
    }
    take_turns(work, read_rows(work, tick));
    return build_tiles(work) && (!work->must_assemble || assemble(work));
}

static void begin(rebuilder *work, const nav_level *own) {
    const level_store *levels = work->levels;
    rebuild_clear(work);
    work->active = true;
    work->own = &own->mesh;
    work->level = (nav_level){.asset = own->asset, .collision = own->collision};
    work->baker = (nav_baker){levels->host, levels->collision, own->asset, levels->agent, NULL};
}

bool rebuild_refresh(rebuilder *work, const cadre_tick *tick) {
    const cadre_collision *collision = work->levels->collision;
    cadre_box pieces = collision->piece_bounds(collision->self);
    const nav_level *own =
        pieces.min.x <= pieces.max.x ? levels_find(work->levels, tick->level) : NULL;
    if (!own) {
        rebuild_clear(work);
        work->refused = false;
        return true;
    }
    if (work->own != &own->mesh) {
        begin(work, own);
    }
    tile_range range;
    cadre_error error;
    if (!choose_range(work, pieces, &range, &error)) {
        if (!work->refused) {
            cadre_warn(host_of(work), "the pieces have no navmesh: %s", error.message);
        }
        work->refused = true;
        rebuild_clear(work);
        return true;
    }
    work->refused = false;
    if (!move_to_range(work, range) || !follow_changes(work, tick)) {
        rebuild_clear(work);
        return false;
    }
    return true;
}

void rebuild_record(const rebuilder *work, const cadre_tick *tick) {
    const cadre_tables *tables = work->tables;
    cadre_cursor at = {0};
    while ((!work->active || work->has_unused_rows) &&
           tables->next(tick, &built_tiles_table, &at)) {
        uint32_t index = index_of_key(work, at.key);
        if (index == CADRE_NO_INDEX || !work->records[index].signature) {
            tables->remove(tick, &built_tiles_table, CADRE_NO_OWNER, at.key);
        }
    }
    for (uint32_t i = 0; work->due_count && i < count_of(work->range); i++) {
        const tile_record *record = &work->records[i];
        if (record->due && !record->waits) {
            built_tile *row =
                tables->put(tick, &built_tiles_table, CADRE_NO_OWNER, key_of(place_of(work, i)));
            row->signature = record->signature;
        }
    }
}

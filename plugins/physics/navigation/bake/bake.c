// Gathers each tile's triangles, and shares the tiles out among the workers.
#include "bake.h"

#include <stdatomic.h>
#include <xxhash.h>

/// The tiles between two reports of progress.
#define BATCH 64

static bool find_hands(nav_baker *baker) {
    if (!baker->hands) {
        baker->hands = cadre_allocate(baker->host, baker->host->thread_count, sizeof *baker->hands);
    }
    return baker->hands != NULL;
}

void baker_free(nav_baker *baker) {
    for (uint32_t i = 0; baker->hands && i < baker->host->thread_count; i++) {
        tile_baker_free(baker->host, &baker->hands[i].baker);
        cadre_free(baker->host, baker->hands[i].triangles.items);
    }
    cadre_free(baker->host, baker->hands);
    baker->hands = NULL;
}

static bool gather(const nav_baker *baker, tile_place place, triangle_list *list) {
    float side = tile_side(&baker->agent);
    float reach = lattice_reach(&baker->agent);
    float x = place.grid_x + (float)place.column * side;
    float z = place.grid_z + (float)place.row * side;
    cadre_box box = {{x - reach, -NAVMESH_MAX_COORDINATE, z - reach},
                     {x + side + reach, NAVMESH_MAX_COORDINATE, z + side + reach}};
    const cadre_collision *collision = baker->collision;
    for (;;) {
        list->count = collision->triangles_in(collision->self, baker->level, &box, list->items,
                                              list->capacity);
        if (list->count <= list->capacity) {
            return true;
        }
        if (list->count == UINT32_MAX || !CADRE_RESERVE(baker->host, *list, list->count)) {
            return false;
        }
    }
}

/// The pieces' triangles come after the level's own.
static bool ends_with_piece(const triangle_list *list) {
    return list->count && list->items[list->count - 1].slot != CADRE_NO_INDEX;
}

bool baker_sign(nav_baker *baker, tile_place place, uint64_t *signature) {
    if (!find_hands(baker) || !gather(baker, place, &baker->hands->triangles)) {
        return false;
    }
    const triangle_list *list = &baker->hands->triangles;
    *signature = 0;
    if (!ends_with_piece(list)) {
        return true;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        // Its corners and `closed_above`.
        size_t size = sizeof(cadre_triangle) + sizeof(float);
        *signature = XXH3_64bits_withSeed(&list->items[i], size, *signature) | 1;
    }
    return true;
}

typedef struct batch {
    const nav_baker *baker;
    const tile_order *orders;
    bool with_pieces;
    atomic_bool failed;
} batch;

static void bake_tile(void *data, uint32_t index, uint32_t worker) {
    batch *work = data;
    const nav_baker *baker = work->baker;
    const tile_order *order = &work->orders[index];
    baker_hand *hand = &baker->hands[worker];
    triangle_list *list = &hand->triangles;
    if (!gather(baker, order->place, list)) {
        work->failed = true;
        return;
    }
    while (!work->with_pieces && ends_with_piece(list)) {
        list->count--;
    }
    if (list->count &&
        !tile_bake(baker->host, &hand->baker, &baker->agent, order->place, list, order->tile)) {
        work->failed = true;
    }
}

bool baker_run(nav_baker *baker, const tile_order *orders, uint32_t count, bool with_pieces) {
    if (!find_hands(baker)) {
        return false;
    }
    batch work = {baker, orders, with_pieces, false};
    baker->host->run_jobs(baker->host, bake_tile, &work, count);
    return !work.failed;
}

bool baker_accepts(cadre_box bounds, float columns, float rows, cadre_error *error) {
    cadre_vec3 far = cadre_vec3_max(cadre_vec3_abs(bounds.min), cadre_vec3_abs(bounds.max));
    if (cadre_max(far.x, cadre_max(far.y, far.z)) > NAVMESH_MAX_COORDINATE) {
        return cadre_fail(error, "the level reaches more than %.0f m from the origin",
                          (double)NAVMESH_MAX_COORDINATE);
    }
    if (columns * rows > NAVMESH_MAX_TILES) {
        cadre_vec3 size = cadre_sub(bounds.max, bounds.min);
        return cadre_fail(error,
                          "%.0f m by %.0f m is too large to bake, past the limit of %d tiles: give "
                          "distant scenery the property "
                          "\"solid\": false, or raise the navigation setting cell_size",
                          (double)size.x, (double)size.z, NAVMESH_MAX_TILES);
    }
    return true;
}

static bool bake_grid(nav_baker *baker, const nav_header *header, nav_tile *tiles,
                      cadre_bake_progress *progress, void *user, cadre_error *error) {
    uint32_t total = tile_count(header);
    for (uint32_t done = 0; done < total;) {
        tile_order orders[BATCH];
        uint32_t count = 0;
        // A batch ends with its row, so that even a small level reports its progress.
        do {
            tile_place place = {header->x, header->z, (int32_t)(done % header->columns),
                                (int32_t)(done / header->columns)};
            orders[count++] = (tile_order){place, &tiles[done++]};
        } while (count < BATCH && done % header->columns);
        if (!baker_run(baker, orders, count, false)) {
            return cadre_fail(error, "out of memory");
        }
        if (progress && !progress(user, (float)done / (float)total)) {
            return cadre_fail(error, "the bake was cancelled");
        }
    }
    return true;
}

bool baker_bake_level(nav_baker *baker, const cadre_solid_level *solid,
                      cadre_bake_progress *progress, void *user, navmesh *mesh,
                      cadre_error *error) {
    cadre_vec3 size = cadre_sub(solid->bounds.max, solid->bounds.min);
    float columns = floorf(size.x / tile_side(&baker->agent)) + 1;
    float rows = floorf(size.z / tile_side(&baker->agent)) + 1;
    if (!baker_accepts(solid->bounds, columns, rows, error)) {
        return false;
    }
    nav_header header = {.version = NAVMESH_VERSION,
                         .agent = baker->agent,
                         .geometry = geometry_hash(solid),
                         .x = solid->bounds.min.x,
                         .z = solid->bounds.min.z,
                         .columns = (uint32_t)columns,
                         .rows = (uint32_t)rows};
    memcpy(header.magic, NAVMESH_MAGIC, sizeof header.magic);
    nav_tile *tiles = cadre_allocate(baker->host, tile_count(&header), sizeof *tiles);
    if (!tiles) {
        return cadre_fail(error, "out of memory");
    }
    bool baked = bake_grid(baker, &header, tiles, progress, user, error) &&
                 navmesh_assemble(baker->host, header, tiles, mesh, error);
    for (uint32_t i = 0; i < tile_count(&header); i++) {
        tile_free(baker->host, &tiles[i]);
    }
    cadre_free(baker->host, tiles);
    return baked;
}

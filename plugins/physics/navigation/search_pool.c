// Lends out the memory for queries, and makes it as large as they turn out to need.
#include "search.h"

#define FIRST_PIECES 1024
#define MOST_PIECES (1u << 20)
#define FIRST_SHAPES 256

static void free_arrays(nav_search *search) {
    nav_ground *ground = &search->ground;
    const void *arrays[] = {search->nodes,   search->open,     search->areas,
                            search->portals, search->landings, search->waypoints,
                            search->walked,  ground->polygons, ground->tiles,
                            ground->pieces,  ground->exits,    ground->escape_queue};
    for (uint32_t i = 0; i < CADRE_COUNT(arrays); i++) {
        cadre_free(ground->host, arrays[i]);
    }
}

/// Starts afresh, with some room to spare for a mesh that grows. A failure changes nothing.
static bool make_room(nav_search *search, const nav_header *header, uint32_t pieces) {
    nav_search made = *search;
    nav_ground *ground = &made.ground;
    const cadre_host *host = ground->host;
    made.max_areas = header->polygon_count + header->polygon_count / 4 + pieces;
    made.max_tiles = tile_count(header) + tile_count(header) / 4;
    made.open_capacity = header->join_count + header->join_count / 4 + 8 * pieces;
    made.nodes = cadre_allocate(host, made.max_areas, sizeof *made.nodes);
    made.open = cadre_allocate(host, made.open_capacity, sizeof *made.open);
    made.areas = cadre_allocate(host, made.max_areas, sizeof *made.areas);
    made.landings = cadre_allocate(host, made.max_areas, sizeof *made.landings);
    made.portals = cadre_allocate(host, made.max_areas, sizeof *made.portals);
    made.waypoints = cadre_allocate(host, made.max_areas + 1, sizeof *made.waypoints);
    made.walked = cadre_allocate(host, made.max_areas, sizeof *made.walked);
    ground->query = 0;
    ground->max_pieces = pieces;
    ground->max_exits = pieces / 4;
    ground->polygons = cadre_allocate(host, made.max_areas, sizeof *ground->polygons);
    ground->tiles = cadre_allocate(host, made.max_tiles, sizeof *ground->tiles);
    ground->pieces = cadre_allocate(host, pieces, sizeof *ground->pieces);
    ground->escape_queue = cadre_allocate(host, pieces, sizeof *ground->escape_queue);
    ground->exits = cadre_allocate(host, ground->max_exits, sizeof *ground->exits);
    if (!made.nodes || !made.open || !made.areas || !made.portals || !made.landings ||
        !made.waypoints || !made.walked || !ground->polygons || !ground->tiles || !ground->pieces ||
        !ground->escape_queue || !ground->exits) {
        free_arrays(&made);
        return false;
    }
    free_arrays(search);
    *search = made;
    return true;
}

static bool fit(nav_search *search, const nav_header *header) {
    nav_ground *ground = &search->ground;
    uint32_t pieces = ground->max_pieces ? ground->max_pieces : FIRST_PIECES;
    // The queries' numbers start again long before they could wrap.
    bool fits = header->polygon_count + pieces <= search->max_areas &&
                tile_count(header) <= search->max_tiles &&
                header->join_count < search->open_capacity && ground->query < UINT32_MAX / 2;
    return CADRE_RESERVE(ground->host, ground->shapes, FIRST_SHAPES) &&
           CADRE_RESERVE(ground->host, ground->obstacles, FIRST_SHAPES) &&
           (fits || make_room(search, header, pieces));
}

nav_search *search_borrow(search_pool *pool, const nav_level *level, const link_set *links) {
    cadre_lock_take(&pool->lock);
    nav_search *search = pool->idle;
    pool->idle = search ? search->next : NULL;
    cadre_lock_release(&pool->lock);
    search = search ? search : cadre_allocate(pool->host, 1, sizeof *search);
    if (!search) {
        return NULL;
    }
    search->level = level;
    search->links = links->ends.count && links->mesh_version == level->version ? links : NULL;
    search->ground.host = pool->host;
    search->ground.mesh = &level->mesh;
    if (!fit(search, level->mesh.header)) {
        search_return(pool, search);
        return NULL;
    }
    return search;
}

void search_return(search_pool *pool, nav_search *search) {
    cadre_lock_take(&pool->lock);
    search->next = pool->idle;
    pool->idle = search;
    cadre_lock_release(&pool->lock);
}

void search_pool_free(search_pool *pool) {
    for (nav_search *search = pool->idle, *next; search; search = next) {
        next = search->next;
        free_arrays(search);
        cadre_free(pool->host, search->ground.shapes.items);
        cadre_free(pool->host, search->ground.obstacles.items);
        cadre_free(pool->host, search);
    }
}

void search_begin(nav_search *search, const cadre_tick *tick, const cadre_path_request *request) {
    search->request = request;
    search->link_kinds = search->links && CADRE_HAS(request, links) ? request->links : 0;
    search->budget = tick->budget ? *tick->budget : 0;
    search->open_count = 0;
    ground_begin(&search->ground, tick, request->ignore);
}

bool search_must_repeat(nav_search *search) {
    const nav_ground *ground = &search->ground;
    if (!ground->overflowed || ground->hopeless || ground->max_pieces == MOST_PIECES ||
        !make_room(search, ground->mesh->header, 2 * ground->max_pieces)) {
        return false;
    }
    if (ground->tick->budget) {
        *ground->tick->budget = search->budget;
    }
    return true;
}

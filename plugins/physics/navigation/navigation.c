// The navigation plugin: offers <cadre/navigation.h> and <cadre/agents.h> on the tick's level.
#include "agents/agents.h"
#include "queries.h"
#include "rebuild.h"

#include <cadre/plugin.h>

typedef struct options {
    float radius, height, step_height, max_slope, cell_size;
    uint32_t tiles_per_tick;
} options;

typedef struct context {
    options settings;
    cadre_tables tables;
    cadre_assets assets;
    cadre_collision collision;
    level_store levels;
    rebuilder pieces;
    link_set links;
    search_pool searches;
    agent_mover agents;
} context;

static const cadre_field option_fields[] = {
    CADRE_FIELD(options, radius, .initial = "0.35", .min = 0.01, .max = 20,
                .doc = "Metres that a path keeps from walls and obstacles"),
    CADRE_FIELD(options, height, .initial = "1.8", .min = 0.05, .max = 100,
                .doc = "Metres of headroom that a path needs"),
    CADRE_FIELD(options, step_height, .initial = "0.4", .min = 0, .max = 20,
                .doc = "The tallest ledge that a path climbs"),
    CADRE_FIELD(options, max_slope, .initial = "0.8", .min = 0, .max = 1.5,
                .doc = "The steepest ground that a path crosses, in radians"),
    CADRE_FIELD(options, cell_size, .min = 0, .max = 20,
                .doc = "How finely the level is examined, in metres; 0 for a third of the radius"),
    CADRE_FIELD(options, tiles_per_tick, .initial = "4", .min = 1, .max = NAVMESH_MAX_TILES,
                .doc = "The most tiles that are rebuilt in a tick when pieces change"),
};
static const cadre_layout settings = CADRE_LAYOUT("navigation", options, option_fields);

/// Null unless it has a navmesh.
static const nav_level *level_of(context *navigation, cadre_asset asset) {
    const rebuilder *pieces = &navigation->pieces;
    if (pieces->active && pieces->level.asset.hash == asset.hash) {
        return &pieces->level;
    }
    return pieces->refused ? NULL : levels_find(&navigation->levels, asset);
}

/// Null without a navmesh, or without memory.
static nav_search *borrow(context *navigation, const cadre_tick *tick) {
    const nav_level *level = level_of(navigation, tick->level);
    return level ? search_borrow(&navigation->searches, level, &navigation->links) : NULL;
}

static void give_back(context *navigation, nav_search *search) {
    if (search) {
        search_return(&navigation->searches, search);
    }
}

static cadre_path find_path(void *self, const cadre_tick *tick, const cadre_path_request *request,
                            cadre_vec3 *points, uint32_t capacity) {
    nav_search *search = borrow(self, tick);
    cadre_path path = search ? query_path(search, tick, request, points, capacity)
                             : (cadre_path){.status = CADRE_PATH_OFF_MESH};
    give_back(self, search);
    return path;
}

static bool walk(void *self, const cadre_tick *tick, cadre_vec3 from, cadre_vec3 to,
                 cadre_entity ignore, cadre_vec3 *stop) {
    if (stop) {
        *stop = from;
    }
    cadre_path_request request = {.from = from, .to = to, .ignore = ignore};
    nav_search *search = borrow(self, tick);
    bool arrived = search && query_walk(search, tick, &request, stop);
    give_back(self, search);
    return arrived;
}

static bool report(const nav_level *level, nav_spot spot, cadre_floor_point *found) {
    *found = (cadre_floor_point){level_floor(level, spot.position),
                                 level->mesh.facts[spot.polygon].region};
    return true;
}

static bool nearest(void *self, const cadre_tick *tick, cadre_vec3 point, float reach,
                    uint32_t region, cadre_floor_point *found) {
    const nav_level *level = level_of(self, tick->level);
    nav_spot spot;
    return level && navmesh_nearest(&level->mesh, point, reach, region, &spot) &&
           report(level, spot, found);
}

static bool has_region(const nav_level *level, uint32_t region) {
    return level && region > 0 && region <= level->mesh.region_count;
}

static cadre_region describe_region(void *self, const cadre_tick *tick, uint32_t region) {
    const nav_level *level = level_of(self, tick->level);
    return has_region(level, region) ? level->mesh.regions[region - 1] : (cadre_region){0};
}

static bool random_point(void *self, const cadre_tick *tick, uint32_t region, cadre_random *random,
                         cadre_floor_point *found) {
    nav_search *search = borrow(self, tick);
    nav_spot spot;
    bool chosen = search && has_region(search->level, region) &&
                  query_random_spot(search, tick, region, random, &spot) &&
                  report(search->level, spot, found);
    give_back(self, search);
    return chosen;
}

static bool random_point_near(void *self, const cadre_tick *tick, cadre_vec3 centre, float radius,
                              cadre_random *random, cadre_floor_point *found) {
    nav_search *search = borrow(self, tick);
    nav_spot spot;
    bool chosen = search && query_random_spot_near(search, tick, centre, radius, random, &spot) &&
                  report(search->level, spot, found);
    give_back(self, search);
    return chosen;
}

static uint32_t spread_points(void *self, const cadre_tick *tick, uint32_t region,
                              cadre_vec3 *points, uint32_t capacity) {
    nav_search *search = borrow(self, tick);
    uint32_t count = search ? query_spread_points(search, region, points, capacity) : 0;
    give_back(self, search);
    return count;
}

static bool describe_polygon(void *self, cadre_asset asset, uint32_t index,
                             cadre_floor_polygon *polygon) {
    const nav_level *level = level_of(self, asset);
    if (!level || index >= level->mesh.header->polygon_count) {
        return false;
    }
    polygon->region = level->mesh.facts[index].region;
    polygon->corner_count = level->mesh.polygons[index].corner_count;
    memcpy(polygon->corners, level->mesh.polygons[index].corners, sizeof polygon->corners);
    return true;
}

static bool prepare(void *self, cadre_asset level, cadre_error *error) {
    context *navigation = self;
    if (!levels_prepare(&navigation->levels, level, error)) {
        return false;
    }
    nav_search *search = search_borrow(&navigation->searches,
                                       levels_find(&navigation->levels, level), &navigation->links);
    give_back(navigation, search);
    return search || cadre_fail(error, "there is not enough memory to search for paths");
}

static bool bake(void *self, cadre_asset level, cadre_bake_progress *progress, void *user,
                 cadre_error *error) {
    const context *navigation = self;
    return levels_bake(&navigation->levels, level, progress, user, error);
}

static bool has_other_settings(void *self, cadre_asset level) {
    const context *navigation = self;
    return levels_file_has_other_settings(&navigation->levels, level);
}

static uint32_t waiting_tiles(void *self, const cadre_tick *tick) {
    (void)tick;
    const context *navigation = self;
    return navigation->pieces.waiting_count;
}

static void step(const cadre_tick *tick) {
    const context *navigation = tick->self;
    rebuild_record(&navigation->pieces, tick);
}

static bool refresh(const cadre_tick *tick) {
    context *navigation = tick->self;
    const cadre_host *host = navigation->levels.host;
    link_set *links = &navigation->links;
    if (!rebuild_refresh(&navigation->pieces, tick) || !links_find(links, host, tick)) {
        return false;
    }
    const nav_level *level = links->entities.count ? level_of(navigation, tick->level) : NULL;
    return !level || links_place(links, host, tick, &level->mesh, level->version);
}

static void move_agents(const cadre_tick *tick, const cadre_shared_batch *const *batches,
                        uint32_t count) {
    context *navigation = tick->self;
    bool any = false;
    for (uint32_t i = 0; i < count; i++) {
        any |= batches[i]->entities->count > 0;
    }
    if (!any) {
        return;
    }
    nav_search *search = borrow(navigation, tick);
    if ((!search && level_of(navigation, tick->level)) ||
        !agents_step(&navigation->agents, search, tick, batches, count)) {
        cadre_stop(tick, "ran out of memory");
    }
    give_back(navigation, search);
}

static bool open_navigation(void *self, const cadre_host *host, cadre_error *error) {
    context *navigation = self;
    const options *given = &navigation->settings;
    nav_agent agent = {given->radius, given->height, given->step_height, given->max_slope,
                       given->cell_size > 0 ? given->cell_size : given->radius / 3};
    navigation->levels = (level_store){.host = host,
                                       .assets = &navigation->assets,
                                       .collision = &navigation->collision,
                                       .agent = agent};
    navigation->pieces = (rebuilder){&navigation->levels, &navigation->tables,
                                     .tiles_per_tick = given->tiles_per_tick};
    navigation->searches.host = host;
    navigation->agents = (agent_mover){.host = host, .tables = &navigation->tables};
    if (!(agent.cell_size >= agent.radius / 32)) {
        return cadre_fail(error, "cell_size must be at least 1/32 of radius");
    }
    return agent.step_height < agent.height ||
           cadre_fail(error, "step_height must be less than height");
}

static void close_navigation(void *self) {
    context *navigation = self;
    agents_free(&navigation->agents);
    links_free(&navigation->links, navigation->levels.host);
    search_pool_free(&navigation->searches);
    rebuild_clear(&navigation->pieces);
    levels_free(&navigation->levels);
}

static const cadre_navigation table = {
    .size = sizeof table,
    .find_path = find_path,
    .walk = walk,
    .nearest = nearest,
    .region = describe_region,
    .random_point = random_point,
    .random_point_near = random_point_near,
    .spread_points = spread_points,
    .polygon = describe_polygon,
    .prepare = prepare,
    .bake = bake,
    .has_other_settings = has_other_settings,
    .waiting_tiles = waiting_tiles,
};

static const cadre_shared_vtable agents = {.size = sizeof agents,
                                           .field = &cadre_agent_layout,
                                           .place = CADRE_AFTER_UPDATES,
                                           .step = move_agents};

CADRE_PLUGIN("navigation", "1.0.0", .context_size = sizeof(context), .settings = &settings,
             .needs = CADRE_NEEDS(CADRE_NEED(context, assets, CADRE_ASSETS),
                                  CADRE_NEED(context, collision, CADRE_COLLISION),
                                  CADRE_NEED(context, tables, CADRE_TABLES)),
             .provides = CADRE_PROVIDES({CADRE_NAVIGATION, &table}, {CADRE_AGENT, &agents}),
             .open = open_navigation, .close = close_navigation,
             .tables = CADRE_LIST(&built_tiles_table, &routes_table), .step = step,
             .refresh = refresh)

// The navigation plugin: keeps one navmesh per level, and offers <cadre/navigation.h>.
#include "level.h"

#include <cadre/assets.h>
#include <cadre/plugin.h>

#include <limits.h>
#include <stdatomic.h>

typedef struct context {
    nav_agent agent; ///< The settings.
    cadre_assets assets;
    cadre_collision collision;
    const cadre_host *host;
    cadre_lock preparing;
    _Atomic(nav_level *) levels; ///< Grows at its head, so any thread can read it without a lock.
} context;

static const cadre_field agent_fields[] = {
    CADRE_FIELD(nav_agent, radius, .initial = "0.35", .min = 0.01, .max = 20,
                .doc = "Metres that a path keeps from walls and obstacles"),
    CADRE_FIELD(nav_agent, height, .initial = "1.8", .min = 0.05, .max = 100,
                .doc = "Metres of headroom that a path needs"),
    CADRE_FIELD(nav_agent, step_height, .initial = "0.4", .min = 0, .max = 20,
                .doc = "The tallest ledge that a path climbs"),
    CADRE_FIELD(nav_agent, max_slope, .initial = "0.8", .min = 0, .max = 1.5,
                .doc = "The steepest ground that a path crosses, in radians"),
    CADRE_FIELD(nav_agent, cell_size, .min = 0, .max = 20,
                .doc = "The voxels' width in metres; 0 for a third of the radius"),
};
static const cadre_layout settings = CADRE_LAYOUT("navigation", nav_agent, agent_fields);

static nav_agent agent_of(const context *navigation) {
    nav_agent agent = navigation->agent;
    agent.cell_size = agent.cell_size > 0 ? agent.cell_size : agent.radius / 3;
    return agent;
}

static const char *path_of(const context *navigation, cadre_asset level) {
    const char *path = navigation->assets.path(navigation->assets.self, level);
    return path ? path : "the level";
}

/// False for a level with no file.
static bool navmesh_path(const context *navigation, cadre_asset level, char path[PATH_MAX]) {
    const char *own = navigation->assets.path(navigation->assets.self, level);
    return own && cadre_navmesh_path(own, path, PATH_MAX);
}

/// False, with a warning if there is a file, unless it was baked from this level for this agent.
static bool read_fresh(const context *navigation, cadre_asset level, const cadre_solid_level *solid,
                       navmesh *mesh) {
    char path[PATH_MAX];
    if (!navmesh_path(navigation, level, path)) {
        return false;
    }
    nav_agent agent = agent_of(navigation);
    cadre_error fault;
    bool absent;
    bool fresh = navmesh_read(navigation->host, path, mesh, &absent, &fault) &&
                 (mesh->header->geometry == geometry_hash(solid) ||
                  cadre_fail(&fault, "the level has changed since it was baked")) &&
                 (memcmp(&mesh->header->agent, &agent, sizeof agent) == 0 ||
                  cadre_fail(&fault, "it was baked with other navigation settings"));
    if (!fresh && !absent) {
        cadre_warn(navigation->host,
                   "%s: %s; baking for this run only (`cadre bake` renews the file)", path,
                   fault.message);
    }
    if (!fresh) {
        navmesh_free(navigation->host, mesh);
    }
    return fresh;
}

static bool prepare_level(const context *navigation, nav_level *level) {
    cadre_error *error = &level->failure;
    const cadre_solid_level *solid =
        navigation->collision.solid_level(navigation->collision.self, level->asset, error);
    nav_agent agent = agent_of(navigation);
    if (!solid) {
        return false;
    }
    if (read_fresh(navigation, level->asset, solid, &level->mesh) ||
        navmesh_bake(navigation->host, &agent, solid, NULL, NULL, &level->mesh, error)) {
        level->search = search_create(navigation->host, &level->mesh);
        cadre_fail(error, "out of memory");
    }
    return level->search || cadre_fail(error, "%s: no navmesh: %s",
                                       path_of(navigation, level->asset), error->message);
}

static nav_level *known_level(context *navigation, cadre_asset asset) {
    nav_level *level = atomic_load(&navigation->levels);
    while (level && level->asset.hash != asset.hash) {
        level = level->next;
    }
    return level;
}

/// A level that fails is kept too, so that it is not baked again at every query.
static nav_level *add_level(context *navigation, cadre_asset asset, bool warn) {
    cadre_lock_take(&navigation->preparing);
    nav_level *level = known_level(navigation, asset);
    if (!level && (level = cadre_allocate(navigation->host, 1, sizeof *level)) != NULL) {
        *level = (nav_level){
            .asset = asset, .collision = &navigation->collision, .next = navigation->levels};
        if (!prepare_level(navigation, level) && warn) {
            cadre_warn(navigation->host, "%s", level->failure.message);
        }
        atomic_store(&navigation->levels, level);
    }
    cadre_lock_release(&navigation->preparing);
    return level;
}

/// Null unless it has a navmesh.
static nav_level *level_of(void *self, cadre_asset asset) {
    nav_level *level = known_level(self, asset);
    level = level || !asset.hash ? level : add_level(self, asset, true);
    return level && level->search ? level : NULL;
}

static _Thread_local const char this_thread;

/// The same, and null too for a cost function that calls back into a search.
static nav_level *lock_level(void *self, cadre_asset asset) {
    nav_level *level = level_of(self, asset);
    if (!level || level->searcher == &this_thread) {
        return NULL;
    }
    cadre_lock_take(&level->lock);
    level->searcher = &this_thread;
    return level;
}

static void unlock_level(nav_level *level) {
    level->searcher = NULL;
    cadre_lock_release(&level->lock);
}

static cadre_path find_path(void *self, const cadre_tick *tick, const cadre_path_request *request,
                            cadre_vec3 *points, uint32_t capacity) {
    cadre_path path = {.status = CADRE_PATH_OFF_MESH};
    nav_level *level = lock_level(self, tick->level);
    if (level) {
        path = level_find_path(level, tick, request, points, capacity);
        unlock_level(level);
    }
    return path;
}

static bool walk(void *self, const cadre_tick *tick, cadre_vec3 from, cadre_vec3 to,
                 cadre_entity ignore, cadre_vec3 *stop) {
    if (stop) {
        *stop = from;
    }
    nav_level *level = lock_level(self, tick->level);
    if (!level) {
        return false;
    }
    bool arrived = level_walk(
        level, tick, &(cadre_path_request){.from = from, .to = to, .ignore = ignore}, stop);
    unlock_level(level);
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
    const nav_level *level = level_of(self, tick->level);
    return has_region(level, region) &&
           report(level, navmesh_random_spot(&level->mesh, region, random), found);
}

static bool random_point_near(void *self, const cadre_tick *tick, cadre_vec3 centre, float radius,
                              cadre_random *random, cadre_floor_point *found) {
    const nav_level *level = level_of(self, tick->level);
    nav_spot spot;
    return level && navmesh_random_spot_near(&level->mesh, centre, radius, random, &spot) &&
           report(level, spot, found);
}

static uint32_t spread_points(void *self, const cadre_tick *tick, uint32_t region,
                              cadre_vec3 *points, uint32_t capacity) {
    nav_level *level = lock_level(self, tick->level);
    if (!level) {
        return 0;
    }
    uint32_t count = level_spread_points(level, region, points, capacity);
    unlock_level(level);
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

static bool prepare(void *self, cadre_asset asset, cadre_error *error) {
    const nav_level *level = add_level(self, asset, false);
    if (!level) {
        return cadre_fail(error, "%s: no navmesh: out of memory", path_of(self, asset));
    }
    return level->search || cadre_fail(error, "%s", level->failure.message);
}

static bool bake(void *self, cadre_asset level, cadre_bake_progress *progress, void *user,
                 cadre_error *error) {
    const context *navigation = self;
    char path[PATH_MAX];
    if (!navmesh_path(navigation, level, path)) {
        return cadre_fail(error, "%s has no file to put a navmesh beside",
                          path_of(navigation, level));
    }
    const cadre_solid_level *solid =
        navigation->collision.solid_level(navigation->collision.self, level, error);
    if (!solid) {
        return false;
    }
    nav_agent agent = agent_of(navigation);
    navmesh mesh = {0};
    bool baked =
        navmesh_bake(navigation->host, &agent, solid, progress, user, &mesh, error) &&
        (mesh.header->polygon_count ||
         cadre_fail(error, "no floor faces up with room for an agent %g m wide and %g m tall",
                    2 * (double)agent.radius, (double)agent.height));
    bool written = baked ? navmesh_write(&mesh, path, error)
                         : cadre_fail(error, "%s: %s", path_of(navigation, level), error->message);
    navmesh_free(navigation->host, &mesh);
    return written;
}

static bool open_navigation(void *self, const cadre_host *host, cadre_error *error) {
    context *navigation = self;
    navigation->host = host;
    nav_agent agent = agent_of(navigation);
    if (!(agent.cell_size >= agent.radius / 32)) {
        return cadre_fail(error, "cell_size must be at least 1/32 of radius");
    }
    return agent.step_height < agent.height ||
           cadre_fail(error, "step_height must be less than height");
}

static void close_navigation(void *self) {
    context *navigation = self;
    for (nav_level *level = navigation->levels, *next; level; level = next) {
        next = level->next;
        search_destroy(navigation->host, level->search);
        navmesh_free(navigation->host, &level->mesh);
        cadre_free(navigation->host, level);
    }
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
};

CADRE_PLUGIN("navigation", "1.0.0", .context_size = sizeof(context), .settings = &settings,
             .needs = CADRE_NEEDS(CADRE_NEED(context, assets, CADRE_ASSETS),
                                  CADRE_NEED(context, collision, CADRE_COLLISION)),
             .provides = CADRE_PROVIDES({CADRE_NAVIGATION, &table}), .open = open_navigation,
             .close = close_navigation)

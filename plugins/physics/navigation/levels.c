// Reads, bakes and writes the navmeshes of levels.
#include "levels.h"

#include <limits.h>
#include <stdatomic.h>

/// This many take a few seconds to bake.
#define MANY_TILES 600

static const char *path_of(const level_store *store, cadre_asset asset) {
    const char *path = store->assets->path(store->assets->self, asset);
    return path ? path : "the level";
}

/// False for a level with no file.
static bool navmesh_path(const level_store *store, cadre_asset asset, char path[PATH_MAX]) {
    const char *own = store->assets->path(store->assets->self, asset);
    return own && cadre_navmesh_path(own, path, PATH_MAX);
}

static bool has_our_settings(const level_store *store, const nav_header *header) {
    return memcmp(&header->agent, &store->agent, sizeof store->agent) == 0;
}

static bool is_fresh(const level_store *store, const navmesh *mesh, const cadre_solid_level *solid,
                     cadre_error *fault) {
    if (mesh->header->geometry != geometry_hash(solid)) {
        return cadre_fail(fault, "the level has changed since it was baked");
    }
    return has_our_settings(store, mesh->header) ||
           cadre_fail(fault, "it was baked with other navigation settings");
}

/// False, with a warning if there is a file, unless it was baked from this level for this agent.
static bool read_fresh(const level_store *store, cadre_asset asset, const cadre_solid_level *solid,
                       navmesh *mesh) {
    char path[PATH_MAX];
    if (!navmesh_path(store, asset, path)) {
        return false;
    }
    cadre_error fault;
    bool absent;
    if (navmesh_read(store->host, path, mesh, &absent, &fault) &&
        is_fresh(store, mesh, solid, &fault)) {
        return true;
    }
    if (!absent) {
        cadre_warn(
            store->host,
            "%s: %s; baking for this run only (`cadre bake LEVEL --game GAME` renews the file)",
            path, fault.message);
    }
    navmesh_free(store->host, mesh);
    return false;
}

static bool bake_mesh(const level_store *store, cadre_asset asset, const cadre_solid_level *solid,
                      cadre_bake_progress *progress, void *user, navmesh *mesh,
                      cadre_error *error) {
    nav_baker baker = {store->host, store->collision, asset, store->agent, NULL};
    bool baked = baker_bake_level(&baker, solid, progress, user, mesh, error);
    baker_free(&baker);
    return baked;
}

static void announce_long_bake(const level_store *store, cadre_asset asset,
                               const cadre_solid_level *solid) {
    cadre_vec3 size =
        cadre_scale(cadre_sub(solid->bounds.max, solid->bounds.min), 1 / tile_side(&store->agent));
    if (size.x * size.z > MANY_TILES && size.x * size.z < NAVMESH_MAX_TILES) {
        cadre_warn(store->host,
                   "%s: baking a navmesh of %.0f tiles, which takes a while; `cadre bake` does "
                   "that once and for all",
                   path_of(store, asset), (double)(size.x * size.z));
    }
}

static bool prepare(const level_store *store, nav_level *level, cadre_error *error) {
    const cadre_solid_level *solid =
        store->collision->solid_level(store->collision->self, level->asset, error);
    if (!solid) {
        return false;
    }
    if (read_fresh(store, level->asset, solid, &level->mesh)) {
        return true;
    }
    announce_long_bake(store, level->asset, solid);
    return bake_mesh(store, level->asset, solid, NULL, NULL, &level->mesh, error) ||
           cadre_fail(error, "%s: no navmesh: %s", path_of(store, level->asset), error->message);
}

static known_level *look_up(level_store *store, cadre_asset asset) {
    known_level *known = atomic_load(&store->first);
    while (known && known->level.asset.hash != asset.hash) {
        known = known->next;
    }
    return known;
}

/// A level that fails is kept too, so that it is not baked again at every query.
static known_level *add_level(level_store *store, cadre_asset asset, bool warn) {
    cadre_lock_take(&store->preparing);
    known_level *known = look_up(store, asset);
    if (!known && (known = cadre_allocate(store->host, 1, sizeof *known)) != NULL) {
        *known = (known_level){.level = {asset, store->collision, .version = ++store->versions},
                               .next = store->first};
        known->usable = prepare(store, &known->level, &known->failure);
        if (!known->usable && warn) {
            cadre_warn(store->host, "%s", known->failure.message);
        }
        atomic_store(&store->first, known);
    }
    cadre_lock_release(&store->preparing);
    return known;
}

const nav_level *levels_find(level_store *store, cadre_asset asset) {
    const known_level *known = look_up(store, asset);
    known = known ? known : add_level(store, asset, true);
    return known && known->usable ? &known->level : NULL;
}

bool levels_prepare(level_store *store, cadre_asset asset, cadre_error *error) {
    const known_level *known = add_level(store, asset, false);
    if (!known) {
        return cadre_fail(error, "%s: no navmesh: out of memory", path_of(store, asset));
    }
    return known->usable || cadre_fail(error, "%s", known->failure.message);
}

bool levels_bake(const level_store *store, cadre_asset asset, cadre_bake_progress *progress,
                 void *user, cadre_error *error) {
    char path[PATH_MAX];
    if (!navmesh_path(store, asset, path)) {
        return cadre_fail(error, "%s has no file to put a navmesh beside", path_of(store, asset));
    }
    const cadre_solid_level *solid =
        store->collision->solid_level(store->collision->self, asset, error);
    if (!solid) {
        return false;
    }
    navmesh mesh = {0};
    bool baked =
        bake_mesh(store, asset, solid, progress, user, &mesh, error) &&
        (mesh.header->polygon_count ||
         cadre_fail(error, "no floor faces up with room for an agent %g m wide and %g m tall",
                    2 * (double)store->agent.radius, (double)store->agent.height));
    bool written = baked ? navmesh_write(&mesh, path, error)
                         : cadre_fail(error, "%s: %s", path_of(store, asset), error->message);
    navmesh_free(store->host, &mesh);
    return written;
}

bool levels_file_has_other_settings(const level_store *store, cadre_asset asset) {
    char path[PATH_MAX];
    navmesh mesh = {0};
    cadre_error fault;
    bool absent;
    bool other = navmesh_path(store, asset, path) &&
                 navmesh_read(store->host, path, &mesh, &absent, &fault) &&
                 !has_our_settings(store, mesh.header);
    navmesh_free(store->host, &mesh);
    return other;
}

void levels_free(level_store *store) {
    for (known_level *known = store->first, *next; known; known = next) {
        next = known->next;
        navmesh_free(store->host, &known->level.mesh);
        cadre_free(store->host, known);
    }
}

// collision: the interface, and the levels and pieces that have been prepared for it.
#include "character.h"
#include "listing.h"
#include "shells.h"

#include <cadre/assets.h>
#include <cadre/plugin.h>
#include <os/lock.h>

#include <stdatomic.h>

typedef struct context {
    cadre_assets assets;
    cadre_searcher searcher;
    cadre_spatial spatial;
    cadre_pieces pieces;
    placed_pieces placed;
    cadre_asset placed_level; ///< The level that the pieces belong to.
    const cadre_host *host;
    const hierarchy_walker *walker;
    /// Any thread may read the list, which only grows, and at its head.
    prepared_level *_Atomic levels;
    cadre_lock preparing;
    atomic_bool warned;
} context;

static const prepared_level empty_level = {.solid.size = sizeof(cadre_solid_level)};

static prepared_level *find_level(context *c, cadre_asset asset) {
    prepared_level *level = c->levels;
    while (level && level->asset.hash != asset.hash) {
        level = level->next;
    }
    return level;
}

/// Null on failure.
static const prepared_level *level_of(context *c, cadre_asset asset, cadre_error *error) {
    prepared_level *level = find_level(c, asset);
    if (level) {
        return level;
    }
    const cadre_model *model = asset.hash ? c->assets.model(c->assets.self, asset) : NULL;
    if (!model) {
        return &empty_level;
    }
    cadre_lock_take(&c->preparing);
    level = find_level(c, asset);
    if (!level) {
        level = level_prepare(c->host, model, error);
        if (level) {
            level->asset = asset;
            level->next = c->levels;
            c->levels = level;
        } else {
            const char *path = c->assets.path(c->assets.self, asset);
            cadre_fail(error, "%s: %s", path ? path : "the level", error->message);
        }
    }
    cadre_lock_release(&c->preparing);
    return level;
}

static const cadre_solid_level *solid_level(void *self, cadre_asset asset, cadre_error *error) {
    const prepared_level *level = level_of(self, asset, error);
    return level ? &level->solid : NULL;
}

/// False, with an empty level in its place, if the level cannot be prepared.
static bool look_around(context *c, cadre_asset asset, const cadre_tick *tick,
                        const cadre_filter *filter, surroundings *around) {
    cadre_error error;
    const prepared_level *level = level_of(c, asset, &error);
    if (!level && !atomic_exchange(&c->warned, true)) {
        cadre_warn(c->host, "%s", error.message);
    }
    bool has_pieces = c->placed.slots.count && asset.hash == c->placed_level.hash;
    *around = (surroundings){.level = level ? level : &empty_level,
                             .pieces = has_pieces ? &c->placed : NULL,
                             .walker = c->walker,
                             .searcher = &c->searcher,
                             .tick = filter && filter->level_only ? NULL : tick,
                             .filter = filter ? *filter : (cadre_filter){0}};
    return level != NULL;
}

static bool cast_ray(void *self, const cadre_tick *tick, const cadre_filter *filter,
                     const cadre_ray *ray, cadre_hit *hit) {
    surroundings around;
    look_around(self, tick->level, tick, filter, &around);
    return query_ray(&around, ray, hit);
}

static uint32_t test_sight(void *self, const cadre_tick *tick, const cadre_filter *filter,
                           const cadre_sight_line *lines, uint32_t count, bool *clear) {
    surroundings around;
    look_around(self, tick->level, tick, filter, &around);
    return query_sight(&around, lines, count, clear);
}

static bool sweep(void *self, const cadre_tick *tick, const cadre_filter *filter,
                  const cadre_capsule *capsule, cadre_vec3 motion, cadre_hit *hit) {
    surroundings around;
    look_around(self, tick->level, tick, filter, &around);
    return query_sweep(&around, *capsule, motion, hit);
}

static bool overlap(void *self, const cadre_tick *tick, const cadre_filter *filter,
                    const cadre_capsule *capsule, cadre_hit *hit) {
    surroundings around;
    look_around(self, tick->level, tick, filter, &around);
    return query_overlap(&around, *capsule, HARD_OBSTACLES | ROUND_OBSTACLES, SKIN, hit);
}

/// Without its level a character stays where it is, rather than fall through the floor.
static void move(void *self, const cadre_tick *tick, cadre_mover *mover) {
    surroundings around;
    if (look_around(self, tick->level, tick, &mover->filter, &around) &&
        is_within_world(mover->position)) {
        move_character(&around, tick->dt, mover);
    }
}

static bool cast_ray_level(void *self, cadre_asset level, const cadre_ray *ray, cadre_hit *hit) {
    surroundings around;
    look_around(self, level, NULL, NULL, &around);
    return query_ray(&around, ray, hit);
}

static bool sweep_level(void *self, cadre_asset level, const cadre_capsule *capsule,
                        cadre_vec3 motion, cadre_hit *hit) {
    surroundings around;
    look_around(self, level, NULL, NULL, &around);
    return query_sweep(&around, *capsule, motion, hit);
}

/// Few games ask, so a level's shells are not found until one does.
static bool find_shells(context *c, cadre_asset asset) {
    prepared_level *level = find_level(c, asset);
    if (level && !level->closed_above) {
        cadre_lock_take(&c->preparing);
        if (!level->closed_above) {
            level->closed_above = shells_find(c->host, &level->solid, true);
        }
        cadre_lock_release(&c->preparing);
    }
    return !level || level->closed_above;
}

static uint32_t triangles_in(void *self, cadre_asset level, const cadre_box *box,
                             cadre_static_triangle *found, uint32_t capacity) {
    surroundings around;
    if (!look_around(self, level, NULL, NULL, &around) || !find_shells(self, level)) {
        return UINT32_MAX;
    }
    return list_triangles(&around, *box, found, capacity);
}

static bool piece_hit(void *self, const cadre_hit *hit, cadre_row_key *piece) {
    context *c = self;
    surroundings around;
    look_around(c, c->placed_level, NULL, NULL, &around);
    const placed_mesh *placed =
        cadre_entity_is_null(hit->entity) ? query_piece_at(&around, hit->point) : NULL;
    if (placed) {
        *piece = placed->piece;
    }
    return placed != NULL;
}

static cadre_box piece_bounds(void *self) {
    const context *c = self;
    return c->placed.bounds;
}

static void piece_changes(void *self, uint64_t *since, cadre_box_visitor *visit, void *user) {
    const placed_pieces *placed = &((const context *)self)->placed;
    if (*since + 1 == placed->revision) {
        for (uint32_t i = 0; i < placed->changed.count; i++) {
            visit(user, &placed->changed.items[i]);
        }
    } else if (*since != placed->revision) {
        cadre_box everywhere = widened((cadre_box){0}, WORLD_LIMIT);
        visit(user, &everywhere);
    }
    *since = placed->revision;
}

static bool refresh(const cadre_tick *tick) {
    context *c = tick->self;
    c->placed_level = tick->level;
    return placed_refresh(&c->placed);
}

static bool open_plugin(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    context *c = self;
    c->host = host;
    c->placed = (placed_pieces){&c->pieces, &c->spatial, .meshes.host = host};
    placed_clear(&c->placed);
    c->walker = &scalar_walker;
#ifdef __x86_64__
    if (host->simd >= CADRE_SIMD_AVX2) {
        c->walker = &avx2_walker;
    }
#endif
    return true;
}

static void close_plugin(void *self) {
    context *c = self;
    placed_clear(&c->placed);
    for (prepared_level *level = c->levels, *next; level; level = next) {
        next = level->next;
        level_free(c->host, level);
    }
}

static const cadre_collision collision = {
    .size = sizeof collision,
    .cast_ray = cast_ray,
    .test_sight = test_sight,
    .sweep = sweep,
    .overlap = overlap,
    .move = move,
    .cast_ray_level = cast_ray_level,
    .sweep_level = sweep_level,
    .solid_level = solid_level,
    .triangles_in = triangles_in,
    .piece_hit = piece_hit,
    .piece_bounds = piece_bounds,
    .piece_changes = piece_changes,
};

CADRE_PLUGIN("collision", "1.0.0", .context_size = sizeof(context),
             .needs = CADRE_NEEDS(CADRE_NEED(context, assets, CADRE_ASSETS),
                                  CADRE_NEED(context, searcher, CADRE_SEARCHER),
                                  CADRE_NEED(context, spatial, CADRE_SPATIAL),
                                  CADRE_WANT(context, pieces, CADRE_PIECES)),
             .provides = CADRE_PROVIDES({CADRE_COLLISION, &collision}), .open = open_plugin,
             .close = close_plugin, .refresh = refresh)

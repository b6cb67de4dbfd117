// The animation plugin: keeps one rig per model, and offers <cadre/animation.h>.
#include "bounds.h"
#include "sample.h"

#include <cadre/assets.h>
#include <cadre/plugin.h>

#include <stdatomic.h>

#define BUCKETS 256

typedef struct kept_rig {
    cadre_asset asset;
    cadre_rig *rig;
    struct kept_rig *next;
} kept_rig;

typedef struct context {
    cadre_assets assets;
    const cadre_host *host;
    /// Lists that only grow, at their heads, so that any thread can read them without a lock.
    _Atomic(kept_rig *) buckets[BUCKETS];
} context;

static const cadre_rig *find_kept(const kept_rig *kept, cadre_asset asset) {
    while (kept && kept->asset.hash != asset.hash) {
        kept = kept->next;
    }
    return kept ? kept->rig : NULL;
}

static void destroy_with_caches(const cadre_host *host, cadre_rig *rig) {
    if (rig) {
        bounds_cache_destroy(host, rig->bounds);
        rig_destroy(host, rig);
    }
}

static cadre_rig *create_with_caches(const cadre_host *host, const cadre_model *model) {
    cadre_rig *rig = rig_create(host, model);
    if (!rig) {
        return NULL;
    }
    rig->bounds = bounds_cache_create(host, model);
    if (!rig->bounds) {
        destroy_with_caches(host, rig);
        return NULL;
    }
    return rig;
}

static const cadre_rig *rig_of(void *self, cadre_asset asset) {
    context *animation = self;
    _Atomic(kept_rig *) *bucket = &animation->buckets[asset.hash % BUCKETS];
    kept_rig *head = atomic_load(bucket);
    const cadre_rig *found = find_kept(head, asset);
    const cadre_model *model =
        found ? NULL : animation->assets.model(animation->assets.self, asset);
    if (!model) {
        return found;
    }
    kept_rig *kept = cadre_allocate(animation->host, 1, sizeof *kept);
    cadre_rig *rig = kept ? create_with_caches(animation->host, model) : NULL;
    // Another thread may keep a rig of this model first.
    while (rig && !found) {
        *kept = (kept_rig){asset, rig, head};
        if (atomic_compare_exchange_strong(bucket, &head, kept)) {
            return rig;
        }
        found = find_kept(head, asset);
    }
    destroy_with_caches(animation->host, rig);
    cadre_free(animation->host, kept);
    return found;
}

static bool open_animation(void *self, const cadre_host *host, cadre_error *error) {
    (void)error;
    ((context *)self)->host = host;
    return true;
}

static void close_animation(void *self) {
    context *animation = self;
    for (uint32_t i = 0; i < BUCKETS; i++) {
        for (kept_rig *kept = animation->buckets[i], *next; kept; kept = next) {
            next = kept->next;
            destroy_with_caches(animation->host, kept->rig);
            cadre_free(animation->host, kept);
        }
    }
}

static const cadre_animation table = {
    .size = sizeof table,
    .rig = rig_of,
    .find_clip = rig_find_clip,
    .find_node = rig_find_node,
    .sample = sample_pose,
    .sample_node = sample_node,
    .bounds = bounds_of_pose,
};

CADRE_PLUGIN("animation", "1.0.0", .context_size = sizeof(context),
             .needs = CADRE_NEEDS(CADRE_NEED(context, assets, CADRE_ASSETS)),
             .provides = CADRE_PROVIDES({CADRE_ANIMATION, &table}), .open = open_animation,
             .close = close_animation)

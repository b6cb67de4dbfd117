// Bounds are worked out when a combination of clips, masks and turned joints is first asked for,
// and read without a lock from then on. Both methods below are proofs, not guesses from samples.
//
// A blend can leave the boxes of its clips: an arm between left and right points forwards. So a
// combination gets its *reach*, in which every node that rotates at all may point anywhere.
//
// One clip alone is also *swept*: sampled at short intervals, with each bone padded by as much as
// the curves above it can move it within the interval.
#include "bounds.h"

#include "sample.h"

#include <cadre/random.h>

#include <os/lock.h>
#include <stdatomic.h>

#define INTERVALS_PER_SECOND 120
#define MIN_INTERVALS 32
#define MAX_INTERVALS 512
#define MAX_ENTRIES 8192

typedef struct node_limits {
    // What the node's local transform can be.
    cadre_box position;
    float scale;
    bool free; ///< Its axes can change, and so can those of its descendants.
    // What follows in model space.
    float stretch;     ///< The most that it magnifies any length.
    cadre_affine axes; ///< Unless it is free.
    cadre_box origins; ///< Its origin is within `slack` of this box.
    float slack;
} node_limits;

/// How far a node can stray from a sample: its origin, and a point at distance 1 from its origin.
typedef struct drift {
    float origin, axes;
} drift;

typedef struct entry {
    _Atomic uint64_t key; ///< 0 while empty; set once, after the box.
    cadre_box box;
} entry;

struct bounds_cache {
    entry *clips;        ///< One each, so that a sweep is never repeated.
    entry *combinations; ///< Open-addressed. Once it is half full, new ones are not kept.
    uint32_t mask;
    cadre_lock lock; ///< Guards what follows, and all writes.
    uint32_t count;
    node_limits *limits;
    drift *drifts;
    cadre_affine *palette;
};

static bool is_empty(cadre_box box) {
    return box.min.x > box.max.x;
}

static cadre_box padded(cadre_box box, float padding) {
    cadre_vec3 all = {padding, padding, padding};
    return (cadre_box){cadre_sub(box.min, all), cadre_add(box.max, all)};
}

static cadre_box sum_of(cadre_box a, cadre_box b) {
    return (cadre_box){cadre_add(a.min, b.min), cadre_add(a.max, b.max)};
}

static cadre_vec3 farthest_corner(cadre_box box) {
    return cadre_vec3_max(cadre_vec3_abs(box.min), cadre_vec3_abs(box.max));
}

static float largest(cadre_vec3 v) {
    return cadre_max(fabsf(v.x), cadre_max(fabsf(v.y), fabsf(v.z)));
}

/// How far a bone's vertices are from its node, in the node's own units.
static float bone_radius(const cadre_bone *bone) {
    float radius = 0;
    for (int corner = 0; corner < 8; corner++) {
        cadre_vec3 point = {corner & 1 ? bone->bounds.max.x : bone->bounds.min.x,
                            corner & 2 ? bone->bounds.max.y : bone->bounds.min.y,
                            corner & 4 ? bone->bounds.max.z : bone->bounds.min.z};
        radius = cadre_max(radius, cadre_length(cadre_affine_point(&bone->inverse_bind, point)));
    }
    return radius;
}

static void find_local_limits(const cadre_rig *rig, const plan *steps, node_limits *limits) {
    for (uint32_t i = 0; i < rig->model->node_count; i++) {
        cadre_transform rest = group_get(&rig->rest[i / LANES], i % LANES);
        limits[i] =
            (node_limits){.position = {rest.position, rest.position}, .scale = largest(rest.scale)};
        rest.position = (cadre_vec3){0, 0, 0};
        limits[i].axes = cadre_affine_of(rest);
    }
    for (uint32_t i = 0; i < steps->layer_count; i++) {
        const planned_layer *layer = &steps->layers[i];
        for (const curve *next = layer->clip->curves; next < layer->clip->curves_end; next++) {
            node_limits *node = &limits[next->slot];
            if (!layer_covers(layer, next->slot)) {
                continue;
            }
            node->free |= next->target != CADRE_CHANNEL_POSITION;
            if (next->target == CADRE_CHANNEL_POSITION) {
                node->position = cadre_box_union(node->position, curve_range(next));
            } else if (next->target == CADRE_CHANNEL_SCALE) {
                node->scale = cadre_max(node->scale, largest(farthest_corner(curve_range(next))));
            }
        }
    }
    for (uint32_t i = 0; i < steps->turn_count; i++) {
        limits[steps->turns[i].slot].free = true;
    }
}

static void chain_limits(const cadre_rig *rig, node_limits *limits) {
    const node_limits model_space = {.stretch = 1, .axes = cadre_affine_identity()};
    for (uint32_t i = 0; i < rig->model->node_count; i++) {
        uint32_t above = rig->slots[i].parent;
        const node_limits *parent = above == CADRE_NO_INDEX ? &model_space : &limits[above];
        node_limits *node = &limits[i];
        node->free |= parent->free;
        node->stretch = parent->stretch * node->scale;
        if (parent->free) {
            node->origins = parent->origins;
            node->slack =
                parent->slack + parent->stretch * cadre_length(farthest_corner(node->position));
        } else {
            node->origins =
                sum_of(parent->origins, cadre_affine_box(&parent->axes, node->position));
            node->axes = cadre_affine_mul(&parent->axes, &node->axes);
        }
    }
}

static cadre_box reach(const cadre_rig *rig, const node_limits *limits) {
    cadre_box box = cadre_box_empty();
    for (uint32_t i = 0; i < rig->model->bone_count; i++) {
        const cadre_bone *bone = &rig->model->bones[i];
        const node_limits *node = &limits[rig->slot_of_node[bone->node]];
        if (is_empty(bone->bounds)) {
            continue;
        }
        cadre_affine fixed = cadre_affine_mul(&node->axes, &bone->inverse_bind);
        box = cadre_box_union(
            box, node->free ? padded(node->origins, node->slack + node->stretch * bone_radius(bone))
                            : sum_of(node->origins, cadre_affine_box(&fixed, bone->bounds)));
    }
    return box;
}

static void find_drifts(const cadre_rig *rig, const clip *played, float from, float middle,
                        float to) {
    const node_limits *limits = rig->bounds->limits;
    drift *drifts = rig->bounds->drifts;
    memset(drifts, 0, rig->model->node_count * sizeof *drifts);
    for (const curve *next = played->curves; next < played->curves_end; next++) {
        float travel = cadre_max(curve_travel(next, from, middle), curve_travel(next, middle, to));
        if (next->target == CADRE_CHANNEL_POSITION) {
            drifts[next->slot].origin += travel;
        } else if (next->target == CADRE_CHANNEL_ROTATION) {
            drifts[next->slot].axes += cadre_min(travel, 2) * limits[next->slot].scale;
        } else {
            drifts[next->slot].axes += travel;
        }
    }
    for (uint32_t i = 0; i < rig->model->node_count; i++) {
        uint32_t parent = rig->slots[i].parent;
        if (parent != CADRE_NO_INDEX) {
            float offset = cadre_length(farthest_corner(limits[i].position));
            float stretch = limits[parent].stretch;
            drifts[i] = (drift){drifts[parent].origin + drifts[parent].axes * offset +
                                    stretch * drifts[i].origin,
                                drifts[parent].axes * limits[i].scale + stretch * drifts[i].axes};
        }
    }
}

static cadre_box sweep(const cadre_rig *rig, const clip *played) {
    const bounds_cache *cache = rig->bounds;
    float duration = cadre_max(played->duration, 0);
    float intervals =
        floorf(cadre_clamp(duration * INTERVALS_PER_SECOND, MIN_INTERVALS, MAX_INTERVALS));
    cadre_box box = cadre_box_empty();
    for (uint32_t interval = 0; interval < (uint32_t)intervals; interval++) {
        float from = duration * ((float)interval / intervals);
        float to = duration * ((float)(interval + 1) / intervals);
        float middle = from + (to - from) / 2;
        plan steps = {.layer_count = 1, .layers = {layer_at(rig, played, middle)}};
        sample_plan(rig, &steps, cache->palette);
        find_drifts(rig, played, from, middle, to);
        for (uint32_t i = 0; i < rig->model->bone_count; i++) {
            const cadre_bone *bone = &rig->model->bones[i];
            if (!is_empty(bone->bounds)) {
                drift strays = cache->drifts[rig->slot_of_node[bone->node]];
                cadre_box sampled = cadre_affine_box(&cache->palette[i], bone->bounds);
                box = cadre_box_union(
                    box, padded(sampled, strays.origin + strays.axes * bone_radius(bone)));
            }
        }
    }
    return box;
}

static cadre_box work_out(const cadre_rig *rig, const plan *steps, bool one_clip) {
    find_local_limits(rig, steps, rig->bounds->limits);
    chain_limits(rig, rig->bounds->limits);
    cadre_box box = reach(rig, rig->bounds->limits);
    if (is_empty(box)) {
        return rig->model->bounds;
    }
    if (one_clip) {
        cadre_box swept = sweep(rig, steps->layers[0].clip);
        box = (cadre_box){cadre_vec3_max(box.min, swept.min), cadre_vec3_min(box.max, swept.max)};
    }
    float rounding = 1e-3f * largest(cadre_box_half(box)) + 1e-5f * largest(farthest_corner(box));
    box = padded(box, rounding);
    // Absurd scales overflow, and a spatial index needs finite boxes.
    bool finite = isfinite(cadre_dot(box.min, box.min) + cadre_dot(box.max, box.max));
    return finite ? box : (cadre_box){{-1e18f, -1e18f, -1e18f}, {1e18f, 1e18f, 1e18f}};
}

static uint64_t mixed(uint64_t value) {
    return cadre_random_next(&(cadre_random){value});
}

/// Never 0. The order of layers does not change a reach, so it does not change the key.
static uint64_t key_of(const cadre_rig *rig, const plan *steps) {
    uint64_t key = 0;
    for (uint32_t i = 0; i < steps->layer_count; i++) {
        const planned_layer *layer = &steps->layers[i];
        uint64_t index = (uint64_t)(layer->clip - rig->clips);
        key += mixed(mixed(index + 1) ^ ((uint64_t)layer->first << 32 | layer->end));
    }
    for (uint32_t i = 0; i < steps->turn_count; i++) {
        key += mixed(steps->turns[i].slot);
    }
    return key | 1;
}

/// The entry with this key, or one that was empty a moment ago.
static entry *find_combination(const bounds_cache *cache, uint64_t key) {
    for (uint32_t at = (uint32_t)(key >> 32);; at++) {
        entry *found = &cache->combinations[at & cache->mask];
        uint64_t held = atomic_load_explicit(&found->key, memory_order_relaxed);
        if (!held || held == key) {
            return found;
        }
    }
}

cadre_box bounds_of_pose(const cadre_rig *rig, const cadre_pose *pose) {
    plan steps;
    plan_outline(rig, pose, &steps);
    if (!steps.layer_count && !steps.turn_count) {
        return rig->model->bounds;
    }
    bounds_cache *cache = rig->bounds;
    bool one_clip =
        !steps.turn_count && steps.layer_count == 1 && layer_replaces_all(rig, &steps.layers[0]);
    uint64_t key = one_clip ? 1 : key_of(rig, &steps);
    entry *found =
        one_clip ? &cache->clips[steps.layers[0].clip - rig->clips] : find_combination(cache, key);
    if (atomic_load_explicit(&found->key, memory_order_acquire) == key) {
        return found->box;
    }
    cadre_lock_take(&cache->lock);
    found = one_clip ? found : find_combination(cache, key);
    bool known = atomic_load_explicit(&found->key, memory_order_relaxed) == key;
    cadre_box box = known ? found->box : work_out(rig, &steps, one_clip);
    if (!known && (one_clip || cache->count < cache->mask / 2)) {
        cache->count += !one_clip;
        found->box = box;
        atomic_store_explicit(&found->key, key, memory_order_release);
    }
    cadre_lock_release(&cache->lock);
    return box;
}

bounds_cache *bounds_cache_create(const cadre_host *host, const cadre_model *model) {
    bounds_cache *cache = cadre_allocate(host, 1, sizeof *cache);
    if (!cache) {
        return NULL;
    }
    uint32_t entries = 64;
    while (entries < MAX_ENTRIES &&
           entries / 16 < (uint64_t)model->clip_count * model->clip_count) {
        entries *= 2;
    }
    cache->mask = entries - 1;
    cache->combinations = cadre_allocate(host, entries, sizeof(entry));
    cache->clips = cadre_allocate(host, model->clip_count, sizeof(entry));
    cache->limits = cadre_allocate(host, model->node_count, sizeof(node_limits));
    cache->drifts = cadre_allocate(host, model->node_count, sizeof(drift));
    cache->palette = cadre_allocate(host, model->bone_count, sizeof(cadre_affine));
    if (!cache->combinations || !cache->clips || !cache->limits || !cache->drifts ||
        !cache->palette) {
        bounds_cache_destroy(host, cache);
        return NULL;
    }
    return cache;
}

void bounds_cache_destroy(const cadre_host *host, bounds_cache *cache) {
    if (cache) {
        cadre_free(host, cache->combinations);
        cadre_free(host, cache->clips);
        cadre_free(host, cache->limits);
        cadre_free(host, cache->drifts);
        cadre_free(host, cache->palette);
        cadre_free(host, cache);
    }
}

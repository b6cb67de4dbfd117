// A model's animators, made in slabs. What every tick reads lies together, and so does what only
// a frame reads, which is never touched for an entity that stays out of sight.
#include "poses/animator.h"

#define LARGEST_SLAB (32u << 20)

typedef struct animator_slab {
    struct animator_slab *next;
    size_t count;
} animator_slab;

static size_t whole_cache_lines(size_t bytes) {
    return (bytes + 63) / 64 * 64;
}

static void add_slab(animator_pool *pool, model_entry *entry) {
    model_animators *own = &pool->by_model.items[entry->index];
    size_t floats = palette_floats(entry);
    size_t head = whole_cache_lines(sizeof(animator));
    size_t halves = whole_cache_lines(2 * floats * sizeof(float16));
    size_t key = whole_cache_lines((floats + entry->model->weight_count) * sizeof(float));
    size_t hidden = whole_cache_lines(entry->model->node_count * sizeof(uint32_t));
    size_t each = head + halves + 3 * key + hidden;
    size_t count = own->slabs ? own->slabs->count : 1;
    count *= 2 * count * each <= LARGEST_SLAB && own->slabs ? 2 : 1;

    size_t header = whole_cache_lines(sizeof(animator_slab));
    animator_slab *slab = pool->host->reallocate(pool->host, NULL, header + count * each);
    if (!slab) {
        return;
    }
    *slab = (animator_slab){own->slabs, count};
    own->slabs = slab;
    char *heads = (char *)slab + header;
    char *all_halves = heads + count * head;
    char *keys = all_halves + count * halves;
    char *seldom_used = keys + count * 2 * key;
    for (size_t i = count; i-- > 0;) {
        animator *spare = (animator *)(heads + i * head);
        spare->halves = (float16 *)(all_halves + i * halves);
        spare->keys[0] = (float *)(keys + 2 * i * key);
        spare->keys[1] = (float *)(keys + (2 * i + 1) * key);
        spare->scratch = (float *)(seldom_used + i * (key + hidden));
        spare->hidden = (uint32_t *)(seldom_used + i * (key + hidden) + key);
        spare->entry = entry;
        animator_destroy(pool, spare);
    }
}

animator *animator_create(animator_pool *pool, model_entry *entry, uint32_t stagger) {
    while (pool->by_model.count <= entry->index) {
        if (!CADRE_APPEND(pool->host, pool->by_model, (model_animators){0})) {
            return NULL;
        }
    }
    model_animators *own = &pool->by_model.items[entry->index];
    if (!own->spares) {
        add_slab(pool, entry);
    }
    animator *self = own->spares;
    if (!self) {
        return NULL;
    }
    own->spares = self->next_spare;
    *self = (animator){.entry = entry,
                       .stagger = stagger,
                       .halves = self->halves,
                       .keys = {self->keys[0], self->keys[1]},
                       .scratch = self->scratch,
                       .hidden = self->hidden,
                       .bounds = entry->bounds};
    return self;
}

void animator_destroy(animator_pool *pool, animator *self) {
    model_animators *own = &pool->by_model.items[self->entry->index];
    self->next_spare = own->spares;
    own->spares = self;
}

void animator_pool_free(animator_pool *pool) {
    for (uint32_t i = 0; i < pool->by_model.count; i++) {
        for (animator_slab *slab = pool->by_model.items[i].slabs, *next; slab; slab = next) {
            next = slab->next;
            cadre_free(pool->host, slab);
        }
    }
    cadre_free(pool->host, pool->by_model.items);
    fades_free(pool->host, &pool->fades);
}

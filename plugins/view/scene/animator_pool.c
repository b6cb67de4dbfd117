// A model's animators, made in slabs. What every tick reads lies together, and so does what only
// a frame reads, which is never touched for an entity that stays out of sight.
#include "context.h"

#define LARGEST_SLAB (32u << 20)

typedef struct animator_slab {
    struct animator_slab *next;
    size_t count;
} animator_slab;

static size_t whole_cache_lines(size_t bytes) {
    return (bytes + 63) / 64 * 64;
}

static void add_slab(view_context *view, model_entry *entry) {
    size_t floats = palette_floats(entry);
    size_t head = whole_cache_lines(sizeof(animator));
    size_t halves = whole_cache_lines(2 * floats * sizeof(float16));
    size_t key = whole_cache_lines((floats + entry->model->weight_count) * sizeof(float));
    size_t each = head + halves + 2 * key;
    size_t count = entry->slabs ? entry->slabs->count : 1;
    count *= 2 * count * each <= LARGEST_SLAB && entry->slabs ? 2 : 1;

    size_t header = whole_cache_lines(sizeof(animator_slab));
    animator_slab *slab = view->host->reallocate(view->host, NULL, header + count * each);
    if (!slab) {
        view->memory.exhausted = true;
        return;
    }
    *slab = (animator_slab){entry->slabs, count};
    entry->slabs = slab;
    char *heads = (char *)slab + header;
    char *all_halves = heads + count * head;
    char *keys = all_halves + count * halves;
    for (size_t i = count; i-- > 0;) {
        animator *spare = (animator *)(heads + i * head);
        spare->halves = (float16 *)(all_halves + i * halves);
        spare->keys[0] = (float *)(keys + 2 * i * key);
        spare->keys[1] = (float *)(keys + (2 * i + 1) * key);
        animator_destroy(entry, spare);
    }
}

animator *animator_create(view_context *view, model_entry *entry, uint32_t stagger) {
    if (model_rig(view, entry) && !entry->spare_animators) {
        add_slab(view, entry);
    }
    animator *self = entry->spare_animators;
    if (!self) {
        return NULL;
    }
    entry->spare_animators = self->next_spare;
    *self = (animator){.stagger = stagger,
                       .halves = self->halves,
                       .keys = {self->keys[0], self->keys[1]},
                       .bounds = entry->bounds};
    return self;
}

void animator_destroy(model_entry *entry, animator *self) {
    self->next_spare = entry->spare_animators;
    entry->spare_animators = self;
}

void animators_free(view_context *view, model_entry *entry) {
    while (entry->slabs) {
        animator_slab *slab = entry->slabs;
        entry->slabs = slab->next;
        cadre_free(view->host, slab);
    }
    entry->spare_animators = NULL;
}

// Marks what each pass finds, and then reads the marks in index order: later loops walk memory
// forwards, and the frame does not depend on which spatial plugin answered.
#include "draws/visibility.h"

/// With fewer entities, a query takes less time than waking a worker.
#define FEWEST_TO_SHARE 4096

static void query_space(const visibility *self, const cadre_space *space, uint32_t pass,
                        index_array *keys) {
    uint32_t found = 0;
    do {
        if (!CADRE_RESERVE(self->tree->entities->host, *keys, (uint64_t)found + found / 8 + 1)) {
            keys->count = 0;
            return;
        }
        found = self->tree->spatial->query_planes(space, self->views->planes[pass], FRUSTUM_PLANES,
                                                  keys->items, keys->capacity);
    } while (found > keys->capacity);
    keys->count = found;
}

void visibility_mark(const visibility *self, const cadre_space *space, uint8_t *passes,
                     uint32_t key_count, index_array *scratch) {
    memset(passes, 0, key_count);
    for (uint32_t pass = 0; pass < PASS_COUNT; pass++) {
        if (self->views->passes >> pass & 1) {
            query_space(self, space, pass, scratch);
            for (uint32_t i = 0; i < scratch->count; i++) {
                passes[scratch->items[i]] |= 1u << pass;
            }
        }
    }
}

/// It allocates nothing, so the count may be more than fits.
static void query(void *data, uint32_t pass, uint32_t worker) {
    (void)worker;
    visibility *self = data;
    index_array *found = &self->found[pass];
    if (self->views->passes >> pass & 1 && found->capacity) {
        found->count =
            self->tree->spatial->query_planes(self->tree->space, self->views->planes[pass],
                                              FRUSTUM_PLANES, found->items, found->capacity);
    }
}

static void query_all(visibility *self, uint32_t entities) {
    if (entities >= FEWEST_TO_SHARE) {
        self->tree->entities->host->run_jobs(self->tree->entities->host, query, self, PASS_COUNT);
    }
    for (uint32_t pass = 0; pass < PASS_COUNT; pass++) {
        index_array *found = &self->found[pass];
        bool answered =
            entities >= FEWEST_TO_SHARE && found->capacity && found->count <= found->capacity;
        if (self->views->passes >> pass & 1 && !answered) {
            query_space(self, self->tree->space, pass, found);
        }
    }
}

static void list_seen(visibility *self, uint32_t index) {
    self->seen.items[self->seen.count++] = index;
    for (uint32_t i = 0; i < self->views->count; i++) {
        index_array *drawn = &self->found[i];
        if (self->passes.items[index] & SIGHT_PASS(i)) {
            drawn->items[drawn->count++] = index;
        }
    }
}

/// Returns how many entities no earlier pass had seen.
static uint32_t mark(visibility *self, uint32_t pass) {
    bool sight = pass < CADRE_MAX_GAME_VIEWS;
    index_array *found = &self->found[pass];
    uint32_t unseen = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        uint8_t *passes = &self->passes.items[found->items[i]];
        unseen += !*passes;
        *passes |= 1u << pass;
    }
    self->entities_drawn += sight ? found->count : 0;
    found->count = 0;
    return unseen;
}

static bool cover_slots(visibility *self, uint32_t slots) {
    if (slots <= self->passes.count) {
        return true;
    }
    if (!CADRE_RESERVE(self->tree->entities->host, self->passes, slots)) {
        return false;
    }
    memset(self->passes.items + self->passes.count, 0, slots - self->passes.count);
    self->passes.count = slots;
    return true;
}

void visibility_cull(visibility *self) {
    visibility_forget(self);
    uint32_t slots = self->tree->entities->pages.count * PAGE_ENTITIES;
    if (!cover_slots(self, slots)) {
        return;
    }
    query_all(self, slots);
    uint32_t total = 0;
    for (uint32_t pass = 0; pass < PASS_COUNT; pass++) {
        total += self->views->passes >> pass & 1 ? mark(self, pass) : 0;
    }
    if (!CADRE_RESERVE(self->tree->entities->host, self->seen, total)) {
        memset(self->passes.items, 0, slots);
        return;
    }
    for (uint32_t first = 0; self->seen.count < total; first += sizeof(uint64_t)) {
        uint64_t eight;
        memcpy(&eight, &self->passes.items[first], sizeof eight);
        for (uint32_t index = first; eight && index < first + sizeof eight; index++) {
            if (self->passes.items[index]) {
                list_seen(self, index);
            }
        }
    }
}

uint32_t passes_that_saw(const visibility *self, cadre_entity entity) {
    uint32_t passes = entity.index < self->passes.count ? self->passes.items[entity.index] : 0;
    return passes && representation_find(self->tree->entities, entity) ? passes : 0;
}

void visibility_forget(visibility *self) {
    for (uint32_t i = 0; i < self->seen.count; i++) {
        self->passes.items[self->seen.items[i]] = 0;
    }
    self->seen.count = 0;
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        self->found[i].count = 0;
    }
}

void visibility_free(visibility *self) {
    const cadre_host *host = self->tree->entities->host;
    cadre_free(host, self->passes.items);
    cadre_free(host, self->seen.items);
    for (uint32_t pass = 0; pass < PASS_COUNT; pass++) {
        cadre_free(host, self->found[pass].items);
    }
}

// Marks what each pass finds, and then reads the marks in index order: later stages walk memory
// forwards, and the frame does not depend on which spatial plugin answered.
#include "context.h"

/// With fewer entities, a query takes less time than waking a worker.
#define FEWEST_TO_SHARE 4096

static index_array *found_by(view_context *view, uint32_t pass) {
    return pass < CADRE_MAX_GAME_VIEWS ? &view->game_views[pass].drawn
                                       : &view->visibility.casters[pass - CADRE_MAX_GAME_VIEWS];
}

/// It allocates nothing, so the count may be more than fits.
static void query(void *data, uint32_t pass, uint32_t worker) {
    (void)worker;
    view_context *view = data;
    index_array *found = found_by(view, pass);
    if (view->passes >> pass & 1 && found->capacity) {
        found->count = view->spatial.query_planes(view->hierarchy.space, view->planes[pass],
                                                  FRUSTUM_PLANES, found->items, found->capacity);
    }
}

static void query_all(view_context *view, uint32_t entities) {
    if (entities >= FEWEST_TO_SHARE) {
        view->host->run_jobs(view->host, query, view, PASS_COUNT);
    }
    for (uint32_t pass = 0; pass < PASS_COUNT; pass++) {
        index_array *found = found_by(view, pass);
        bool answered =
            entities >= FEWEST_TO_SHARE && found->capacity && found->count <= found->capacity;
        if (view->passes >> pass & 1 && !answered) {
            hierarchy_query(view, view->hierarchy.space, view->planes[pass], found);
        }
    }
}

static void list_seen(view_context *view, uint32_t index) {
    visibility *self = &view->visibility;
    self->seen.items[self->seen.count++] = index;
    for (uint32_t i = 0; i < view->game_view_count; i++) {
        index_array *drawn = &view->game_views[i].drawn;
        if (self->passes.items[index] & SIGHT_PASS(i)) {
            drawn->items[drawn->count++] = index;
        }
    }
}

/// Returns how many entities no earlier pass had seen.
static uint32_t mark(view_context *view, uint32_t pass) {
    visibility *self = &view->visibility;
    bool sight = pass < CADRE_MAX_GAME_VIEWS;
    index_array *found = found_by(view, pass);
    uint32_t unseen = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        uint8_t *passes = &self->passes.items[found->items[i]];
        unseen += !*passes;
        *passes |= 1u << pass;
    }
    view->counters.drawn += sight ? found->count : 0;
    found->count = 0;
    return unseen;
}

void visibility_cull(view_context *view) {
    visibility *self = &view->visibility;
    visibility_forget(view);
    uint32_t slots = view->representations.pages.count * PAGE_ENTITIES;
    uint32_t more = slots - self->passes.count;
    uint8_t *added = ARRAY_EXTEND(&view->memory, &self->passes, more);
    if (!added) {
        return;
    }
    memset(added, 0, more);
    query_all(view, slots);
    uint32_t total = 0;
    for (uint32_t pass = 0; pass < PASS_COUNT; pass++) {
        total += view->passes >> pass & 1 ? mark(view, pass) : 0;
    }
    if (!ARRAY_RESERVE(&view->memory, &self->seen, total)) {
        memset(self->passes.items, 0, slots);
        return;
    }
    for (uint32_t first = 0; self->seen.count < total; first += sizeof(uint64_t)) {
        uint64_t eight;
        memcpy(&eight, &self->passes.items[first], sizeof eight);
        for (uint32_t index = first; eight && index < first + sizeof eight; index++) {
            if (self->passes.items[index]) {
                list_seen(view, index);
            }
        }
    }
}

uint32_t passes_that_saw(const view_context *view, cadre_entity entity) {
    const visibility *self = &view->visibility;
    uint32_t passes = entity.index < self->passes.count ? self->passes.items[entity.index] : 0;
    return passes && representation_find(view, entity) ? passes : 0;
}

void visibility_forget(view_context *view) {
    visibility *self = &view->visibility;
    for (uint32_t i = 0; i < self->seen.count; i++) {
        self->passes.items[self->seen.items[i]] = 0;
    }
    self->seen.count = 0;
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        view->game_views[i].drawn.count = 0;
    }
}

void visibility_free(view_context *view) {
    ARRAY_FREE(&view->memory, &view->visibility.passes);
    ARRAY_FREE(&view->memory, &view->visibility.seen);
    for (uint32_t i = 0; i < CADRE_MAX_GAME_VIEWS; i++) {
        ARRAY_FREE(&view->memory, &view->visibility.casters[i]);
    }
    ARRAY_FREE(&view->memory, &view->visibility.found);
}

// Marks what each pass finds, and then reads the marks in index order: later stages walk memory
// forwards, and the frame does not depend on which spatial plugin answered.
#include "context.h"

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
    index_array *found = sight ? &view->game_views[pass].drawn : &self->found;
    hierarchy_query(view, view->hierarchy.space, view->planes[pass], found);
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

    ARRAY_FREE(&view->memory, &view->visibility.found);
}

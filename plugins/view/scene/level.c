// See level.h.
#include "context.h"

/// Entities' instances are numbered below this.
#define FIRST_LEVEL_ID (1u << 30)

static bool place_parts(view_context *view, const cadre_model *model) {
    static_world *self = &view->level;
    self->space = view->spatial.create(view->spatial.self);
    bool placed = self->space && ARRAY_RESERVE(&view->memory, &self->passes, model->part_count);
    for (uint32_t i = 0; placed && i < model->part_count; i++) {
        placed = view->spatial.place(self->space, &i, &model->parts[i].bounds, 1);
    }
    return placed && view->spatial.refresh(self->space);
}

void level_sync(view_context *view, cadre_asset asset) {
    uint32_t index = models_find(view, asset);
    const cadre_model *model = model_at(view, index)->model;
    if (index != view->level.model) {
        level_free(view);
        if (model && !place_parts(view, model)) {
            view->memory.exhausted = true;
            level_free(view);
            return;
        }
        view->level.model = index;
    }
    if (model && model->part_count) {
        view->hierarchy.extent = cadre_box_union(view->hierarchy.extent, model->bounds);
        view->hierarchy.spawned = cadre_box_union(view->hierarchy.spawned, model->bounds);
    }
}

void level_draw(view_context *view) {
    static_world *self = &view->level;
    const cadre_model *model = model_at(view, self->model)->model;
    if (!self->space || !model) {
        return;
    }
    index_array *found = &view->visibility.found;
    memset(self->passes.items, 0, model->part_count);
    for (uint32_t pass = 0; pass < PASS_COUNT; pass++) {
        if (view->passes >> pass & 1) {
            hierarchy_query(view, self->space, view->planes[pass], found);
            for (uint32_t i = 0; i < found->count; i++) {
                self->passes.items[found->items[i]] |= 1u << pass;
            }
        }
    }
    placement placed = batches_placement(view, self->model, 0);
    for (uint32_t part = 0; part < model->part_count; part++) {
        placed.passes = self->passes.items[part];
        placed.instance.id = FIRST_LEVEL_ID + part;
        if (placed.passes) {
            batches_add_part(view, &placed, part);
        }
    }
}

void level_free(view_context *view) {
    if (view->level.space) {
        view->spatial.destroy(view->level.space);
    }
    ARRAY_FREE(&view->memory, &view->level.passes);
    view->level = (static_world){0};
}

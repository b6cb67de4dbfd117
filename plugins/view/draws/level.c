// Keeps the level's parts in a spatial hierarchy of their own.
#include "draws/level.h"

/// Entities' instances are numbered below this.
#define FIRST_LEVEL_ID (1u << 30)

static bool place_parts(static_world *self, const cadre_model *model) {
    self->space = self->spatial->create(self->spatial->self);
    if (!self->space || !CADRE_RESERVE(self->host, self->passes, model->part_count)) {
        return false;
    }
    for (uint32_t i = 0; i < model->part_count; i++) {
        if (!self->spatial->place(self->space, &i, &model->parts[i].bounds, 1)) {
            return false;
        }
    }
    return self->spatial->refresh(self->space);
}

void level_set(static_world *self, const model_entry *entry) {
    if (entry == self->entry) {
        return;
    }
    level_free(self);
    if (!entry->model || entry->defined || !entry->model->part_count) {
        return;
    }
    if (!place_parts(self, entry->model)) {
        note_out_of_memory(self->host);
        level_free(self);
        return;
    }
    self->entry = entry;
}

void level_draw(static_world *self, const visibility *sight, batches *output) {
    if (!self->entry) {
        return;
    }
    uint32_t part_count = self->entry->model->part_count;
    visibility_mark(sight, self->space, self->passes.items, part_count, &self->found);
    placement placed = batches_placement(output, self->entry->index, 0);
    for (uint32_t part = 0; part < part_count; part++) {
        placed.passes = self->passes.items[part];
        placed.instance.id = FIRST_LEVEL_ID + part;
        if (placed.passes) {
            batches_add_part(output, &placed, part);
        }
    }
}

void level_free(static_world *self) {
    if (self->space) {
        self->spatial->destroy(self->space);
    }
    cadre_free(self->host, self->passes.items);
    cadre_free(self->host, self->found.items);
    *self = (static_world){.host = self->host, .spatial = self->spatial};
}

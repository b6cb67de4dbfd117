// Keeps the pieces in a spatial hierarchy of their own. Those that share a model are joined into
// instanced draws with the other loose parts.
#include "draws/pieces.h"

#include <cadre/random.h>

/// The level's parts are numbered below this.
#define FIRST_PIECE_ID (1u << 31)

/// One model stands for each pair of a geometry and the model that gives its material.
static uint32_t use_geometry(model_table *models, const cadre_standing_piece *standing) {
    uint64_t key = cadre_random_next(&(cadre_random){standing->piece.mesh});
    return models_use_generated(models, key ^ standing->piece.model.hash, standing->model,
                                standing->piece.model);
}

static shown_piece copy_of(model_table *models, const cadre_standing_piece *standing) {
    const cadre_piece *piece = &standing->piece;
    if (!standing->model || piece->hidden) {
        return (shown_piece){.model = MODEL_NOTHING};
    }
    uint32_t model =
        standing->geometry ? use_geometry(models, standing) : models_find(models, piece->model);
    cadre_transform place = {piece->position, piece->rotation, piece->scale};
    return (shown_piece){cadre_affine_of(place), piece->tint, model, standing->geometry != NULL};
}

static void let_go(piece_table *self, const shown_piece *piece) {
    if (piece->generated) {
        models_release_generated(self->models, piece->model);
    }
}

static bool make_slot(piece_table *self, uint32_t slot) {
    if (!self->space) {
        self->space = self->spatial->create(self->spatial->self);
    }
    if (!self->space || !CADRE_RESERVE(self->host, self->slots, (uint64_t)slot + 1) ||
        !CADRE_RESERVE(self->host, self->passes, (uint64_t)slot + 1)) {
        note_out_of_memory(self->host);
        return false;
    }
    while (self->slots.count <= slot) {
        self->slots.items[self->slots.count++] = (shown_piece){.model = MODEL_NOTHING};
    }
    return true;
}

static void sync_slot(void *user, uint32_t slot) {
    piece_table *self = user;
    const cadre_standing_piece *standing = self->source->standing(self->source->self, slot);
    if (!standing || !make_slot(self, slot)) {
        return;
    }
    // The new one is taken first, so that a piece that only moves keeps its geometry.
    shown_piece before = self->slots.items[slot];
    self->slots.items[slot] = copy_of(self->models, standing);
    let_go(self, &before);
    if (self->slots.items[slot].model == MODEL_NOTHING) {
        self->spatial->remove(self->space, &slot, 1);
        return;
    }
    self->bounds = cadre_box_union(self->bounds, standing->bounds);
    if (!self->spatial->place(self->space, &slot, &standing->bounds, 1)) {
        note_out_of_memory(self->host);
    }
}

void pieces_sync(piece_table *self, bool jumped) {
    if (jumped || !self->slots.count) {
        self->bounds = cadre_box_empty();
    }
    if (!self->source->changes) {
        return;
    }
    self->since = jumped ? 0 : self->since;
    uint32_t count = self->source->changes(self->source->self, &self->since, sync_slot, self);
    while (self->slots.count > count) {
        uint32_t slot = --self->slots.count;
        let_go(self, &self->slots.items[slot]);
        self->spatial->remove(self->space, &slot, 1);
    }
    if (self->space && !self->spatial->refresh(self->space)) {
        note_out_of_memory(self->host);
    }
}

static void draw_piece(const piece_table *self, uint32_t slot, batches *output) {
    const shown_piece *piece = &self->slots.items[slot];
    placement placed = batches_placement(output, piece->model, self->passes.items[slot]);
    placed.instance.world = piece->world;
    placed.instance.id = FIRST_PIECE_ID + slot;
    placed.flags = piece->tint.w < 1 ? CADRE_DRAW_FADED : 0;
    instance_tint(&placed.instance, piece->tint);
    const cadre_model *model = placed.entry->model;
    for (uint32_t part = 0; model && part < model->part_count; part++) {
        batches_add_part(output, &placed, part);
    }
}

void pieces_draw(piece_table *self, const visibility *sight, batches *output) {
    if (!self->slots.count) {
        return;
    }
    visibility_mark(sight, self->space, self->passes.items, self->slots.count, &self->found);
    for (uint32_t slot = 0; slot < self->slots.count; slot++) {
        if (self->passes.items[slot]) {
            draw_piece(self, slot, output);
        }
    }
}

void pieces_along(piece_table *self, const cadre_ray *ray) {
    index_array *found = &self->found;
    found->count = 0;
    uint32_t count = 0;
    while (self->slots.count && CADRE_RESERVE(self->host, *found, (uint64_t)count + 1)) {
        count = self->spatial->query_ray(self->space, ray, found->items, found->capacity);
        if (count <= found->capacity) {
            found->count = count;
            return;
        }
    }
}

void pieces_free(piece_table *self) {
    for (uint32_t slot = 0; slot < self->slots.count; slot++) {
        let_go(self, &self->slots.items[slot]);
    }
    if (self->space) {
        self->spatial->destroy(self->space);
    }
    cadre_free(self->host, self->slots.items);
    cadre_free(self->host, self->passes.items);
    cadre_free(self->host, self->found.items);
    *self = (piece_table){.host = self->host,
                          .spatial = self->spatial,
                          .source = self->source,
                          .models = self->models};
}

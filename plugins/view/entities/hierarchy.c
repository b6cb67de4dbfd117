// Boxes wait in a short list, so that the spatial plugin gets many in one call.
#include "entities/hierarchy.h"

static void flush(hierarchy *tree) {
    if (tree->pending_count && !tree->spatial->place(tree->space, tree->pending_keys,
                                                     tree->pending_boxes, tree->pending_count)) {
        note_out_of_memory(tree->entities->host);
    }
    tree->boxes_placed += tree->pending_count;
    tree->pending_count = 0;
}

void hierarchy_place(hierarchy *tree, uint32_t index, cadre_box box) {
    const representation_table *entities = tree->entities;
    representation *self = representation_at(entities, index);
    if (!model_of(entities, self)->model && !custom_draws(extras_of(entities, self)->custom)) {
        hierarchy_remove(tree, index);
        return;
    }
    cadre_vec3 size = cadre_sub(box.max, box.min);
    if (isfinite(cadre_dot(size, size))) {
        tree->extent = cadre_box_union(tree->extent, box);
        if (!self->placed || entities->time->jumped) {
            tree->spawned = cadre_box_union(tree->spawned, box);
        }
    } else {
        box = cadre_box_empty();
    }
    self->placed = true;
    tree->pending_keys[tree->pending_count] = index;
    tree->pending_boxes[tree->pending_count] = box;
    if (++tree->pending_count == PENDING_BOXES) {
        flush(tree);
    }
}

void hierarchy_remove(hierarchy *tree, uint32_t index) {
    representation *self = representation_at(tree->entities, index);
    if (self->placed) {
        flush(tree);
        tree->spatial->remove(tree->space, &index, 1);
        self->placed = false;
    }
}

void hierarchy_refresh(hierarchy *tree) {
    flush(tree);
    if (!tree->spatial->refresh(tree->space)) {
        note_out_of_memory(tree->entities->host);
    }
}

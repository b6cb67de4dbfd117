// The storage behind representations.h.
#include "context.h"

representation *representation_add(view_context *view, cadre_entity entity) {
    representation_table *table = &view->representations;
    if (!table->extras.count && !ARRAY_PUSH(&view->memory, &table->extras, (extras){0})) {
        return NULL;
    }
    while (table->pages.count <= entity.index / PAGE_ENTITIES) {
        representation *page = memory_allocate(&view->memory, PAGE_ENTITIES, sizeof *page);
        if (!page || !ARRAY_PUSH(&view->memory, &table->pages, page)) {
            cadre_free(view->host, page);
            return NULL;
        }
    }
    representation *self = representation_at(view, entity.index);
    *self = (representation){.buffers = {cadre_transform_identity()},
                             .generation = entity.generation,
                             .must_snap = true};
    return self;
}

void representation_remove(view_context *view, representation *self) {
    if (self->extras) {
        extras *extra = extras_of(view, self);
        if (extra->animator) {
            animator_destroy(model_at(view, self->model), extra->animator);
        }
        index_array *spare = &view->representations.spare_extras;
        spare->items[spare->count++] = self->extras;
    }
    *self = (representation){0};
}

representation *representation_find(const view_context *view, cadre_entity entity) {
    if (!entity.generation || entity.index / PAGE_ENTITIES >= view->representations.pages.count) {
        return NULL;
    }
    representation *self = representation_at(view, entity.index);
    return self->generation == entity.generation ? self : NULL;
}

extras *representation_extend(view_context *view, representation *self) {
    representation_table *table = &view->representations;
    if (self->extras) {
        return extras_of(view, self);
    }
    if (table->spare_extras.count) {
        self->extras = table->spare_extras.items[--table->spare_extras.count];
    } else if (ARRAY_RESERVE(&view->memory, &table->spare_extras, table->extras.count) &&
               ARRAY_EXTEND(&view->memory, &table->extras, 1)) {
        // With room for it among the spares, removing an entity cannot fail.
        self->extras = table->extras.count - 1;
    } else {
        return NULL;
    }
    return memset(extras_of(view, self), 0, sizeof(extras));
}

void representation_snap(view_context *view, representation *self) {
    self->moving = false;
    self->snapped = true;
    if (self->extras) {
        extras *extra = extras_of(view, self);
        extra->link.previous_offset = extra->link.offset;
        extra->link.joining = false;
        if (extra->animator) {
            animator_snap(extra->animator);
        }
    }
}

void representations_free(view_context *view) {
    representation_table *table = &view->representations;
    for (uint32_t i = 0; i < table->pages.count; i++) {
        cadre_free(view->host, table->pages.items[i]);
    }
    ARRAY_FREE(&view->memory, &table->pages);
    ARRAY_FREE(&view->memory, &table->extras);
    ARRAY_FREE(&view->memory, &table->spare_extras);
}

// The storage behind representations.h.
#include "entities/representations.h"

representation *representation_add(representation_table *table, cadre_entity entity) {
    if (!table->extras.count && !CADRE_APPEND(table->host, table->extras, (extras){0})) {
        return NULL;
    }
    while (table->pages.count <= entity.index / PAGE_ENTITIES) {
        representation *page = cadre_allocate(table->host, PAGE_ENTITIES, sizeof *page);
        if (!page || !CADRE_APPEND(table->host, table->pages, page)) {
            cadre_free(table->host, page);
            return NULL;
        }
    }
    representation *self = representation_at(table, entity.index);
    *self = (representation){.buffers = {cadre_transform_identity()},
                             .generation = entity.generation,
                             .must_snap = true};
    return self;
}

void representation_remove(representation_table *table, representation *self) {
    if (self->extras) {
        extras *extra = extras_of(table, self);
        if (extra->animator) {
            animator_destroy(table->animators, extra->animator);
        }
        index_array *spare = &table->spare_extras;
        spare->items[spare->count++] = self->extras;
    }
    *self = (representation){0};
}

representation *representation_find(const representation_table *table, cadre_entity entity) {
    if (!entity.generation || entity.index / PAGE_ENTITIES >= table->pages.count) {
        return NULL;
    }
    representation *self = representation_at(table, entity.index);
    return self->generation == entity.generation ? self : NULL;
}

extras *representation_extend(representation_table *table, representation *self) {
    if (self->extras) {
        return extras_of(table, self);
    }
    if (table->spare_extras.count) {
        self->extras = table->spare_extras.items[--table->spare_extras.count];
    } else if (CADRE_RESERVE(table->host, table->spare_extras, table->extras.count) &&
               CADRE_APPEND(table->host, table->extras, (extras){0})) {
        // With room for it among the spares, removing an entity cannot fail.
        self->extras = table->extras.count - 1;
    } else {
        return NULL;
    }
    return memset(extras_of(table, self), 0, sizeof(extras));
}

void representation_snap(const representation_table *table, representation *self) {
    self->moving = false;
    self->snapped = true;
    if (self->extras) {
        extras *extra = extras_of(table, self);
        extra->link.previous_offset = extra->link.offset;
        extra->link.joining = false;
        if (extra->animator) {
            animator_snap(extra->animator);
        }
    }
}

void representations_free(representation_table *table) {
    for (uint32_t i = 0; i < table->pages.count; i++) {
        cadre_free(table->host, table->pages.items[i]);
    }
    cadre_free(table->host, table->pages.items);
    cadre_free(table->host, table->extras.items);
    cadre_free(table->host, table->spare_extras.items);
}

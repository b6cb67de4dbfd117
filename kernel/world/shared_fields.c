// Shared fields: finds the publisher of each, and shows it the entities that have its field. The
// searcher sees shapes in the same way, and plugins' own steps take their places among these.
#include "world_private.h"

#include <stdlib.h>

static bool layouts_agree(const cadre_layout *a, const cadre_layout *b) {
    bool same = a->size == b->size && a->field_count == b->field_count;
    for (uint32_t i = 0; same && i < a->field_count; i++) {
        const cadre_field *x = &a->fields[i];
        const cadre_field *y = &b->fields[i];
        same = strcmp(x->name, y->name) == 0 && x->kind == y->kind && x->offset == y->offset &&
               x->capacity == y->capacity && (!x->layout || layouts_agree(x->layout, y->layout));
    }
    return same;
}

static bool steps_before(const publisher *a, const publisher *b) {
    return a->vtable.place == b->vtable.place ? strcmp(a->callee.name, b->callee.name) < 0
                                              : a->vtable.place < b->vtable.place;
}

static void add_step(cadre_world *world, publisher *added) {
    publisher **place = &world->publishers;
    while (*place && steps_before(*place, added)) {
        place = &(*place)->next;
    }
    added->next = *place;
    *place = added;
}

static const publisher *publisher_of(cadre_world *world, const char *interface,
                                     cadre_error *error) {
    for (const publisher *known = world->publishers; known; known = known->next) {
        if (known->field.layout && cadre_name_is(known->name, interface)) {
            return known;
        }
    }
    publisher *added = arena_allocate(&world->memory, sizeof *added);
    if (!added) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    added->name = cadre_name_of(interface);
    added->callee.name = interface;
    added->callee.module =
        cadre_registry_find(world->registry, interface, &added->vtable, sizeof added->vtable);
    if (!added->vtable.field) {
        cadre_fail(error, "no loaded plugin publishes %s", interface);
        return NULL;
    }
    if (!cadre_column_declare(world, &added->field, added->vtable.field, false, error) ||
        !declare_handlers(world, &added->callee, added->vtable.handlers, error)) {
        return NULL;
    }
    add_step(world, added);
    world->has_destroy_hooks |= added->vtable.destroy != NULL;
    return added;
}

bool shared_declare(cadre_world *world, entity_type *type, cadre_error *error) {
    const cadre_layout *state = type->info.state;
    shared_field *next = type->shared =
        arena_allocate(&world->memory, (state->field_count + 1) * sizeof *next);
    for (uint32_t i = 0; next && i < state->field_count; i++) {
        const cadre_field *field = &state->fields[i];
        if (!field->shared) {
            continue;
        }
        const publisher *found = publisher_of(world, field->shared, error);
        if (!found) {
            return cadre_fail(error, "field %s: %s", field->name, error->message);
        }
        if (field->capacity || shared_offset(type, found->name) != ABSENT) {
            return cadre_fail(error, "field %s: an entity has one %s at most", field->name,
                              field->shared);
        }
        if (!field->layout || !layouts_agree(field->layout, found->field.layout)) {
            return cadre_fail(error, "field %s is not the struct that plugin %s publishes as %s",
                              field->name, found->callee.module->library.plugin.name,
                              field->shared);
        }
        *next++ = (shared_field){found, field->offset};
    }
    return next || cadre_fail(error, "out of memory");
}

static int compare_opening(const void *left, const void *right) {
    return compare_numbers(((const callee *)left)->module->open_number,
                           ((const callee *)right)->module->open_number);
}

bool plugin_steps_declare(cadre_world *world, cadre_error *error) {
    const cadre_module *module;
    for (uint32_t i = 0; (module = next_plugin(world, &i));) {
        const cadre_plugin *plugin = &module->library.plugin;
        callee called = {module, .name = plugin->name};
        publisher *added = plugin->step ? arena_allocate(&world->memory, sizeof *added) : NULL;
        if (added) {
            *added =
                (publisher){called, cadre_name_of(plugin->name), .vtable.place = plugin->place};
            add_step(world, added);
        }
        if (plugin->refresh && APPEND(world, world->refreshers, called)) {
            qsort(world->refreshers.items, world->refreshers.count, sizeof called, compare_opening);
        }
    }
    return cadre_world_succeeded(world, error);
}

uint32_t shared_offset(const entity_type *type, cadre_name interface) {
    const shared_field *field = type->shared;
    while (field->publisher && field->publisher->name.hash != interface.hash) {
        field++;
    }
    return field->publisher ? field->offset : ABSENT;
}

const cadre_shared_batch *shared_show(shared_view *view, const entity_type *type, uint32_t offset,
                                      uint32_t first, uint32_t count) {
    *view = (shared_view){{sizeof view->batch, type->info.state->size, &view->entities,
                           .type = type->name, .tags = type->tags},
                          {.size = sizeof view->entities}};
    if (count) {
        view->entities = cadre_table_batch(&type->table, first, count);
        char *states = view->entities.states;
        view->entities.states = NULL;
        view->batch.fields = offset == ABSENT ? NULL : states + offset;
        view->batch.shapes =
            type->shape_offset == ABSENT ? NULL : (void *)(states + type->shape_offset);
    }
    return &view->batch;
}

// Fills `batches` for a publisher, or without one for the searcher, and returns how many.
static uint32_t show_all(cadre_world *world, const publisher *to) {
    uint32_t count = 0;
    for (const entity_type *type = world->types; type < world->types + world->type_count; type++) {
        uint32_t offset = shared_offset(type, to ? to->name : cadre_name_of(world->searcher.field));
        if (offset != ABSENT || (!to && type->shape_offset != ABSENT)) {
            world->batches[count] =
                shared_show(&world->views[count], type, offset, 0, type->table.count);
            count++;
        }
    }
    return count;
}

void searcher_note_update(cadre_world *world, cadre_name type, bool running) {
    const cadre_searcher *searcher = &world->searcher;
    if (searcher->note_update && !searcher->note_update(searcher->self, type, running)) {
        cadre_world_fail(world, "out of memory");
    }
}

void shared_step(cadre_world *world, bool before_updates) {
    for (const publisher *due = world->publishers; due; due = due->next) {
        if ((due->field.layout && !due->vtable.step) || (due->vtable.place < 0) != before_updates) {
            continue;
        }
        scope call = call_begin(world, &due->callee, CADRE_PHASE_UPDATE, "step");
        call.tick.entropy = cadre_random_branch(call.tick.entropy, due->name.hash);
        if (due->field.layout) {
            uint32_t count = show_all(world, due);
            due->vtable.step(&call.tick, world->batches, count);
            for (uint32_t i = 0; i < count; i++) {
                searcher_note_update(world, world->batches[i]->type, false);
            }
        } else {
            due->callee.module->library.plugin.step(&call.tick);
        }
        call_end(&call);
    }
}

void plugins_refresh(cadre_world *world) {
    const cadre_searcher *searcher = &world->searcher;
    bool done = !searcher->refresh ||
                searcher->refresh(searcher->self, world->batches, show_all(world, NULL));
    for (uint32_t i = 0; done && i < world->refreshers.count; i++) {
        scope call = call_begin(world, &world->refreshers.items[i], CADRE_PHASE_READ, "refresh");
        done = call.callee->module->library.plugin.refresh(&call.tick);
        call_end(&call);
    }
    if (!done) {
        cadre_world_fail(world, "out of memory");
    }
}

// The RepresentationManager: decides which Representations exist, and feeds the stage once a tick.
//
// It remembers what the stage shows under each index, and reconciles that with the world by id,
// type and spawn tick. After a tick it looks at the indices that were touched, and after a restore
// at all.
#include "world_private.h"

// A copy of a table that another build wrote, as long as this build's.
static void *copy_vtable(cadre_world *world, const void *vtable, size_t size) {
    void *copy = arena_allocate(&world->memory, size);
    if (copy) {
        copy_sized(copy, size, vtable, *(const uint32_t *)vtable);
    }
    return copy;
}

// A Representation of a type that is not loaded is ignored. Of two, another plugin's replaces the
// type's own, which is how a mod restyles it.
static bool register_representation(cadre_world *world, const scope *viewer,
                                    const cadre_representation_vtable *declared,
                                    cadre_error *error) {
    const cadre_representation_vtable *vtable = copy_vtable(world, declared, sizeof *vtable);
    if (!vtable || !vtable->type) {
        return cadre_fail(error, vtable ? "a Representation has no size or type" : "out of memory");
    }
    for (entity_type *type = world->types; type < world->types + world->type_count; type++) {
        const scope *rival = (const scope *)type->on_stage.representation_tick;
        bool own = viewer->module == type->info.module;
        if (!cadre_name_is(type->name, vtable->type) || (rival && rival != viewer && own)) {
            continue;
        }
        if (rival && (own || rival->module != type->info.module)) {
            return cadre_fail(error, "type %s already has a Representation, from plugin %s",
                              vtable->type, rival->module->library.plugin.name);
        }
        type->on_stage.representation = vtable;
        type->on_stage.representation_context = viewer->module->context;
        type->on_stage.representation_tick = &viewer->tick;
    }
    return true;
}

bool representations_register(cadre_world *world, cadre_error *error) {
    world->all_touched = true;
    world->viewers = arena_allocate(&world->memory, world->registry->module_count * sizeof(scope));
    if (!world->viewers) {
        return cadre_fail(error, "out of memory");
    }
    for (entity_type *type = world->types; type < world->types + world->type_count; type++) {
        type->on_stage = (cadre_stage_type){.size = sizeof type->on_stage,
                                            .index = type->index,
                                            .name = type->table.name,
                                            .state_size = type->info.state->size,
                                            .pose = type->vtable.pose};
    }
    const cadre_module *module;
    for (uint32_t i = 0; (module = cadre_registry_module(world->registry, i)); i++) {
        const cadre_plugin *plugin = &module->library.plugin;
        if (!module->open || !(plugin->representations || plugin->presenters)) {
            continue;
        }
        scope *viewer = &world->viewers[world->viewer_count++];
        viewer->module = module;
        for (size_t k = 0; plugin->representations && plugin->representations[k]; k++) {
            if (!register_representation(world, viewer, plugin->representations[k], error)) {
                return cadre_fail(error, "plugin %s: %s", plugin->name, error->message);
            }
        }
    }
    return true;
}

static bool add_presenters(cadre_world *world, cadre_error *error) {
    for (const scope *viewer = world->viewers; viewer < world->viewers + world->viewer_count;
         viewer++) {
        const cadre_plugin *plugin = &viewer->module->library.plugin;
        for (size_t k = 0; plugin->presenters && plugin->presenters[k]; k++) {
            cadre_stage_presenter *presenter = arena_allocate(&world->memory, sizeof *presenter);
            const cadre_presenter_vtable *vtable =
                copy_vtable(world, plugin->presenters[k], sizeof *vtable);
            if (!presenter || !vtable) {
                return cadre_fail(error, "out of memory");
            }
            *presenter = (cadre_stage_presenter){sizeof *presenter, plugin->name, vtable,
                                                 viewer->module->context, &viewer->tick};
            if (!world->stage.add_presenter(world->stage.self, presenter, error)) {
                return false;
            }
        }
    }
    return true;
}

static void refresh_readers(cadre_world *world) {
    for (entity_type *type = world->types; type < world->types + world->type_count; type++) {
        type->reader = world_scope(world, type, CADRE_PHASE_READ);
    }
    for (scope *viewer = world->viewers; viewer < world->viewers + world->viewer_count; viewer++) {
        const cadre_module *module = viewer->module;
        *viewer = world_scope(world, NULL, CADRE_PHASE_READ);
        viewer->module = module;
        viewer->tick.self = module->context;
    }
    world->stage_reader = world_scope(world, NULL, CADRE_PHASE_READ);
    world->stage_reader.module = &world->registry->kernel;
}

static void remove_shown(cadre_world *world, uint32_t index) {
    shown *current = &world->shown.items[index];
    if (current->generation) {
        world->stage.remove(world->stage.self, (cadre_entity){index, current->generation});
        *current = (shown){0};
    }
}

static bool is_alive(const cadre_world *world, uint32_t index) {
    const slot *at = index < world->slots.count ? &world->slots.items[index] : NULL;
    return at && at->generation && !at->newborn;
}

static void show(cadre_world *world, uint32_t index) {
    const slot *at = &world->slots.items[index];
    const entity_type *type = &world->types[at->type];
    const cadre_identity *identity = cell(&type->table, CADRE_COLUMN_IDENTITY, at->row);
    shown wanted = {at->generation, at->type, (uint32_t)identity->spawn_tick};
    if (memcmp(&world->shown.items[index], &wanted, sizeof wanted) == 0) {
        return;
    }
    remove_shown(world, index);
    if (world->stage.add(world->stage.self, &type->on_stage,
                         (cadre_entity){index, at->generation})) {
        world->shown.items[index] = wanted;
    } else {
        world_fail(world, "out of memory for a Representation");
    }
}

// Adds the living, or else removes the dead.
static void reconcile(cadre_world *world, bool living) {
    uint32_t count = world->all_touched ? world->shown.count : world->touched.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = world->all_touched ? i : world->touched.items[i];
        if (is_alive(world, index) == living) {
            (living ? show : remove_shown)(world, index);
        }
    }
}

static cadre_event event_of(const request *item) {
    return (cadre_event){sizeof(cadre_event), item->name,   item->entity,
                         item->position,      item->layout, item->layout ? item + 1 : NULL};
}

static void pass_on(cadre_world *world, request_kind kind) {
    for (const request *item = NULL; (item = queue_next(&world->events, item));) {
        bool wanted = item->kind == kind && !item->dropped;
        if (wanted && kind == REQUEST_EMIT) {
            cadre_event event = event_of(item);
            world->stage.event(world->stage.self, &event);
        } else if (wanted && slot_of(world, item->entity)) {
            world->stage.snap(world->stage.self, item->entity);
        }
    }
}

bool cadre_world_sync(cadre_world *world, uint32_t kind, cadre_error *error) {
    const cadre_stage *stage = &world->stage;
    if (!stage->begin) {
        return true;
    }
    refresh_readers(world);
    if (!world->synced) {
        world->synced = true;
        kind = CADRE_SYNC_JUMP;
        if (!add_presenters(world, error)) {
            return false;
        }
    }
    kind = world->shown_level_tick == world->header->level_tick ? kind : CADRE_SYNC_JUMP;
    world->shown_level_tick = world->header->level_tick;
    if (!RESERVE(world, world->shown, world->slots.count)) {
        return world_succeeded(world, error);
    }
    while (world->shown.count < world->slots.count) {
        world->shown.items[world->shown.count++] = (shown){0};
    }
    const cadre_tick *tick = &world->stage_reader.tick;
    stage->begin(stage->self, tick, kind, rows_of(world, TABLE_ATTACHMENTS),
                 world->tables[TABLE_ATTACHMENTS].count);
    reconcile(world, true);
    pass_on(world, REQUEST_SNAP);
    for (const entity_type *type = world->types; type < world->types + world->type_count; type++) {
        if (type->table.count && !world->failed) {
            cadre_batch batch = table_batch(&type->table, 0, type->table.count);
            stage->sync(stage->self, &type->on_stage, &type->reader.tick, &batch);
        }
    }
    pass_on(world, REQUEST_EMIT);
    reconcile(world, false);
    world->all_touched = world->failed;
    world->touched.count = world->events.used = 0;
    bool ended = stage->end(stage->self, tick, error);
    return world_succeeded(world, error) && ended;
}

void cadre_world_drop_events(cadre_world *world) {
    world->events.used = 0;
}

void cadre_world_sift_events(cadre_world *world, cadre_event_sieve *keep, void *user) {
    for (request *item = NULL; (item = (request *)queue_next(&world->events, item));) {
        if (!item->sifted) {
            cadre_event event = event_of(item);
            item->dropped = !keep(user, &event);
            item->sifted = true;
        }
    }
}

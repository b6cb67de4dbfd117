// The world's side of <kernel/extension.h>.
#include "world_private.h"

void *cadre_world_allocate(cadre_world *world, size_t size) {
    return arena_allocate(&world->memory, size);
}

void *cadre_world_extend(cadre_world *world, const cadre_extension_vtable *vtable, size_t size) {
    cadre_extension *added = arena_allocate(&world->memory, size);
    if (added) {
        *added = (cadre_extension){vtable, world, world->extensions};
        world->extensions = added;
    }
    return added;
}

void *cadre_world_extension(const cadre_world *world, const cadre_extension_vtable *vtable) {
    cadre_extension *found = world->extensions;
    while (found && found->vtable != vtable) {
        found = found->next;
    }
    return found;
}

cadre_registry *cadre_world_registry(const cadre_world *world) {
    return world->registry;
}

cadre_world_api *cadre_world_api_of(cadre_world *world) {
    return &world->api;
}

cadre_world *cadre_world_of(const cadre_tick *tick) {
    return world_of(tick);
}

bool cadre_tick_may_write(const cadre_tick *tick, const char *function, uint32_t bytes) {
    return (tick->phase == CADRE_PHASE_THINK || may_change_at_once(tick, function)) &&
           may_request(tick, bytes);
}

// A level change asked for between ticks would be missing from snapshots.
bool cadre_tick_may_leave_level(const cadre_tick *tick, const char *function) {
    cadre_world *world = world_of(tick);
    return may_change_at_once(tick, function) &&
           ((!world->setting_up && world->making != world->header->tick) ||
            cadre_tick_fail(tick, "called %s while a level was being set up", function));
}

void cadre_tick_describe(const cadre_tick *tick, char *text, size_t size) {
    const callee *called = ((const scope *)tick)->callee;
    snprintf(text, size, "plugin %s: %s", called ? called->module->library.plugin.name : "cadre",
             called ? called->name : "the host");
}

void cadre_world_remove(cadre_world *world, const cadre_entity *ids, uint32_t count, bool held) {
    for (uint32_t i = 0; !held && i < count; i++) {
        entities_doom(world, ids[i]);
    }
    entities_remove(world, ids, count);
    world->removed = world->doomed.count;
    entities_release_ids(world);
    entities_index_names(world);
}

cadre_tick *cadre_world_add_reader(cadre_world *world, const cadre_module *module,
                                   const char *name) {
    scope *reader = arena_allocate(&world->memory, sizeof *reader + sizeof(callee));
    if (reader) {
        callee *called = (callee *)(reader + 1);
        *called = (callee){module ? module : &world->registry->kernel, .name = name};
        *reader = world_scope(world, called, CADRE_PHASE_READ);
    }
    return (cadre_tick *)reader;
}

void cadre_reader_refresh(cadre_tick *reader) {
    scope *call = (scope *)reader;
    *call = world_scope(call->world, call->callee, CADRE_PHASE_READ);
}

bool cadre_world_add_table(cadre_world *world, cadre_table *table) {
    return APPEND(world, world->added_tables, table);
}

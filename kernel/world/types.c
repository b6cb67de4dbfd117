// Takes in the plugins' entity types, and puts them in update order.
#include "world_private.h"

// Fields that every entity has, or that a game file gives another meaning.
static const char *const reserved_names[] = {"id",         "name",  "type",   "position",
                                             "rotation",   "scale", "model",  "spawn_tick",
                                             "spawned_as", "count", "scatter"};

const cadre_type_info *cadre_world_type(const cadre_world *world, uint32_t index) {
    return index < world->type_count ? &world->types[index].info : NULL;
}

bool type_has_tag(const entity_type *type, cadre_name tag) {
    for (uint32_t i = 0; i < type->tag_count; i++) {
        if (type->tags[i].hash == tag.hash) {
            return true;
        }
    }
    return false;
}

// Declares a layout and makes one record of its initial values.
static const void *declare_record(cadre_world *world, const cadre_layout *declared,
                                  const cadre_layout **copy, cadre_error *error) {
    *copy = layout_declare(&world->memory, declared, world->controller_layout, error);
    if (!*copy) {
        return NULL;
    }
    void *initial = arena_allocate(&world->memory, declared->size);
    if (!initial) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    world->scratch_size =
        declared->size > world->scratch_size ? declared->size : world->scratch_size;
    return cadre_layout_initialise(world->host, *copy, initial, error) ? initial : NULL;
}

static bool declare_handlers_and_tags(cadre_world *world, entity_type *type, cadre_error *error) {
    const cadre_entity_vtable *vtable = &type->vtable;
    while (vtable->handlers && vtable->handlers[type->handler_count].message) {
        type->handler_count++;
    }
    while (vtable->tags && vtable->tags[type->tag_count]) {
        type->tag_count++;
    }
    type->handlers = arena_allocate(&world->memory, type->handler_count * sizeof *type->handlers);
    type->tags = arena_allocate(&world->memory, type->tag_count * sizeof *type->tags);
    if (!type->handlers || !type->tags) {
        return cadre_fail(error, "out of memory");
    }
    for (uint32_t i = 0; vtable->tags && i < type->tag_count; i++) {
        type->tags[i] = cadre_name_of(vtable->tags[i]);
    }
    for (uint32_t i = 0; vtable->handlers && i < type->handler_count; i++) {
        cadre_handler declared = vtable->handlers[i];
        handler *copy = &type->handlers[i];
        *copy = (handler){cadre_name_of(declared.message->name), .as_declared = declared.message,
                          .handle = declared.handle};
        copy->initial = declare_record(world, declared.message, &copy->layout, error);
        if (!copy->initial || !copy->handle) {
            return cadre_fail(error, "handler %u: %s", i,
                              copy->initial ? "it has no function" : error->message);
        }
    }
    return true;
}

static bool find_special_fields(entity_type *type, cadre_error *error) {
    const cadre_layout *state = type->info.state;
    for (uint32_t i = 0; i < CADRE_COUNT(reserved_names); i++) {
        if (cadre_layout_field(state, reserved_names[i])) {
            return cadre_fail(error, "field %s: every entity has that already; rename it",
                              reserved_names[i]);
        }
    }
    type->controller_offset = type->shape_offset = ABSENT;
    for (uint32_t i = 0; i < state->field_count; i++) {
        cadre_field field = layout_field_at(&type->vtable.state, i);
        uint32_t *offset = field.kind == CADRE_KIND_CONTROLLER ? &type->controller_offset
                           : field.kind == CADRE_KIND_SHAPE    ? &type->shape_offset
                                                               : NULL;
        if (offset && (*offset != ABSENT || field.capacity)) {
            return cadre_fail(error, "field %s: an entity has one %s at most", field.name,
                              cadre_kind_name(field.kind));
        }
        if (offset) {
            *offset = field.offset;
        }
    }
    return true;
}

static bool add_type(cadre_world *world, const cadre_module *module,
                     const cadre_entity_vtable *vtable, cadre_error *error) {
    entity_type *type = &world->types[world->type_count];
    copy_sized(&type->vtable, sizeof type->vtable, vtable, vtable->size);
    const char *name = type->vtable.state.name;
    if (!name) {
        return cadre_fail(error, "an entity vtable has no size or name: use CADRE_ENTITY_TYPE");
    }
    if (strncmp(name, "cadre.", 6) == 0) {
        return cadre_fail(error, "type %s: names that begin with \"cadre.\" are reserved", name);
    }
    type->name = world->host->intern(world->host, name);
    type->info.module = module;
    for (const entity_type *other = world->types; other < type; other++) {
        if (other->name.hash == type->name.hash) {
            return cadre_fail(error, "type %s is already supplied by plugin %s", name,
                              other->info.module->library.plugin.name);
        }
    }
    type->initial = declare_record(world, &type->vtable.state, &type->info.state, error);
    if (!type->initial || !find_special_fields(type, error) ||
        !declare_handlers_and_tags(world, type, error)) {
        return cadre_fail(error, "type %s: %s", name, error->message);
    }
    world->thinks |= type->vtable.think != NULL;
    world->has_destroy_hooks |= type->vtable.destroy != NULL;
    world->type_count++;
    return true;
}

// One of the types from `first` on that this one must follow.
static const entity_type *waits_for(const cadre_world *world, const entity_type *type,
                                    uint32_t first) {
    for (const char *const *after = type->vtable.after; after && *after; after++) {
        for (uint32_t i = first; i < world->type_count; i++) {
            if (strcmp(world->types[i].info.state->name, *after) == 0) {
                return &world->types[i];
            }
        }
    }
    return NULL;
}

static bool refuse_cycle(const cadre_world *world, uint32_t first, cadre_error *error) {
    const entity_type *start = &world->types[first];
    for (uint32_t i = first; i < world->type_count; i++) {
        start = waits_for(world, start, first);
    }
    cadre_fail(error, "types follow each other in a circle: %s", start->info.state->name);
    const entity_type *type = start;
    do {
        type = waits_for(world, type, first);
        cadre_fail(error, "%s after %s", error->message, type->info.state->name);
    } while (type != start);
    return false;
}

static bool sort_types(cadre_world *world, cadre_error *error) {
    for (uint32_t placed = 0; placed < world->type_count; placed++) {
        entity_type *next = NULL;
        for (entity_type *type = &world->types[placed]; type < world->types + world->type_count;
             type++) {
            if ((!next || strcmp(type->info.state->name, next->info.state->name) < 0) &&
                !waits_for(world, type, placed)) {
                next = type;
            }
        }
        if (!next) {
            return refuse_cycle(world, placed, error);
        }
        entity_type moved = *next;
        *next = world->types[placed];
        moved.index = placed;
        moved.info.vtable = &world->types[placed].vtable;
        world->types[placed] = moved;
    }
    return true;
}

bool types_register(cadre_world *world, cadre_error *error) {
    const cadre_module *module;
    uint32_t count = 0;
    for (uint32_t i = 0; (module = cadre_registry_module(world->registry, i)); i++) {
        for (const cadre_entity_vtable *const *vtable = module->library.plugin.entity_types;
             module->open && vtable && *vtable; vtable++) {
            count++;
        }
    }
    if (count > MAX_TYPES) {
        return cadre_fail(error, "%u entity types are more than the limit of %d", count, MAX_TYPES);
    }
    world->types = arena_allocate(&world->memory, count * sizeof *world->types);
    if (!world->types) {
        return cadre_fail(error, "out of memory");
    }
    for (uint32_t i = 0; (module = cadre_registry_module(world->registry, i)); i++) {
        for (const cadre_entity_vtable *const *vtable = module->library.plugin.entity_types;
             module->open && vtable && *vtable; vtable++) {
            if (!add_type(world, module, *vtable, error)) {
                return cadre_fail(error, "plugin %s: %s", module->library.plugin.name,
                                  error->message);
            }
        }
    }
    bool sound = sort_types(world, error);
    for (uint32_t i = 0; sound && i < world->type_count; i++) {
        cadre_prefab prefab = {i, cadre_transform_identity(), .state = world->types[i].initial};
        sound = cadre_world_add_prefab(world, world->types[i].name, &prefab, error);
    }
    return sound;
}

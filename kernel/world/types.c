// Takes in the plugins' entity types, puts them in update order, and keeps their prefabs.
#include "world_private.h"

// Fields that every entity has, or that a game file gives another meaning.
static const char *const reserved_names[] = {"id",         "name",  "type",   "position",
                                             "rotation",   "scale", "model",  "spawn_tick",
                                             "spawned_as", "count", "scatter"};

const cadre_type_info *cadre_world_type(const cadre_world *world, uint32_t index) {
    return index < world->type_count ? &world->types[index].info : NULL;
}

bool type_has_tag(const entity_type *type, cadre_name tag) {
    const cadre_name *own = type->tags;
    while (own->hash && own->hash != tag.hash) {
        own++;
    }
    return own->hash != 0;
}

const cadre_prefab *cadre_world_prefab(const cadre_world *world, cadre_name name) {
    return map_get(&world->prefabs, name.hash).pointer;
}

bool cadre_world_add_prefab(cadre_world *world, cadre_name name, const cadre_prefab *prefab,
                            cadre_error *error) {
    const entity_type *type = &world->types[prefab->type];
    cadre_prefab *copy = arena_allocate(&world->memory, sizeof *copy + type->info.state->size);
    if (!copy || !map_set(world->host, &world->prefabs, (map_entry){name.hash, .pointer = copy})) {
        return cadre_fail(error, "out of memory");
    }
    *copy = *prefab;
    copy->name = name;
    copy->state =
        prefab->state ? memcpy(copy + 1, prefab->state, type->info.state->size) : copy + 1;
    return true;
}

static bool declare_tags(cadre_world *world, entity_type *type, cadre_error *error) {
    uint32_t count = 0;
    while (type->vtable.tags && type->vtable.tags[count]) {
        count++;
    }
    type->tags = arena_allocate(&world->memory, (count + 1) * sizeof *type->tags);
    for (uint32_t i = 0, kept = 0; type->tags && i < count; i++) {
        type->tags[kept] = cadre_name_of(type->vtable.tags[i]);
        kept += type->tags[kept].hash != 0;
    }
    return type->tags || cadre_fail(error, "out of memory");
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
        cadre_field field = cadre_layout_field_at(&type->vtable.state, i);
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

/// A type that waits for its place in the update order.
typedef struct unplaced_type {
    const cadre_module *module;
    cadre_entity_vtable vtable;
    const char *const *after; // The rest of its list, after `awaited`.
    struct unplaced_type *awaited;
    bool placed;
} unplaced_type;

typedef CADRE_ARRAY(unplaced_type) type_list; // By name.

static bool add_type(cadre_world *world, const unplaced_type *given, cadre_error *error) {
    entity_type *type = &world->types[world->type_count];
    *type = (entity_type){{.vtable = &type->vtable, .module = given->module},
                          {given->module, .name = given->vtable.state.name},
                          given->vtable,
                          world->host->intern(world->host, given->vtable.state.name),
                          .index = world->type_count++};
    if (strncmp(type->callee.name, "cadre.", 6) == 0) {
        return cadre_fail(error, "names that begin with \"cadre.\" are reserved");
    }
    world->thinks |= type->vtable.think != NULL;
    world->has_destroy_hooks |= type->vtable.destroy != NULL;
    cadre_column *state = &type->table.columns[CADRE_COLUMN_STATE];
    if (!cadre_column_declare(world, state, &type->vtable.state, false, error)) {
        return false;
    }
    type->info.state = state->layout;
    cadre_prefab prefab = {type->index, cadre_transform_identity(), .state = state->initial};
    return find_special_fields(type, error) && declare_tags(world, type, error) &&
           declare_handlers(world, &type->callee, type->vtable.handlers, error) &&
           shared_declare(world, type, error) &&
           cadre_world_add_prefab(world, type->name, &prefab, error);
}

static int compare_names(const void *item, const void *name) {
    return strcmp(((const unplaced_type *)item)->vtable.state.name, name);
}

static uint32_t place_of(const type_list *list, const char *name, bool *found) {
    uint32_t at = lower_bound(list->items, list->count, sizeof(unplaced_type), name, compare_names);
    *found = at < list->count && compare_names(&list->items[at], name) == 0;
    return at;
}

static bool list_type(cadre_world *world, type_list *list, const cadre_module *module,
                      const cadre_entity_vtable *vtable, cadre_error *error) {
    unplaced_type added = {.module = module};
    cadre_read_sized(&added.vtable, sizeof added.vtable, vtable);
    added.after = added.vtable.after;
    if (!added.vtable.state.name) {
        return cadre_fail(error, "an entity vtable has no size or name: use CADRE_ENTITY_TYPE");
    }
    bool taken;
    uint32_t at = place_of(list, added.vtable.state.name, &taken);
    if (taken && added.vtable.stock != list->items[at].vtable.stock) {
        list->items[at] = added.vtable.stock ? list->items[at] : added;
        return true;
    }
    if (taken) {
        return cadre_fail(error, "type %s is already supplied by plugin %s",
                          added.vtable.state.name, list->items[at].module->library.plugin.name);
    }
    if (list->count == CADRE_MAX_TYPES) {
        return cadre_fail(error, "its entity types are past the limit of %d in all",
                          CADRE_MAX_TYPES);
    }
    if (!CADRE_APPEND(world->host, *list, added)) {
        return cadre_fail(error, "out of memory");
    }
    unplaced_type *place = &list->items[at];
    memmove(place + 1, place, (list->count - 1 - at) * sizeof *place);
    *place = added;
    return true;
}

// One of the unplaced types that this one must follow.
static unplaced_type *waits_for(const type_list *list, unplaced_type *type) {
    while (!type->awaited || type->awaited->placed) {
        if (!type->after || !*type->after) {
            return NULL;
        }
        bool loaded;
        uint32_t at = place_of(list, *type->after++, &loaded);
        type->awaited = loaded ? &list->items[at] : NULL;
    }
    return type->awaited;
}

static bool refuse_cycle(const type_list *list, cadre_error *error) {
    unplaced_type *start = list->items;
    while (start->placed) {
        start++;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        start = start->awaited;
    }
    cadre_fail(error, "types follow each other in a circle: %s", start->vtable.state.name);
    const unplaced_type *type = start;
    do {
        type = type->awaited;
        cadre_fail(error, "%s after %s", error->message, type->vtable.state.name);
    } while (type != start);
    return false;
}

static bool add_in_order(cadre_world *world, const type_list *list, cadre_error *error) {
    uint32_t count = list->count;
    world->types = arena_allocate(&world->memory, count * sizeof *world->types);
    if (!world->types) {
        return cadre_fail(error, "out of memory");
    }
    while (world->type_count < count) {
        unplaced_type *next = list->items;
        while (next->placed || waits_for(list, next)) {
            if (++next == list->items + count) {
                return refuse_cycle(list, error);
            }
        }
        next->placed = true;
        if (!add_type(world, next, error)) {
            return cadre_fail(error, "plugin %s: type %s: %s", next->module->library.plugin.name,
                              next->vtable.state.name, error->message);
        }
    }
    return true;
}

bool types_register(cadre_world *world, cadre_error *error) {
    type_list list = {0};
    bool sound = true;
    const cadre_module *module;
    for (uint32_t i = 0; sound && (module = next_plugin(world, &i));) {
        const cadre_plugin *plugin = &module->library.plugin;
        for (const cadre_entity_vtable *const *type = plugin->entity_types; sound && type && *type;
             type++) {
            sound = list_type(world, &list, module, *type, error) ||
                    cadre_fail(error, "plugin %s: %s", plugin->name, error->message);
        }
    }
    sound = sound && add_in_order(world, &list, error);
    cadre_free(world->host, list.items);
    return sound;
}

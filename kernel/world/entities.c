// The EntityManager's bookkeeping: ids, the rows that they lead to, and names.
#include "world_private.h"

#include <stdlib.h>

enum {
    // A table for more newborns than this came from loading a game, and is not worth keeping.
    MOST_NEWBORN_ROWS_KEPT = 1 << 18,
    COMMON_ROW_SIZE = sizeof(cadre_entity) + sizeof(cadre_transform) + sizeof(cadre_asset) +
                      sizeof(cadre_identity),
};

static inline cadre_entity take_id(cadre_world *world) {
    cadre_table *free_ids = &world->tables[TABLE_FREE];
    if (free_ids->count) {
        return ((cadre_entity *)rows_of(world, TABLE_FREE))[--free_ids->count];
    }
    if (world->slots.count == CADRE_MAX_ENTITIES) {
        cadre_world_fail(world, "more entities than the limit of %u", CADRE_MAX_ENTITIES);
    } else if (APPEND(world, world->slots, (slot){0})) {
        return (cadre_entity){world->header->slots++, 1};
    }
    return (cadre_entity){0};
}

static inline cadre_entity add_newborn(cadre_world *world, const cadre_prefab *prefab,
                                       cadre_name name, const cadre_vec3 *position,
                                       const cadre_quat *rotation) {
    entity_type *type = &world->types[prefab->type];
    uint32_t row = type->newborn.count;
    bool room = row < type->newborn.capacity || cadre_table_reserve(world, &type->newborn, row + 1);
    cadre_entity entity = room ? take_id(world) : (cadre_entity){0};
    if (cadre_entity_is_null(entity)) {
        return entity;
    }
    type->newborn.count++;
    world->newborn_count++;
    if (name.hash) {
        world->names_changed = true;
    }
    world->slots.items[entity.index] =
        (slot){entity.generation, row, .type = (uint16_t)type->index, .newborn = true};
    cadre_batch one = cadre_table_batch(&type->newborn, row, 1);
    // The stores would otherwise wait for each new cache line in turn.
    __builtin_prefetch((char *)one.rotations + 256, 1);
    __builtin_prefetch((const char *)one.identities + 384, 1);
    __builtin_prefetch((char *)one.positions + 192, 1);
    __builtin_prefetch((char *)one.scales + 192, 1);
    __builtin_prefetch((char *)one.states + 192, 1);
    *(cadre_entity *)one.ids = entity;
    *one.positions = *position;
    *one.rotations = *rotation;
    *one.scales = prefab->transform.scale;
    *one.models = prefab->model;
    *(cadre_identity *)one.identities = (cadre_identity){name, world->making, prefab->name};
    memcpy(one.states, prefab->state, type->info.state->size);
    return entity;
}

cadre_entity cadre_world_spawn(cadre_world *world, const cadre_prefab *prefab, cadre_name name) {
    return add_newborn(world, prefab, name, &prefab->transform.position,
                       &prefab->transform.rotation);
}

cadre_entity entities_spawn(const cadre_tick *tick, const cadre_spawn_desc *desc) {
    cadre_world *world = world_of(tick);
    const cadre_prefab *prefab = map_get(&world->prefabs, desc->prefab.hash).pointer;
    if (!prefab) {
        const char *name = world->host->spell(world->host, desc->prefab);
        cadre_tick_fail(tick, "called cadre_spawn, but there is no prefab or type %s",
                        name ? name : "of that name");
        return (cadre_entity){0};
    }
    if (!may_request(tick, COMMON_ROW_SIZE + world->types[prefab->type].vtable.state.size)) {
        return (cadre_entity){0};
    }
    bool turned = cadre_quat_dot(desc->rotation, desc->rotation) != 0;
    cadre_entity entity = add_newborn(world, prefab, desc->name, &desc->position,
                                      turned ? &desc->rotation : &prefab->transform.rotation);
    const cadre_table *newborn = &world->types[prefab->type].newborn;
    if (prefab->link && entity.generation) {
        prefab->link(prefab, tick, cadre_cell(newborn, CADRE_COLUMN_STATE, newborn->count - 1));
    }
    const uint32_t settable[] = {CADRE_COLUMN_SCALE, CADRE_COLUMN_MODEL, CADRE_COLUMN_STATE};
    for (uint32_t i = 0; desc->layout && desc->values && entity.generation && i < 3; i++) {
        cadre_layout_convert(desc->layout, desc->values, newborn->columns[settable[i]].layout,
                             cadre_cell(newborn, settable[i], newborn->count - 1));
    }
    return entity;
}

void entities_admit(cadre_world *world, entity_type *type) {
    cadre_table *table = &type->table;
    cadre_table *newborn = &type->newborn;
    uint32_t first = table->count;
    uint32_t count = newborn->count;
    if (!count || (first && !cadre_table_reserve(world, table, (uint64_t)first + count))) {
        return;
    }
    if (first) {
        for (uint32_t i = 0; i < CADRE_COLUMN_COUNT; i++) {
            memcpy(cadre_cell(table, i, first), newborn->columns[i].rows,
                   (size_t)count * table->columns[i].layout->size);
        }
    } else {
        cadre_table empty = *table;
        *table = *newborn;
        *newborn = empty;
    }
    table->count = first + count;
    newborn->count = 0;
    world->newborn_count -= count;
    if (newborn->capacity > MOST_NEWBORN_ROWS_KEPT) {
        table_free(world, newborn);
    }
    cadre_batch batch = cadre_table_batch(table, first, count);
    for (uint32_t i = 0; i < count; i++) {
        slot *at = &world->slots.items[batch.ids[i].index];
        at->row = first + i;
        at->newborn = false;
    }
    NOTIFY(world, admitted, each, type->index, batch.ids, count)
}

void entities_doom(cadre_world *world, cadre_entity entity) {
    slot *at = slot_of(world, entity);
    if (at && !at->doomed) {
        at->doomed = APPEND(world, world->doomed, entity);
    }
}

// Fills a dead row with the table's last living one, unless the table has already shrunk past it.
static void close_hole(cadre_world *world, cadre_table *table, uint32_t row) {
    const cadre_entity *ids = table->columns[CADRE_COLUMN_ID].rows;
    while (table->count && cadre_entity_is_null(ids[table->count - 1])) {
        table->count--;
    }
    if (row < table->count) {
        world->slots.items[ids[--table->count].index].row = row;
        cadre_table_copy_row(table, row, table->count);
    }
}

// All are marked dead first, so that no row is moved only to be removed.
void entities_remove(cadre_world *world, const cadre_entity *doomed, uint32_t count) {
    bool any_links = world->tables[TABLE_ATTACHMENTS].count || world->tables[TABLE_RIDERS].count;
    for (uint32_t i = 0; i < count; i++) {
        slot *at = &world->slots.items[doomed[i].index];
        cadre_batch one = cadre_table_batch(&world->types[at->type].table, at->row, 1);
        ((cadre_entity *)one.ids)->generation = 0;
        if (world->named.count && one.identities->name.hash) {
            world->names_changed = true;
        }
        world->links_changed |= any_links;
    }
    for (uint32_t i = 0; i < count; i++) {
        slot *at = &world->slots.items[doomed[i].index];
        close_hole(world, &world->types[at->type].table, at->row);
        *at = (slot){0};
    }
    sorted_settle(world);
    NOTIFY(world, removed, each, doomed, count)
}

// Indices are reused only from the next tick on, so the view sees an entity go before another
// takes its place.
void entities_release_ids(cadre_world *world) {
    cadre_table *free_ids = &world->tables[TABLE_FREE];
    if (!cadre_table_reserve(world, free_ids, (uint64_t)free_ids->count + world->doomed.count)) {
        return;
    }
    cadre_entity *ids = rows_of(world, TABLE_FREE);
    for (uint32_t i = world->removed; i-- > 0;) {
        cadre_entity id = world->doomed.items[i];
        id.generation = id.generation == UINT32_MAX ? 1 : id.generation + 1;
        ids[free_ids->count++] = id;
    }
    world->doomed.count -= world->removed;
    if (world->doomed.count) {
        memmove(world->doomed.items, world->doomed.items + world->removed,
                world->doomed.count * sizeof *ids);
    }
    world->removed = 0;
}

static int compare_named(const void *left, const void *right) {
    const named_entity *a = left;
    const named_entity *b = right;
    int by_name = compare_numbers(a->name.hash, b->name.hash);
    return by_name ? by_name : compare_numbers(a->entity.index, b->entity.index);
}

void entities_index_names(cadre_world *world) {
    world->named.count = 0;
    world->names_changed = world->newborn_count > 0;
    for (const entity_type *type = world->types; type < world->types + world->type_count; type++) {
        const cadre_entity *ids = type->table.columns[CADRE_COLUMN_ID].rows;
        const cadre_identity *identities = type->table.columns[CADRE_COLUMN_IDENTITY].rows;
        for (uint32_t row = 0; row < type->table.count; row++) {
            if (identities[row].name.hash &&
                !APPEND(world, world->named, (named_entity){identities[row].name, ids[row]})) {
                break;
            }
        }
    }
    if (world->named.count) {
        qsort(world->named.items, world->named.count, sizeof(named_entity), compare_named);
    }
}

cadre_entity entities_find(const cadre_tick *tick, cadre_name name) {
    const cadre_world *world = world_of(tick);
    const named_entity *named = world->named.items;
    uint32_t at = lower_bound(named, world->named.count, sizeof *named,
                              &(named_entity){.name = name}, compare_named);
    for (; at < world->named.count && named[at].name.hash == name.hash; at++) {
        if (slot_of(world, named[at].entity)) {
            return named[at].entity;
        }
    }
    return (cadre_entity){0};
}

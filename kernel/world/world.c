// Making and closing a world, its prefabs, and what every part of the tick shares.
#include "world_private.h"

#include <os/float_mode.h>

bool world_fail(cadre_world *world, const char *format, ...) {
    if (!atomic_exchange(&world->failed, true)) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(world->failure.message, sizeof world->failure.message, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool world_succeeded(cadre_world *world, cadre_error *error) {
    return !atomic_exchange(&world->failed, false) ||
           cadre_fail(error, "%s", world->failure.message);
}

bool world_reserve(cadre_world *world, void *array, uint32_t *capacity, uint64_t needed,
                   uint32_t element_size) {
    return cadre_reserve(world->host, array, capacity, needed, element_size) ||
           world_fail(world, "out of memory");
}

scope world_scope(cadre_world *world, const entity_type *type, cadre_phase phase) {
    const cadre_world_header *header = world->header;
    cadre_random of_tick = cadre_random_branch((cadre_random){header->seed}, world->making);
    cadre_tick tick = {
        .size = sizeof tick,
        .phase = phase,
        .number = world->making,
        .dt = 1.0f / (float)header->rate,
        .rate = header->rate,
        .self = type ? type->info.module->context : NULL,
        .api = &world_api,
        .entropy = cadre_random_branch(of_tick, (uint64_t)phase << 32 | world->calls),
        .level = header->level,
        .players = header->players,
        .level_tick = header->level_tick,
    };
    return (scope){tick, world, type ? type->info.module : NULL, type, NULL};
}

void world_describe(const cadre_world *world, cadre_entity entity, char *text, size_t size) {
    const slot *at = slot_of(world, entity);
    const cadre_identity *identity =
        at ? cell(table_of(world, at), CADRE_COLUMN_IDENTITY, at->row) : NULL;
    const char *name = identity ? world->host->spell(world->host, identity->name) : NULL;
    snprintf(text, size, "%s%s%s%s (%u:%u)", at ? table_of(world, at)->name : "entity",
             name ? " \"" : "", name ? name : "", name ? "\"" : "", entity.index,
             entity.generation);
}

void call_begin(const scope *call, const char *span) {
    float_mode_reset();
    profile_span(call->module, span, call->type->table.name);
}

void call_end(const scope *call) {
    profile_span(call->module, NULL, NULL);
    call_check_float_mode(call);
}

void call_check_float_mode(const scope *call) {
    if (float_mode_reset()) {
        world_fail(call->world, "plugin %s: type %s changed the floating-point mode",
                   call->module->library.plugin.name, call->type->table.name);
    }
}

static bool set_up(cadre_world *world, const cadre_world_header *start, cadre_error *error) {
    uint32_t rate = start->rate ? start->rate : CADRE_DEFAULT_TICK_RATE;
    if (rate > CADRE_MAX_TICK_RATE) {
        return cadre_fail(error, "tick_rate: %u is not from 1 to %d", rate, CADRE_MAX_TICK_RATE);
    }
    if (!controllers_declare(world, error) || !types_register(world, error) ||
        !tables_declare(world, error)) {
        return false;
    }
    *world->header = (cadre_world_header){start->tick, start->seed, start->level, .rate = rate};
    world->header->players = start->players & ((1u << CADRE_MAX_PLAYERS) - 1);
    world->making = start->tick;
    world->space = world->spatial.create ? world->spatial.create(world->spatial.self) : NULL;
    world->scratch = arena_allocate(&world->memory, world->scratch_size);
    if (world->memory.exhausted || (world->spatial.create && !world->space)) {
        return cadre_fail(error, "out of memory");
    }
    return representations_register(world, error);
}

cadre_world *cadre_world_create(cadre_registry *registry, const cadre_world_header *start,
                                cadre_error *error) {
    const cadre_host *host = cadre_registry_host(registry);
    cadre_world *world = cadre_allocate(host, 1, sizeof *world);
    if (!world) {
        cadre_fail(error, "out of memory");
        return NULL;
    }
    world->registry = registry;
    world->host = world->memory.host = host;
    world->scratch_size = SCRATCH_SIZE;
    cadre_registry_find(registry, CADRE_SPATIAL, &world->spatial, sizeof world->spatial);
    cadre_registry_find(registry, CADRE_ANIMATION, &world->animation, sizeof world->animation);
    cadre_registry_find(registry, CADRE_STAGE, &world->stage, sizeof world->stage);
    float_mode_reset();
    if (!set_up(world, start, error)) {
        cadre_world_destroy(world);
        return NULL;
    }
    return world;
}

void cadre_world_destroy(cadre_world *world) {
    if (!world) {
        return;
    }
    if (world->synced) {
        world->stage.clear(world->stage.self);
    }
    if (world->space) {
        world->spatial.destroy(world->space);
    }
    for (uint32_t i = 0; i < world->type_count; i++) {
        table_free(world, &world->types[i].table);
        table_free(world, &world->types[i].newborn);
    }
    for (uint32_t i = 0; i < OWN_TABLE_COUNT; i++) {
        table_free(world, &world->tables[i]);
    }
    for (uint32_t i = 0; i < world->outboxes.count; i++) {
        cadre_free(world->host, world->outboxes.items[i].words);
    }
    const void *blocks[] = {
        world->commands.items,      world->prefabs.items,
        world->slots.items,         world->named.items,
        world->bodies.items,        world->free_bodies.items,
        world->messages.words,      world->delivering.words,
        world->doomed.items,        world->outboxes.items,
        world->riders_by_row.items, world->worklist.items,
        world->visited.items,       world->riders_by_updater.items,
        world->shown.items,         world->touched.items,
        world->events.words,        world->kept.items,
    };
    for (uint32_t i = 0; i < CADRE_COUNT(blocks); i++) {
        cadre_free(world->host, blocks[i]);
    }
    arena_free(&world->memory);
    cadre_free(world->host, world);
}

const cadre_world_header *cadre_world_header_of(const cadre_world *world) {
    return world->header;
}

const cadre_tick *cadre_world_editor(cadre_world *world) {
    world->editor = world_scope(world, NULL, CADRE_PHASE_COMMIT);
    return &world->editor.tick;
}

const cadre_counter *cadre_world_counter(const cadre_world *world, uint32_t index) {
    const cadre_table *counters = &world->tables[TABLE_COUNTERS];
    return index < counters->count ? cell(counters, 0, index) : NULL;
}

uint32_t cadre_world_entity_count(const cadre_world *world) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->type_count; i++) {
        count += world->types[i].table.count;
    }
    return count;
}

static int compare_prefabs(const void *item, const void *name) {
    return compare_numbers(((const named_prefab *)item)->name.hash,
                           ((const cadre_name *)name)->hash);
}

uint32_t world_prefab_place(const cadre_world *world, cadre_name name) {
    return lower_bound(world->prefabs.items, world->prefabs.count, sizeof(named_prefab), &name,
                       compare_prefabs);
}

const cadre_prefab *cadre_world_prefab(const cadre_world *world, cadre_name name) {
    uint32_t at = world_prefab_place(world, name);
    bool found = at < world->prefabs.count && world->prefabs.items[at].name.hash == name.hash;
    return found ? &world->prefabs.items[at].prefab : NULL;
}

bool cadre_world_add_prefab(cadre_world *world, cadre_name name, const cadre_prefab *prefab,
                            cadre_error *error) {
    named_prefab added = {name, *prefab};
    added.prefab.name = name;
    uint32_t size = world->types[prefab->type].info.state->size;
    void *state = arena_allocate(&world->memory, size);
    if (!state || !cadre_reserve(world->host, &world->prefabs.items, &world->prefabs.capacity,
                                 world->prefabs.count + 1, sizeof added)) {
        return cadre_fail(error, "out of memory");
    }
    added.prefab.state = size ? memcpy(state, added.prefab.state, size) : state;
    uint32_t at = world_prefab_place(world, name);
    named_prefab *place = &world->prefabs.items[at];
    if (!cadre_world_prefab(world, name)) {
        memmove(place + 1, place, (world->prefabs.count++ - at) * sizeof added);
    }
    *place = added;
    return true;
}

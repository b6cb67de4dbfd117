// Making and closing a world.
#include "world_private.h"

#include <os/float_mode.h>

static bool set_up(cadre_world *world, const cadre_world_header *start, cadre_error *error) {
    uint32_t rate = start->rate ? start->rate : CADRE_DEFAULT_TICK_RATE;
    if (rate > CADRE_MAX_TICK_RATE) {
        return cadre_fail(error, "tick_rate: %u is not from 1 to %d", rate, CADRE_MAX_TICK_RATE);
    }
    if (!controllers_declare(world, error) || !types_register(world, error) ||
        !plugin_steps_declare(world, error) || !columns_declare(world, error) ||
        !cadre_world_reset_table(world, world->type_count + TABLE_WORLD, 1, error) ||
        !cadre_world_reset_table(world, world->type_count + TABLE_PLAYERS, CADRE_MAX_PLAYERS,
                                 error)) {
        return false;
    }
    *world->header = (cadre_world_header){start->tick, start->seed, start->level, .rate = rate};
    world->header->players = start->players & ((1u << CADRE_MAX_PLAYERS) - 1);
    world->making = start->tick;
    world->message = arena_allocate(&world->memory, world->message_size);
    world->views = arena_allocate(&world->memory, world->type_count * sizeof *world->views);
    world->batches = arena_allocate(&world->memory, world->type_count * sizeof *world->batches);
    return !world->memory.exhausted || cadre_fail(error, "out of memory");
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
    cadre_registry_find(registry, CADRE_SEARCHER, &world->searcher, sizeof world->searcher);
    cadre_registry_find(registry, CADRE_ANIMATION, &world->animation, sizeof world->animation);
    questions_fill(&world->api);
    changes_fill(&world->api);
    controllers_fill_api(&world->api);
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
    NOTIFY(world, close, each)
    if (world->searcher.clear) {
        world->searcher.clear(world->searcher.self);
    }
    for (uint32_t i = 0; i < world->added_tables.count; i++) {
        table_free(world, world->added_tables.items[i]);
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
    const void *blocks[] = {world->commands.items,      world->prefabs.entries,
                            world->slots.items,         world->named.items,
                            world->added_tables.items,  world->children.items,
                            world->messages.words,      world->delivering.words,
                            world->doomed.items,        world->outboxes.items,
                            world->riders_by_row.items, world->worklist.items,
                            world->visited.items,       world->refreshers.items,
                            world->added_rows.entries,  world->riders_by_updater.items};
    for (uint32_t i = 0; i < CADRE_COUNT(blocks); i++) {
        cadre_free(world->host, blocks[i]);
    }
    arena_free(&world->memory);
    cadre_free(world->host, world);
}

const cadre_world_header *cadre_world_header_of(const cadre_world *world) {
    return world->header;
}

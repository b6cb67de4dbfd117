// The change of level. It is the last step of a tick, so whatever runs ticks follows it unawares: a
// replay, a rollback, a server.
#include "world_private.h"

void cadre_world_set_level_loader(cadre_world *world, cadre_level_loader *loader, void *user) {
    world->level_loader = loader;
    world->level_loader_user = user;
}

static bool stays(const cadre_world *world, cadre_entity entity) {
    for (const slot *at; (at = slot_of(world, entity));) {
        if (world->visited.items[entity.index] ||
            type_has_tag(&world->types[at->type], cadre_name_of(CADRE_PERSISTENT))) {
            return true;
        }
        const cadre_stage_link *link = link_find(world, TABLE_ATTACHMENTS, entity);
        entity = link ? link->attachment.parent : (cadre_entity){0};
    }
    return false;
}

// No `destroy` is called, or what the old level's entities drop and set off would enter the new.
static void clear_level(cadre_world *world) {
    memset(world->visited.items, 0, world->slots.count * sizeof(bool));
    for (uint32_t i = 0; i < world->kept.count; i++) {
        if (slot_of(world, world->kept.items[i])) {
            world->visited.items[world->kept.items[i].index] = true;
        }
    }
    world->kept.count = 0;
    for (const entity_type *type = world->types; type < world->types + world->type_count; type++) {
        for (uint32_t row = 0; row < type->table.count; row++) {
            cadre_entity entity = *(const cadre_entity *)cell(&type->table, CADRE_COLUMN_ID, row);
            if (stays(world, entity)) {
                (void)APPEND(world, world->kept, entity);
            } else {
                (void)APPEND(world, world->doomed, entity);
            }
        }
    }
    entities_remove(world, world->doomed.items, world->doomed.count);
    world->removed = world->doomed.count;
    links_drop_dead(world);
    entities_release_ids(world);
    entities_index_names(world);
    world->events.used = 0;
}

static void enter_level(cadre_world *world) {
    cadre_level_entry entry = {.previous = world->header->level};
    world->header->level = world->next_level;
    world->header->level_tick = world->making;
    cadre_error error;
    if (world->level_loader && !world->level_loader(world->level_loader_user, &error)) {
        world_fail(world, "%s", error.message);
    }
    for (uint32_t i = 0; i < world->kept.count; i++) {
        request welcome = {REQUEST_SEND, sizeof entry, world->kept.items[i],
                           .layout = &cadre_level_entered};
        request_apply(world, &welcome, &entry);
    }
    world->setting_up = true;
    commit_changes(world);
    world->setting_up = false;
}

void levels_end_tick(cadre_world *world) {
    if (world->changes_level && !world->failed &&
        RESERVE(world, world->visited, world->slots.count + 1)) {
        clear_level(world);
        enter_level(world);
    }
    world->changes_level = false;
    world->kept.count = 0;
}

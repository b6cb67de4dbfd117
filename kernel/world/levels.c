// The change of level. It is the last step of a tick, so a replay, a rollback and a server need no
// code for it.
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
            cadre_entity entity =
                *(const cadre_entity *)cadre_cell(&type->table, CADRE_COLUMN_ID, row);
            if (stays(world, entity)) {
                (void)APPEND(world, world->kept, entity);
            } else {
                (void)APPEND(world, world->doomed, entity);
            }
        }
    }
    entities_remove(world, world->doomed.items, world->doomed.count);
    world->removed = world->doomed.count;
    entities_release_ids(world);
    entities_index_names(world);
    NOTIFY(world, level_ended, each)
}

static void enter_level(cadre_world *world) {
    cadre_level_entry entry = {.previous = world->header->level};
    world->header->level = world->next_level;
    world->header->level_tick = world->making;
    cadre_error error;
    if (world->level_loader && !world->level_loader(world->level_loader_user, &error)) {
        scope changer = world_scope(world, world->level_changer, CADRE_PHASE_COMMIT);
        cadre_tick_fail(&changer.tick, "called cadre_change_level: %s", error.message);
    }
    for (uint32_t i = 0; i < world->kept.count; i++) {
        request welcome = {REQUEST_SEND, sizeof entry, world->kept.items[i],
                           .layout = &cadre_level_entered};
        request_apply(cadre_world_editor(world), &welcome, &entry);
    }
    world->setting_up = true;
    commit_changes(world);
    world->setting_up = false;
}

void levels_end_tick(cadre_world *world) {
    if (world->level_changer && !world->failed &&
        RESERVE(world, world->visited, world->slots.count + 1)) {
        clear_level(world);
        enter_level(world);
    }
    world->level_changer = NULL;
    world->kept.count = 0;
}

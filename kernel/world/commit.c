// The commit: spawns, messages and destroys take effect, in rounds, until nothing is in flight.
#include "world_private.h"

typedef void batch_function(const cadre_tick *tick, const cadre_batch *batch);

static void call_hook(cadre_world *world, const entity_type *type, batch_function *hook,
                      const char *span, uint32_t first, uint32_t count) {
    world->calls++;
    scope call = world_scope(world, type, CADRE_PHASE_COMMIT);
    cadre_batch batch = table_batch(&type->table, first, count);
    call_begin(&call, span);
    hook(&call.tick, &batch);
    call_end(&call);
}

void commit_deliver(cadre_world *world, cadre_entity to, const cadre_layout *layout,
                    const void *payload, cadre_phase phase) {
    const slot *at = slot_of(world, to);
    if (!at || at->newborn) {
        return;
    }
    const entity_type *type = &world->types[at->type];
    cadre_name name = cadre_name_of(layout->name);
    for (const handler *listed = type->handlers; listed < type->handlers + type->handler_count;
         listed++) {
        if (listed->name.hash != name.hash) {
            continue;
        }
        void *converted = world->scratch;
        bool same = layout == listed->as_declared;
        memcpy(converted, same ? payload : listed->initial, listed->layout->size);
        if (!same) {
            cadre_layout_convert(layout, payload, listed->layout, converted);
        }
        world->calls++;
        scope call = world_scope(world, type, phase);
        cadre_batch one = table_batch(&type->table, at->row, 1);
        call_begin(&call, "message");
        listed->handle(&call.tick,
                       &(cadre_message){sizeof(cadre_message), to, one.states, converted, &one});
        call_end(&call);
        return;
    }
}

// Messages are set aside first, so that every addressee has had its `spawn` before it gets one.
static void spawn_and_deliver(cadre_world *world) {
    queue waiting = world->messages;
    world->messages = world->delivering;
    world->delivering = waiting;
    for (entity_type *type = world->types; type < world->types + world->type_count; type++) {
        uint32_t first = type->table.count;
        entities_admit(world, type);
        if (type->vtable.spawn && type->table.count > first) {
            call_hook(world, type, type->vtable.spawn, "spawn", first, type->table.count - first);
        }
    }
    for (const request *sent = NULL; (sent = queue_next(&waiting, sent));) {
        commit_deliver(world, sent->entity, sent->layout, sent + 1, CADRE_PHASE_COMMIT);
    }
    world->delivering.used = 0;
}

// All hooks run before any row goes, so entities that die together can still see each other.
static void destroy_doomed(cadre_world *world) {
    uint32_t end = world->doomed.count;
    for (uint32_t i = world->removed; world->has_destroy_hooks && i < end; i++) {
        const slot *at = slot_of(world, world->doomed.items[i]);
        const entity_type *type = &world->types[at->type];
        if (type->vtable.destroy) {
            call_hook(world, type, type->vtable.destroy, "destroy", at->row, 1);
        }
    }
    entities_remove(world, world->doomed.items + world->removed, end - world->removed);
    world->removed = end;
    links_drop_dead(world);
}

static void refuse_endless_commit(cadre_world *world) {
    const request *sent = queue_next(&world->messages, NULL);
    char addressee[256] = "";
    if (sent) {
        world_describe(world, sent->entity, addressee, sizeof addressee);
    }
    world_fail(world, "the commit is past its limit of %d rounds: %s%s%s", CADRE_MAX_COMMIT_ROUNDS,
               sent ? sent->layout->name : "entities keep spawning or destroying others",
               sent ? " is still being sent to " : "", addressee);
    world->messages.used = 0;
}

void commit_changes(cadre_world *world) {
    // Destroys wait for the messages, so that whatever was sent to a living entity reaches it.
    for (int round = 0;; round++) {
        bool arriving = world->newborn_count || world->messages.used;
        if (!arriving && world->removed == world->doomed.count) {
            break;
        }
        if (round == CADRE_MAX_COMMIT_ROUNDS) {
            refuse_endless_commit(world);
            break;
        }
        if (arriving) {
            spawn_and_deliver(world);
        } else {
            destroy_doomed(world);
        }
    }
    world->calls = world->message_count = 0;
    entities_release_ids(world);
    if (world->names_changed) {
        entities_index_names(world);
    }
    links_place_attached(world);
    search_refresh(world);
}

bool cadre_world_commit(cadre_world *world, cadre_entity *culprit, cadre_error *error) {
    world->setting_up = true;
    world->culprit = (cadre_entity){0};
    commit_changes(world);
    world->setting_up = false;
    if (culprit) {
        *culprit = world->culprit;
    }
    return world_succeeded(world, error);
}

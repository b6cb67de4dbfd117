// The commit: spawns, messages and destroys take effect, in rounds, until nothing is in flight.
#include "world_private.h"

// Calls the type's `spawn` or `destroy`, and then those of its shared fields.
static void call_hooks(cadre_world *world, const entity_type *type, bool spawning, uint32_t first,
                       uint32_t count) {
    const char *span = spawning ? "spawn" : "destroy";
    if (spawning ? type->vtable.spawn : type->vtable.destroy) {
        world->calls++;
        scope call = call_begin(world, &type->callee, CADRE_PHASE_COMMIT, span);
        cadre_batch batch = cadre_table_batch(&type->table, first, count);
        (spawning ? type->vtable.spawn : type->vtable.destroy)(&call.tick, &batch);
        call_end(&call);
    }
    for (const shared_field *field = type->shared; field->publisher; field++) {
        const cadre_shared_vtable *vtable = &field->publisher->vtable;
        if (spawning ? vtable->spawn : vtable->destroy) {
            world->calls++;
            scope call = call_begin(world, &field->publisher->callee, CADRE_PHASE_COMMIT, span);
            (spawning ? vtable->spawn : vtable->destroy)(
                &call.tick, shared_show(world->views, type, field->offset, first, count));
            call_end(&call);
        }
    }
}

// `one` is the addressee, with the struct that the callee may write as its `states`.
static void call_handler(cadre_world *world, const callee *called, const cadre_batch *one,
                         const cadre_layout *layout, const void *payload, cadre_phase phase) {
    cadre_name name = cadre_name_of(layout->name);
    const handler *listed = called->handlers;
    while (listed->handle && listed->name.hash != name.hash) {
        listed++;
    }
    if (!listed->handle) {
        return;
    }
    bool same = layout == listed->as_declared;
    memcpy(world->message, same ? payload : listed->record.initial, listed->record.layout->size);
    if (!same) {
        cadre_layout_convert(layout, payload, listed->record.layout, world->message);
    }
    world->calls++;
    scope call = call_begin(world, called, phase, "message");
    listed->handle(&call.tick, &(cadre_message){sizeof(cadre_message), *one->ids, one->states,
                                                world->message, one});
    call_end(&call);
}

void commit_deliver(cadre_world *world, cadre_entity to, const cadre_layout *layout,
                    const void *payload, cadre_phase phase) {
    const slot *at = slot_of(world, to);
    if (!at || at->newborn) {
        return;
    }
    const entity_type *type = &world->types[at->type];
    cadre_batch one = cadre_table_batch(&type->table, at->row, 1);
    char *state = one.states;
    call_handler(world, &type->callee, &one, layout, payload, phase);
    for (const shared_field *field = type->shared; field->publisher; field++) {
        one.states = state + field->offset;
        call_handler(world, &field->publisher->callee, &one, layout, payload, phase);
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
        if (type->table.count > first) {
            call_hooks(world, type, true, first, type->table.count - first);
        }
    }
    for (const request *sent = NULL; (sent = queue_next(&waiting, sent));) {
        commit_deliver(world, sent->entity, sent->layout, sent + 1, CADRE_PHASE_COMMIT);
    }
    world->delivering.used = 0;
}

// All hooks run before any row goes, so entities that die together can still see each other.
static void destroy_doomed(cadre_world *world) {
    links_doom_dependants(world);
    uint32_t end = world->doomed.count;
    for (uint32_t i = world->removed; world->has_destroy_hooks && i < end; i++) {
        const slot *at = slot_of(world, world->doomed.items[i]);
        call_hooks(world, &world->types[at->type], false, at->row, 1);
    }
    entities_remove(world, world->doomed.items + world->removed, end - world->removed);
    world->removed = end;
}

static void refuse_endless_commit(cadre_world *world) {
    const request *sent = queue_next(&world->messages, NULL);
    char addressee[256] = "";
    if (sent) {
        world_describe(world, sent->entity, addressee, sizeof addressee);
    }
    cadre_world_fail(world, "the commit is past its limit of %d rounds: %s%s%s",
                     CADRE_MAX_COMMIT_ROUNDS,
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
    world->requested_bytes = 0;
    sorted_settle(world);
    entities_release_ids(world);
    if (world->names_changed) {
        entities_index_names(world);
    }
    links_place_attached(world);
    plugins_refresh(world);
}

bool cadre_world_commit(cadre_world *world, cadre_entity *culprit, cadre_error *error) {
    world->setting_up = true;
    world->culprit = (cadre_entity){0};
    commit_changes(world);
    world->setting_up = false;
    if (culprit) {
        *culprit = world->culprit;
    }
    world->spoiled |= world->failed;
    return cadre_world_succeeded(world, error);
}

// The changes of <cadre/world.h>. Plugins are strangers, so each call checks its phase and ids.
#include "world_private.h"

static void count_now(const cadre_tick *tick, const char *name, int64_t amount) {
    cadre_counter *counter;
    if (strlen(name) >= sizeof counter->name) {
        cadre_tick_fail(tick, "counted %s, but a counter's name may have %zu bytes", name,
                        sizeof counter->name - 1);
        return;
    }
    counter = sorted_find(world_of(tick), TABLE_COUNTERS, name);
    if (counter || (counter = sorted_add(world_of(tick), TABLE_COUNTERS, name))) {
        memcpy(counter->name, name, strlen(name) + 1);
        counter->value = (int64_t)((uint64_t)counter->value + (uint64_t)amount);
    }
}

void request_apply(const cadre_tick *tick, const request *item, const void *payload) {
    cadre_world *world = world_of(tick);
    if (item->kind == REQUEST_SPAWN) {
        entities_spawn(tick, &(cadre_spawn_desc){0, item->prefab, item->name, item->position,
                                                 item->rotation, item->layout, payload});
    } else if (item->kind == REQUEST_DESTROY) {
        entities_doom(world, item->entity);
    } else if (item->kind == REQUEST_COUNT) {
        count_now(tick, payload, item->amount);
    } else if (!may_request(tick, sizeof *item + item->payload_size)) {
        return;
    } else if (item->kind != REQUEST_SEND) {
        cadre_event event = {sizeof event,   item->name,   item->entity,
                             item->position, item->layout, item->layout ? payload : NULL};
        NOTIFY(world, event, each, &event)
    } else if (++world->message_count > CADRE_MAX_MESSAGES) {
        cadre_tick_fail(tick, "sent the message %s past the limit of %u in a tick",
                        item->layout->name, CADRE_MAX_MESSAGES);
    } else if (!queue_push(world->host, &world->messages, *item, payload)) {
        cadre_world_fail(world, "out of memory");
    }
}

// Applies a request, or in a parallel update keeps it for the merge.
static void submit(const cadre_tick *tick, const char *function, const request *item,
                   const void *payload) {
    const scope *call = (const scope *)tick;
    if (!call->outbox) {
        if (may_change_at_once(tick, function)) {
            request_apply(tick, item, payload);
        }
    } else if (atomic_fetch_add(&call->world->outbox_bytes, sizeof *item + item->payload_size) >
               CADRE_MAX_TICK_BYTES) {
        call_refuse_runaway(tick);
    } else if (!queue_push(call->world->host, call->outbox, *item, payload)) {
        cadre_world_fail(call->world, "out of memory");
    }
}

// Kept apart, so that the usual spawn needs no stack frame.
__attribute__((noinline)) static cadre_entity spawn_later(const cadre_tick *tick,
                                                          const cadre_spawn_desc *given) {
    const cadre_layout *layout = given->values ? given->layout : NULL;
    request item = {
        REQUEST_SPAWN,          layout ? layout->size : 0,   .name = given->name,
        .layout = layout,       .position = given->position, .rotation = given->rotation,
        .prefab = given->prefab};
    submit(tick, "cadre_spawn", &item, given->values);
    return (cadre_entity){0};
}

static cadre_entity spawn(const cadre_tick *tick, const cadre_spawn_desc *given) {
    bool at_once = !((const scope *)tick)->outbox && is_changing(tick);
    return at_once ? entities_spawn(tick, given) : spawn_later(tick, given);
}

// A caller's struct would be too short if this one grew.
_Static_assert(sizeof(cadre_spawn_desc) == offsetof(cadre_spawn_desc, values) + sizeof(void *),
               "1.0's");

static void destroy(const cadre_tick *tick, cadre_entity entity) {
    if (!((const scope *)tick)->outbox && is_changing(tick)) {
        entities_doom(world_of(tick), entity);
    } else {
        submit(tick, "cadre_destroy", &(request){REQUEST_DESTROY, .entity = entity}, NULL);
    }
}

static void send(const cadre_tick *tick, cadre_entity to, const cadre_layout *layout,
                 const void *payload) {
    submit(tick, "cadre_send", &(request){REQUEST_SEND, layout->size, to, .layout = layout},
           payload);
}

static void emit(const cadre_tick *tick, cadre_entity source, cadre_name name,
                 const cadre_vec3 *position, const cadre_layout *layout, const void *payload) {
    request item = {
        REQUEST_EMIT,     layout ? layout->size : 0,
        source,           name,
        .layout = layout, .position = position ? *position : cadre_locate(tick, source).position};
    submit(tick, "cadre_emit", &item, payload);
}

static void snap(const cadre_tick *tick, cadre_entity entity) {
    submit(tick, "cadre_snap", &(request){REQUEST_EMIT, .entity = entity}, NULL);
}

static void count(const cadre_tick *tick, const char *counter, int64_t amount) {
    request item = {REQUEST_COUNT, (uint32_t)strlen(counter) + 1, .amount = amount};
    submit(tick, "cadre_count", &item, counter);
}

static bool attach(const cadre_tick *tick, cadre_entity child, const cadre_attachment *given) {
    cadre_world *world = world_of(tick);
    cadre_attachment attachment = given ? *given : (cadre_attachment){0};
    attachment.rotation = cadre_quat_normalize(attachment.rotation);
    if (!may_change_at_once(tick, "cadre_attach") ||
        !link_set(world, TABLE_ATTACHMENTS, child, given ? &attachment : NULL)) {
        return false;
    }
    const entity_link *dependant = link_find(world, TABLE_DEPENDANTS, child);
    if (dependant && !cadre_entity_equal(dependant->leader, attachment.parent)) {
        link_set(world, TABLE_DEPENDANTS, child, NULL);
    }
    return true;
}

static bool destroy_with_parent(const cadre_tick *tick, cadre_entity child) {
    const entity_link *attached = link_find(world_of(tick), TABLE_ATTACHMENTS, child);
    return may_change_at_once(tick, "cadre_destroy_with_parent") && attached &&
           link_set(world_of(tick), TABLE_DEPENDANTS, child, &attached->leader);
}

static bool take_over(const cadre_tick *tick, cadre_entity updater, cadre_entity rider) {
    return may_change_at_once(tick, "cadre_take_over") &&
           link_set(world_of(tick), TABLE_RIDERS, rider,
                    cadre_entity_is_null(updater) ? NULL : &updater);
}

static void reject(const cadre_tick *tick, cadre_entity entity, const char *field,
                   const char *cause) {
    cadre_world *world = world_of(tick);
    if (!may_change_at_once(tick, "cadre_reject") || world->failed) {
        return;
    }
    if (world->setting_up) {
        world->culprit = entity;
        cadre_world_fail(world, "%s: %s", field, cause);
    } else {
        char described[256];
        world_describe(world, entity, described, sizeof described);
        cadre_warn(world->host, "%s: %s: %s", described, field, cause);
    }
}

static void stop(const cadre_tick *tick, const char *cause) {
    cadre_tick_fail(tick, "%s", cause);
}

void changes_fill(cadre_world_api *api) {
    api->stop = stop;
    api->spawn = spawn;
    api->destroy = destroy;
    api->send = send;
    api->emit = emit;
    api->snap = snap;
    api->count = count;
    api->attach = attach;
    api->take_over = take_over;
    api->reject = reject;
    api->destroy_with_parent = destroy_with_parent;
}

// The table behind <cadre/world.h>. Plugins are strangers, so each call checks its phase and ids.
#include "world_private.h"

static cadre_world *world_of(const cadre_tick *tick) {
    return ((const scope *)tick)->world;
}

// Questions

bool world_look_up(const cadre_tick *tick, cadre_entity entity, cadre_batch *one) {
    const scope *call = (const scope *)tick;
    const slot *at = slot_of(call->world, entity);
    if (at) {
        cadre_batch found = table_batch(table_of(call->world, at), at->row, 1);
        if (call->module && call->module != call->world->types[at->type].info.module) {
            found.states = NULL;
        }
        if (one->size == sizeof found) {
            *one = found;
        } else {
            copy_sized(one, found.size = one->size, &found, sizeof found);
        }
    }
    return at != NULL;
}

static cadre_name type_of(const cadre_tick *tick, cadre_entity entity) {
    const slot *at = slot_of(world_of(tick), entity);
    return at ? world_of(tick)->types[at->type].name : (cadre_name){0};
}

static bool has_tag(const cadre_tick *tick, cadre_entity entity, cadre_name tag) {
    const slot *at = slot_of(world_of(tick), entity);
    return at && type_has_tag(&world_of(tick)->types[at->type], tag);
}

static uint32_t read_fields(const cadre_tick *tick, cadre_entity entity, const cadre_layout *layout,
                            void *values) {
    const slot *at = slot_of(world_of(tick), entity);
    if (!at) {
        return 0;
    }
    const cadre_table *table = table_of(world_of(tick), at);
    return cadre_layout_convert(table->columns[CADRE_COLUMN_STATE].layout,
                                cell(table, CADRE_COLUMN_STATE, at->row), layout, values);
}

static bool body_of(const cadre_tick *tick, cadre_entity entity, cadre_body *body) {
    const slot *at = slot_of(world_of(tick), entity);
    if (at && at->body) {
        *body = world_of(tick)->bodies.items[at->body - 1];
    }
    return at && at->body;
}

bool world_pose(const cadre_tick *tick, cadre_entity entity, cadre_pose *pose) {
    cadre_world *world = world_of(tick);
    const slot *at = slot_of(world, entity);
    const entity_type *type = at ? &world->types[at->type] : NULL;
    pose->layer_count = pose->turn_count = 0;
    if (type && type->vtable.pose) {
        scope call = world_scope(world, type, CADRE_PHASE_READ);
        type->vtable.pose(&call.tick, cell(table_of(world, at), CADRE_COLUMN_STATE, at->row), pose);
    }
    return type && type->vtable.pose;
}

static bool attachment_of(const cadre_tick *tick, cadre_entity child,
                          cadre_attachment *attachment) {
    const cadre_stage_link *found = link_find(world_of(tick), TABLE_ATTACHMENTS, child);
    *attachment = found ? found->attachment : (cadre_attachment){0};
    return found != NULL;
}

static cadre_entity updater_of(const cadre_tick *tick, cadre_entity rider) {
    const rider_link *found = link_find(world_of(tick), TABLE_RIDERS, rider);
    return found ? found->updater : (cadre_entity){0};
}

static const cadre_controller *controller(const cadre_tick *tick, cadre_entity entity) {
    return controller_of(world_of(tick), entity);
}

static int32_t action(const cadre_tick *tick, cadre_name name, uint32_t *kind) {
    const cadre_world *world = world_of(tick);
    for (uint32_t i = 0; i < world->action_count; i++) {
        if (world->action_names[i].hash == name.hash) {
            *kind = world->actions[i].kind;
            return (int32_t)i;
        }
    }
    return -1;
}

// Changes

static bool refuse(const cadre_tick *tick, const char *function) {
    const scope *call = (const scope *)tick;
    const char *plugin = call->module->library.plugin.name;
    return world_fail(call->world, "plugin %s: %s called %s %s", plugin ? plugin : "view",
                      call->type ? call->type->table.name : "its view code", function,
                      tick->phase == CADRE_PHASE_THINK  ? "in think, which may only plan"
                      : tick->phase == CADRE_PHASE_READ ? "where it may only read"
                                                        : "in a parallel update");
}

static bool is_changing(const cadre_tick *tick) {
    return tick->phase == CADRE_PHASE_UPDATE || tick->phase == CADRE_PHASE_COMMIT;
}

static bool may_change(const cadre_tick *tick, const char *function) {
    return is_changing(tick) || refuse(tick, function);
}

static bool may_change_at_once(const cadre_tick *tick, const char *function) {
    return ((const scope *)tick)->outbox ? refuse(tick, function) : may_change(tick, function);
}

static void destroy_now(cadre_world *world, cadre_entity entity) {
    slot *at = slot_of(world, entity);
    if (at && !at->doomed) {
        at->doomed = APPEND(world, world->doomed, entity);
    }
}

static int compare_counters(const void *item, const void *name) {
    return strcmp(((const cadre_counter *)item)->name, name);
}

static void count_now(cadre_world *world, const char *name, int64_t amount) {
    const cadre_table *counters = &world->tables[TABLE_COUNTERS];
    cadre_counter *counter;
    if (strlen(name) >= sizeof counter->name) {
        world_fail(world, "counter %s: a name may have %zu bytes", name, sizeof counter->name - 1);
        return;
    }
    uint32_t row = lower_bound(rows_of(world, TABLE_COUNTERS), counters->count, sizeof *counter,
                               name, compare_counters);
    bool known = row < counters->count && compare_counters(cell(counters, 0, row), name) == 0;
    counter = known ? cell(counters, 0, row) : table_insert(world, TABLE_COUNTERS, row);
    if (counter) {
        memcpy(counter->name, name, strlen(name) + 1);
        counter->value = (int64_t)((uint64_t)counter->value + (uint64_t)amount);
    }
}

void request_apply(cadre_world *world, const request *item, const void *payload) {
    queue *later = NULL;
    if (item->kind == REQUEST_SPAWN) {
        entities_spawn(world, &(cadre_spawn_desc){0, item->prefab, item->name, item->position,
                                                  item->rotation, item->layout, payload});
    } else if (item->kind == REQUEST_DESTROY) {
        destroy_now(world, item->entity);
    } else if (item->kind == REQUEST_COUNT) {
        count_now(world, payload, item->amount);
    } else if (item->kind != REQUEST_SEND) {
        later = world->stage.event ? &world->events : NULL;
    } else if (++world->message_count > CADRE_MAX_MESSAGES) {
        world_fail(world, "message %s is past the limit of %u in a tick", item->layout->name,
                   CADRE_MAX_MESSAGES);
    } else {
        later = &world->messages;
    }
    if (later && !queue_push(world->host, later, *item, payload)) {
        world_fail(world, "out of memory");
    }
}

// Applies a request, or in a parallel update keeps it for the merge.
static void submit(const cadre_tick *tick, const char *function, const request *item,
                   const void *payload) {
    const scope *call = (const scope *)tick;
    if (call->outbox) {
        if (!queue_push(call->world->host, call->outbox, *item, payload)) {
            world_fail(call->world, "out of memory");
        }
    } else if (may_change(tick, function)) {
        request_apply(call->world, item, payload);
    }
}

// Kept apart, so that the usual spawn needs no stack frame.
__attribute__((noinline)) static cadre_entity spawn_unusually(const cadre_tick *tick,
                                                              const cadre_spawn_desc *given) {
    cadre_spawn_desc desc;
    if (given->size < sizeof desc) {
        copy_sized(&desc, sizeof desc, given, given->size);
        given = &desc;
    }
    if (!((const scope *)tick)->outbox) {
        return may_change(tick, "cadre_spawn") ? entities_spawn(world_of(tick), given)
                                               : (cadre_entity){0};
    }
    const cadre_layout *layout = given->values ? given->layout : NULL;
    request item = {
        REQUEST_SPAWN,          layout ? layout->size : 0,   .name = given->name,
        .layout = layout,       .position = given->position, .rotation = given->rotation,
        .prefab = given->prefab};
    submit(tick, "cadre_spawn", &item, given->values);
    return (cadre_entity){0};
}

static cadre_entity spawn(const cadre_tick *tick, const cadre_spawn_desc *given) {
    bool usual =
        given->size >= sizeof *given && !((const scope *)tick)->outbox && is_changing(tick);
    return usual ? entities_spawn(world_of(tick), given) : spawn_unusually(tick, given);
}

static void destroy(const cadre_tick *tick, cadre_entity entity) {
    if (((const scope *)tick)->outbox) {
        submit(tick, "cadre_destroy", &(request){REQUEST_DESTROY, .entity = entity}, NULL);
    } else if (may_change(tick, "cadre_destroy")) {
        destroy_now(world_of(tick), entity);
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
    submit(tick, "cadre_snap", &(request){REQUEST_SNAP, .entity = entity}, NULL);
}

static void count(const cadre_tick *tick, const char *counter, int64_t amount) {
    request item = {REQUEST_COUNT, (uint32_t)strlen(counter) + 1, .amount = amount};
    submit(tick, "cadre_count", &item, counter);
}

static cadre_controller *drive(const cadre_tick *tick, cadre_entity entity) {
    bool legal = tick->phase == CADRE_PHASE_THINK || may_change_at_once(tick, "cadre_drive");
    cadre_controller *driven = legal ? controller_of(world_of(tick), entity) : NULL;
    return driven && !(driven->players & tick->players) ? driven : NULL;
}

static bool command(const cadre_tick *tick, cadre_controller *driven, const cadre_layout *layout,
                    const void *payload) {
    const cadre_world *world = world_of(tick);
    cadre_command queued = {.type = cadre_name_of(layout->name)};
    const cadre_layout *declared = controllers_command(world, queued.type);
    if (!declared || driven->commands.count >= CADRE_MAX_COMMANDS) {
        return false;
    }
    // The payload is hashed as bytes, so its padding and unused parts must be canonical.
    uint64_t record[CADRE_MAX_COMMAND_SIZE / 8] = {0};
    cadre_layout_convert(layout, payload, declared, record);
    cadre_layout_canonicalise(declared, record, queued.payload, 1);
    driven->commands.items[driven->commands.count++] = queued;
    return true;
}

static bool attach(const cadre_tick *tick, cadre_entity child, const cadre_attachment *given) {
    cadre_attachment attachment = given ? *given : (cadre_attachment){0};
    attachment.rotation = cadre_quat_normalize(attachment.rotation);
    return may_change_at_once(tick, "cadre_attach") &&
           link_set(world_of(tick), TABLE_ATTACHMENTS, child, given ? &attachment : NULL);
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
        world_fail(world, "%s: %s", field, cause);
    } else {
        char described[256];
        world_describe(world, entity, described, sizeof described);
        cadre_warn(world->host, "%s: %s: %s", described, field, cause);
    }
}

// Between ticks the wish would be state that no snapshot holds.
static bool may_leave_level(const cadre_tick *tick, const char *function) {
    cadre_world *world = world_of(tick);
    return may_change_at_once(tick, function) &&
           ((!world->setting_up && world->making != world->header->tick) ||
            world_fail(world, "%s was called while a level was being set up", function));
}

static void change_level(const cadre_tick *tick, cadre_asset level) {
    if (may_leave_level(tick, "cadre_change_level")) {
        world_of(tick)->changes_level = true;
        world_of(tick)->next_level = level;
    }
}

static void keep(const cadre_tick *tick, cadre_entity entity) {
    if (may_leave_level(tick, "cadre_keep")) {
        (void)APPEND(world_of(tick), world_of(tick)->kept, entity);
    }
}

const cadre_world_api world_api = {
    .size = sizeof world_api,
    .look_up = world_look_up,
    .type_of = type_of,
    .has_tag = has_tag,
    .read = read_fields,
    .find = entities_find,
    .search = search_entities,
    .search_ray = search_ray,
    .body = body_of,
    .pose = world_pose,
    .joint = links_joint,
    .attachment = attachment_of,
    .updater = updater_of,
    .controller = controller,
    .action = action,
    .drive = drive,
    .command = command,
    .spawn = spawn,
    .destroy = destroy,
    .send = send,
    .emit = emit,
    .snap = snap,
    .count = count,
    .attach = attach,
    .take_over = take_over,
    .reject = reject,
    .change_level = change_level,
    .keep = keep,
};

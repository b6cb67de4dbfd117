// Actions and commands, and the step that turns the players' input into Controllers.
#include "world_private.h"

static const cadre_field action_fields[] = {
    CADRE_FIELD(cadre_action_state, value),
    CADRE_FIELD(cadre_action_state, presses),
    CADRE_FIELD(cadre_action_state, handled),
};
static const cadre_layout action_layout =
    CADRE_LAYOUT("cadre.action", cadre_action_state, action_fields);

static const cadre_field command_fields[] = {
    CADRE_FIELD(cadre_command, type),
    CADRE_ARRAY_FIELD(cadre_command, payload),
};
static const cadre_layout command_layout =
    CADRE_LAYOUT("cadre.command", cadre_command, command_fields);

const cadre_action *cadre_world_action(const cadre_world *world, uint32_t slot_index) {
    return slot_index < world->action_count ? &world->actions[slot_index] : NULL;
}

const cadre_layout *cadre_world_command(const cadre_world *world, uint32_t index) {
    return index < world->commands.count ? world->commands.items[index] : NULL;
}

static const cadre_layout *command_named(const cadre_world *world, cadre_name name) {
    for (uint32_t i = 0; i < world->commands.count; i++) {
        if (cadre_name_is(name, world->commands.items[i]->name)) {
            return world->commands.items[i];
        }
    }
    return NULL;
}

static int compare_actions(const void *item, const void *name) {
    return strcmp(((const cadre_action *)item)->name, name);
}

// No one plugin is at fault, so each is named with its share.
static bool refuse_actions(const cadre_world *world, cadre_error *error) {
    cadre_fail(error, "its actions and the other plugins' are together past the limit of %d:",
               CADRE_MAX_ACTIONS);
    const cadre_module *module;
    for (uint32_t i = 0; (module = next_plugin(world, &i));) {
        const cadre_plugin *plugin = &module->library.plugin;
        uint32_t count = 0;
        while (plugin->actions && plugin->actions[count].name) {
            count++;
        }
        if (count) {
            cadre_fail(error, "%s %s declares %u;", error->message, plugin->name, count);
        }
    }
    return cadre_fail(error, "%s those with one name count once", error->message);
}

static bool add_action(cadre_world *world, const cadre_action *action, cadre_error *error) {
    uint32_t at = lower_bound(world->actions, world->action_count, sizeof *action, action->name,
                              compare_actions);
    cadre_action *place = &world->actions[at];
    if (at == world->action_count || strcmp(place->name, action->name) != 0) {
        if (world->action_count == CADRE_MAX_ACTIONS) {
            return refuse_actions(world, error);
        }
        memmove(place + 1, place, (world->action_count++ - at) * sizeof *place);
        *place = (cadre_action){arena_copy_text(&world->memory, action->name), action->kind, NULL};
    }
    if (action->kind > CADRE_ACTION_PITCH || action->kind != place->kind) {
        return cadre_fail(error, "action %s has an unknown kind, or another in another plugin",
                          action->name);
    }
    if (!place->bindings) {
        place->bindings = arena_copy_text(&world->memory, action->bindings);
    }
    return !world->memory.exhausted || cadre_fail(error, "out of memory");
}

static bool add_command(cadre_world *world, const cadre_layout *declared, cadre_error *error) {
    const cadre_layout *layout = layout_declare(&world->memory, declared, NULL, error);
    if (!layout) {
        return cadre_fail(error, "a command: %s", error->message);
    }
    if (layout->size > CADRE_MAX_COMMAND_SIZE) {
        return cadre_fail(error, "command %s is larger than the limit of %d bytes", layout->name,
                          CADRE_MAX_COMMAND_SIZE);
    }
    if (world->commands.count == CADRE_MAX_COMMAND_TYPES) {
        return cadre_fail(error, "more than %d commands are declared", CADRE_MAX_COMMAND_TYPES);
    }
    const cadre_layout *twin = command_named(world, cadre_name_of(layout->name));
    if (twin) {
        return cadre_fail(error, "command %s is already declared", layout->name);
    }
    world->host->intern(world->host, layout->name);
    return APPEND(world, world->commands, layout) || cadre_world_succeeded(world, error);
}

// Each action is a field, so that it is dumped, compared and migrated by its name.
static bool declare_controller(cadre_world *world, cadre_error *error) {
    cadre_field named[CADRE_MAX_ACTIONS];
    for (uint32_t i = 0; i < world->action_count; i++) {
        named[i] = (cadre_field)CADRE_FIELD(player_actions, actions[0], .layout = &action_layout);
        named[i].name = world->actions[i].name;
        named[i].offset = i * (uint32_t)sizeof(cadre_action_state);
        world->action_names[i] = cadre_name_of(named[i].name);
    }
    const cadre_layout actions = {"cadre.actions", named, world->action_count,
                                  sizeof(player_actions)};
    const cadre_field fields[] = {
        CADRE_FIELD(cadre_controller, players, .doc = "Bit N is set if player N drives it"),
        CADRE_FIELD(cadre_controller, actions, .layout = &actions),
        CADRE_LIST_FIELD(cadre_controller, commands, .layout = &command_layout),
    };
    const cadre_layout layout = CADRE_LAYOUT("cadre.controller", cadre_controller, fields);
    world->controller_layout = layout_declare_sparse(&world->memory, &layout, error);
    return world->controller_layout != NULL;
}

bool controllers_declare(cadre_world *world, cadre_error *error) {
    const cadre_module *module;
    for (uint32_t i = 0; (module = next_plugin(world, &i));) {
        const cadre_plugin *plugin = &module->library.plugin;
        bool sound = true;
        for (const cadre_action *action = plugin->actions; sound && action && action->name;
             action++) {
            sound = add_action(world, action, error);
        }
        for (const cadre_layout *const *command = plugin->commands; sound && command && *command;
             command++) {
            sound = add_command(world, *command, error);
        }
        if (!sound) {
            return cadre_fail(error, "plugin %s: %s", plugin->name, error->message);
        }
    }
    return declare_controller(world, error);
}

static cadre_controller *controller_at(const entity_type *type, const cadre_table *table,
                                       uint32_t row) {
    return (cadre_controller *)((char *)cadre_cell(table, CADRE_COLUMN_STATE, row) +
                                type->controller_offset);
}

static cadre_controller *controller_of(const cadre_world *world, cadre_entity entity) {
    const slot *at = slot_of(world, entity);
    const entity_type *type = at ? &world->types[at->type] : NULL;
    bool has_one = type && type->controller_offset != ABSENT;
    return has_one ? controller_at(type, table_of(world, at), at->row) : NULL;
}

static const cadre_controller *read_controller(const cadre_tick *tick, cadre_entity entity) {
    return controller_of(world_of(tick), entity);
}

static int32_t find_action(const cadre_tick *tick, cadre_name name, uint32_t *kind) {
    const cadre_world *world = world_of(tick);
    for (uint32_t i = 0; i < world->action_count; i++) {
        if (world->action_names[i].hash == name.hash) {
            *kind = world->actions[i].kind;
            return (int32_t)i;
        }
    }
    return -1;
}

static cadre_controller *drive(const cadre_tick *tick, cadre_entity entity) {
    bool legal = tick->phase == CADRE_PHASE_THINK || may_change_at_once(tick, "cadre_drive");
    cadre_controller *driven = legal ? controller_of(world_of(tick), entity) : NULL;
    return driven && !(driven->players & tick->players) ? driven : NULL;
}

static bool queue_command(const cadre_tick *tick, cadre_controller *driven,
                          const cadre_layout *layout, const void *payload) {
    const cadre_world *world = world_of(tick);
    cadre_command queued = {.type = cadre_name_of(layout->name)};
    const cadre_layout *declared = command_named(world, queued.type);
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

void controllers_fill_api(cadre_world_api *api) {
    api->controller = read_controller;
    api->action = find_action;
    api->drive = drive;
    api->command = queue_command;
}

void cadre_world_last_input(const cadre_world *world, uint32_t player, cadre_input *input) {
    const player_actions *last = cadre_cell(&world->tables[TABLE_PLAYERS], 0, player);
    *input = (cadre_input){.present = world->header->players >> player & 1};
    for (uint32_t i = 0; i < world->action_count; i++) {
        input->values[i] = last->actions[i].value;
        input->presses[i] = last->actions[i].presses;
    }
}

static int16_t within_range(uint32_t kind, int16_t value) {
    if (kind == CADRE_ACTION_BUTTON || kind == CADRE_ACTION_YAW) {
        return kind == CADRE_ACTION_YAW || !value ? value : CADRE_ACTION_FULL;
    }
    int limit = kind == CADRE_ACTION_PITCH ? 16384 : CADRE_ACTION_FULL;
    return (int16_t)(value < -limit ? -limit : value > limit ? limit : value);
}

// An absent player's counters are 0, so whoever joins starts counting from there.
static void record_input(cadre_world *world, uint32_t player, const cadre_input *input) {
    player_actions *last = cadre_cell(&world->tables[TABLE_PLAYERS], 0, player);
    bool present = input && input->present;
    world->header->players |= (uint32_t)present << player;
    for (uint32_t i = 0; i < world->action_count; i++) {
        cadre_action_state *action = &last->actions[i];
        *action = !present
                      ? (cadre_action_state){0}
                      : (cadre_action_state){within_range(world->actions[i].kind, input->values[i]),
                                             input->presses[i], action->presses};
    }
}

// Presses are added rather than copied, so none appears when a Controller changes hands. Where
// several players drive one, the strongest value wins.
static void fill_controller(const cadre_world *world, cadre_controller *controller) {
    const player_actions *players = rows_of(world, TABLE_PLAYERS);
    uint32_t drivers = controller->players & world->header->players;
    for (uint32_t i = 0; i < world->action_count; i++) {
        cadre_action_state *action = &controller->actions[i];
        if (drivers || world->actions[i].kind < CADRE_ACTION_YAW) {
            action->value = 0;
        }
        for (uint32_t player = 0; drivers >> player; player++) {
            const cadre_action_state *given = &players[player].actions[i];
            if (drivers >> player & 1) {
                bool stronger = given->value * given->value > action->value * action->value;
                action->value = stronger ? given->value : action->value;
                action->presses += (uint8_t)(given->presses - given->handled);
            }
        }
    }
}

// A command that is unknown or out of its declared range is dropped.
static void deliver_commands(cadre_world *world, cadre_entity to, const cadre_command *commands,
                             uint32_t count) {
    for (uint32_t i = 0; i < count && i < CADRE_MAX_COMMANDS; i++) {
        const cadre_layout *layout = command_named(world, commands[i].type);
        cadre_error ignored;
        if (layout && layout_check(layout, commands[i].payload,
                                   CHECK_SAFE | CHECK_FINITE | CHECK_DECLARED, &ignored)) {
            commit_deliver(world, to, layout, commands[i].payload, CADRE_PHASE_UPDATE);
        }
    }
}

void controllers_fill(cadre_world *world, const cadre_input *inputs) {
    uint32_t were_present = world->header->players;
    world->header->players = 0;
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        record_input(world, player, inputs ? &inputs[player] : NULL);
    }
    uint32_t present = world->header->players;
    for (const entity_type *type = world->types; type < world->types + world->type_count; type++) {
        for (uint32_t row = 0; type->controller_offset != ABSENT && row < type->table.count;
             row++) {
            cadre_entity id = *(cadre_entity *)cadre_cell(&type->table, CADRE_COLUMN_ID, row);
            cadre_controller *controller = controller_at(type, &type->table, row);
            uint32_t drivers = controller->players & present;
            if (controller->players & (present | were_present)) {
                fill_controller(world, controller);
            }
            if (controller->commands.count) {
                cadre_controller queued = *controller; // A handler may queue the next tick's.
                controller->commands.count = 0;
                deliver_commands(world, id, queued.commands.items, queued.commands.count);
            }
            for (uint32_t player = 0; inputs && drivers >> player; player++) {
                uint32_t count = drivers >> player & 1 ? inputs[player].command_count : 0;
                deliver_commands(world, id, inputs[player].commands, count);
            }
        }
    }
}

void controllers_settle(cadre_world *world) {
    for (const entity_type *type = world->types; type < world->types + world->type_count; type++) {
        for (uint32_t row = 0; type->controller_offset != ABSENT && row < type->table.count;
             row++) {
            cadre_action_state *actions = controller_at(type, &type->table, row)->actions;
            for (uint32_t i = 0; i < world->action_count; i++) {
                actions[i].handled = actions[i].presses;
            }
        }
    }
}

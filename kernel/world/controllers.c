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

const cadre_layout *cadre_world_command_named(const cadre_world *world, cadre_name name) {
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
               CADRE_MAX_GAME_ACTIONS);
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
        if (world->action_count == CADRE_MAX_GAME_ACTIONS) {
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
    if (layout->size > CADRE_MAX_WHOLE_COMMAND_SIZE) {
        return cadre_fail(error, "command %s is larger than the limit of %d bytes", layout->name,
                          CADRE_MAX_WHOLE_COMMAND_SIZE);
    }
    if (world->commands.count == CADRE_MAX_COMMAND_TYPES) {
        return cadre_fail(error, "more than %d commands are declared", CADRE_MAX_COMMAND_TYPES);
    }
    const cadre_layout *twin = cadre_world_command_named(world, cadre_name_of(layout->name));
    if (twin) {
        return cadre_fail(error, "command %s is already declared", layout->name);
    }
    world->host->intern(world->host, layout->name);
    return APPEND(world, world->commands, layout) || cadre_world_succeeded(world, error);
}

// A plugin of ABI 1.0 looks for its actions in the Controller itself, so they take the first slots.
static bool order_actions(cadre_world *world, cadre_error *error) {
    uint32_t placed = 0;
    const cadre_module *module;
    for (uint32_t i = 0;
         world->action_count > CADRE_MAX_ACTIONS && (module = next_plugin(world, &i));) {
        const cadre_plugin *plugin = &module->library.plugin;
        for (const cadre_action *own = plugin->actions; !plugin->abi_minor && own && own->name;
             own++) {
            for (uint32_t at = placed; at < world->action_count; at++) {
                cadre_action found = world->actions[at];
                if (strcmp(found.name, own->name) == 0) {
                    world->actions[at] = world->actions[placed];
                    world->actions[placed++] = found;
                }
            }
        }
    }
    return placed <= CADRE_MAX_ACTIONS ||
           cadre_fail(error, "plugins built for ABI 1.0 declare over 32 actions; rebuild some");
}

// Each action is a field, so that it is dumped, compared and migrated by its name.
static bool declare_controller(cadre_world *world, cadre_error *error) {
    const uint32_t size = sizeof(cadre_action_state), most = CADRE_MAX_ACTIONS;
    cadre_field named[CADRE_MAX_GAME_ACTIONS];
    for (uint32_t i = 0; i < world->action_count; i++) {
        named[i] = (cadre_field)CADRE_FIELD(cadre_controller, actions[0], .layout = &action_layout);
        named[i].name = world->actions[i].name;
        named[i].offset = i * size;
        world->action_names[i] = cadre_name_of(named[i].name);
    }
    uint32_t count = world->action_count, held = count < most ? count : most;
    const cadre_layout actions = {"cadre.actions", named, held, most * size};
    const cadre_layout all = {"cadre.actions", named, count, (most + count - held) * size};
    const cadre_field fields[] = {
        CADRE_FIELD(cadre_controller, players, .doc = "Bit N is set if player N drives it"),
        CADRE_FIELD(cadre_controller, actions, .layout = &actions),
        CADRE_LIST_FIELD(cadre_controller, commands, .layout = &command_layout),
    };
    const cadre_layout layout = CADRE_LAYOUT("cadre.controller", cadre_controller, fields);
    world->controller_layout = layout_declare_sparse(&world->memory, &layout, error);
    world->player_layout = layout_declare_sparse(&world->memory, &all, error);
    return world->controller_layout && world->player_layout;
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
    return order_actions(world, error) && declare_controller(world, error);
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

cadre_entity cadre_controller_owner(const cadre_world *world, const cadre_controller *controller) {
    for (uint32_t i = 0; i < 2 * world->type_count; i++) {
        const entity_type *type = &world->types[i / 2];
        const cadre_table *table = i % 2 ? &type->newborn : &type->table;
        uintptr_t offset =
            (uintptr_t)controller - (uintptr_t)table->columns[CADRE_COLUMN_STATE].rows;
        if (offset < (uintptr_t)table->count * type->info.state->size) {
            uint32_t row = (uint32_t)(offset / type->info.state->size);
            return *(cadre_entity *)cadre_cell(table, CADRE_COLUMN_ID, row);
        }
    }
    return (cadre_entity){0};
}

static const cadre_controller *read_controller(const cadre_tick *tick, cadre_entity entity) {
    return controller_of(world_of(tick), entity);
}

static int32_t find_action(const cadre_tick *tick, cadre_name name, uint32_t *kind) {
    const cadre_world *world = world_of(tick);
    const callee *caller = ((const scope *)tick)->callee;
    bool knows_extras = !caller || caller->module->library.plugin.abi_minor > 0;
    for (uint32_t i = 0; i < world->action_count && (i < CADRE_MAX_ACTIONS || knows_extras); i++) {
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

void controllers_fill_api(cadre_world_api *api) {
    api->controller = read_controller;
    api->action = find_action;
    api->drive = drive;
}

static cadre_action_state *last_actions(const cadre_world *world, uint32_t player) {
    return cadre_cell(&world->tables[TABLE_PLAYERS], 0, player);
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
    bool present = input && input->present;
    world->header->players |= (uint32_t)present << player;
    for (uint32_t i = 0; i < world->action_count; i++) {
        cadre_action_state *action = &last_actions(world, player)[i];
        *action = !present
                      ? (cadre_action_state){0}
                      : (cadre_action_state){within_range(world->actions[i].kind, input->values[i]),
                                             input->presses[i], action->presses};
    }
}

// Presses are added rather than copied, so none appears when a Controller changes hands. Where
// several players drive one, the strongest value wins.
void cadre_action_fill(const cadre_world *world, uint32_t players, uint32_t slot_index,
                       cadre_action_state *action) {
    uint32_t drivers = players & world->header->players;
    if (drivers || world->actions[slot_index].kind < CADRE_ACTION_YAW) {
        action->value = 0;
    }
    for (uint32_t player = 0; drivers >> player; player++) {
        const cadre_action_state *given = &last_actions(world, player)[slot_index];
        if (drivers >> player & 1) {
            bool stronger = given->value * given->value > action->value * action->value;
            action->value = stronger ? given->value : action->value;
            action->presses += (uint8_t)(given->presses - given->handled);
        }
    }
}

// A command that is unknown or out of its declared range is dropped.
static void deliver_commands(cadre_world *world, cadre_entity to, const cadre_command *pieces,
                             uint32_t count) {
    count = count < CADRE_MAX_INPUT_COMMANDS ? count : CADRE_MAX_INPUT_COMMANDS;
    for (uint32_t i = 0; i < count;) {
        cadre_whole_command whole;
        i += cadre_command_join(pieces + i, count - i, &whole);
        const cadre_layout *layout = cadre_world_command_named(world, whole.type);
        cadre_error ignored;
        if (layout && layout_check(layout, whole.payload,
                                   CHECK_SAFE | CHECK_FINITE | CHECK_DECLARED, &ignored)) {
            commit_deliver(world, to, layout, whole.payload, CADRE_PHASE_UPDATE);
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
                for (uint32_t i = 0; i < world->action_count && i < CADRE_MAX_ACTIONS; i++) {
                    cadre_action_fill(world, controller->players, i, &controller->actions[i]);
                }
                NOTIFY(world, controller_filled, each, id, controller)
            }
            if (controller->commands.count) {
                cadre_controller queued = *controller; // A handler may queue the next tick's.
                controller->commands.count = 0;
                uint32_t count = queued.commands.count;
                deliver_commands(world, id, queued.commands.items,
                                 count < CADRE_MAX_COMMANDS ? count : CADRE_MAX_COMMANDS);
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
            for (uint32_t i = 0; i < world->action_count && i < CADRE_MAX_ACTIONS; i++) {
                actions[i].handled = actions[i].presses;
            }
        }
    }
    NOTIFY(world, presses_handled, each)
}

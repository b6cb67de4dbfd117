#include "players.h"

static cadre_world *world_of(const local_players *players) {
    return cadre_game_world(players->game);
}

bool players_bind(local_players *players, cadre_error *error) {
    action_table table = {.dead_zone = players->live.table.dead_zone};
    const cadre_action *action;
    for (; (action = cadre_world_action(world_of(players), table.count)); table.count++) {
        bound_action *bound = &table.actions[table.count];
        *bound = (bound_action){.name = cadre_name_of(action->name), .kind = action->kind};
        const char *text = cadre_game_binding(players->game, action->name);
        players->bindings[table.count] = text;
        if (!bindings_parse(bound, text, error)) {
            bool is_default = action->bindings && strcmp(text, action->bindings) == 0;
            return cadre_fail(error, "%s: %s%s: %s", cadre_game_file(players->game),
                              is_default ? "a plugin's default bindings for " : "bindings.",
                              action->name, error->message);
        }
    }
    players->live.table = table;
    if (!players->script_path) {
        return true;
    }
    return script_read(&players->script, players->script_path, players->game,
                       players->live.player_count, error);
}

void players_name_keys(local_players *players, const cadre_platform *platform) {
    if (!platform || !platform->name_key) {
        return;
    }
    const cadre_action *action;
    for (uint32_t slot = 0; (action = cadre_world_action(world_of(players), slot)); slot++) {
        char *renamed = players->renamed_bindings[slot];
        bindings_rename_keys(cadre_game_binding(players->game, action->name), platform, renamed,
                             sizeof players->renamed_bindings[slot]);
        players->bindings[slot] = renamed;
    }
}

/// Press counts and angles are totals. Any others than the world's would be read as presses and as
/// a turn.
static void continue_from_last_inputs(local_players *players) {
    const action_table *table = &players->live.table;
    script_seek(&players->script, cadre_world_header_of(world_of(players))->tick);
    for (uint32_t i = 0; i < players->live.player_count; i++) {
        players->commands[i].count = 0;
        cadre_input last;
        cadre_world_last_input(world_of(players), players->first + i, &last);
        const cadre_input *scripted = &players->script.inputs[i];
        for (uint32_t slot = 0; slot < table->count; slot++) {
            live_action *live = &players->live.players[i].for_game.slots[slot];
            live->presses = (uint8_t)(last.presses[slot] - scripted->presses[slot]);
            int16_t angle = (int16_t)(uint16_t)(last.values[slot] - scripted->values[slot]);
            live->moved = is_angle(table->actions[slot].kind) ? angle * M_PI / 32768 : 0;
        }
    }
}

bool players_follow_world(local_players *players, cadre_error *error) {
    if (!script_set_rate(&players->script, cadre_world_header_of(world_of(players))->rate, error)) {
        return false;
    }
    continue_from_last_inputs(players);
    return true;
}

void players_set_first(local_players *players, uint32_t first) {
    uint32_t last_possible = CADRE_MAX_PLAYERS - players->live.player_count;
    players->first = first < last_possible ? first : last_possible;
    continue_from_last_inputs(players);
}

static int16_t add_values(uint32_t kind, int16_t a, int16_t b) {
    int sum = a + b;
    if (kind == CADRE_ACTION_YAW) {
        return (int16_t)(uint16_t)sum;
    }
    const int quarter_turn = 16384;
    int limit = kind == CADRE_ACTION_PITCH ? quarter_turn : CADRE_ACTION_FULL;
    if (sum > limit) {
        return (int16_t)limit;
    }
    return (int16_t)(sum < -limit ? -limit : sum);
}

static cadre_input add_to_script(const local_players *players, uint32_t index, cadre_input live) {
    cadre_input input = players->script.inputs[index];
    input.present = true;
    for (uint32_t slot = 0; slot < players->live.table.count; slot++) {
        uint32_t kind = players->live.table.actions[slot].kind;
        input.values[slot] = add_values(kind, input.values[slot], live.values[slot]);
        input.presses[slot] += live.presses[slot];
    }
    return input;
}

cadre_game_view_desc players_describe_view(const local_players *players, uint32_t index,
                                           cadre_input *input) {
    cadre_game_view_desc view = {.size = sizeof view, .player = CADRE_NO_PLAYER};
    if (players->live.player_count == 0) {
        return view;
    }
    if (input) {
        *input = add_to_script(players, index, devices_show(&players->live, index));
    }
    view.player = players->first + index;
    view.input = input;
    view.bindings = players->bindings;
    view.has_pad = players->live.players[index].pad != 0;
    view.command_room = WAITING_COMMANDS - players->commands[index].count;
    return view;
}

void players_add_command(local_players *players, uint32_t index, const cadre_command *command) {
    command_queue *queue = &players->commands[index];
    if (queue->count < WAITING_COMMANDS) {
        queue->items[queue->count++] = *command;
    }
}

static void give_commands(command_queue *queue, cadre_input *input) {
    uint32_t room = CADRE_MAX_INPUT_COMMANDS - input->command_count;
    uint32_t given = cadre_commands_that_fit(queue->items, queue->count, room);
    memcpy(input->commands + input->command_count, queue->items, given * sizeof(cadre_command));
    input->command_count += (uint8_t)given;
    queue->count -= given;
    memmove(queue->items, queue->items + given, queue->count * sizeof(cadre_command));
}

void players_take_inputs(local_players *players, cadre_input inputs[CADRE_MAX_PLAYERS]) {
    memset(inputs, 0, CADRE_MAX_PLAYERS * sizeof *inputs);
    script_seek(&players->script, cadre_world_header_of(world_of(players))->tick + 1);
    for (uint32_t i = 0; i < players->live.player_count; i++) {
        cadre_input *input = &inputs[players->first + i];
        *input = add_to_script(players, i, devices_take(&players->live, i));
        give_commands(&players->commands[i], input);
    }
}

// The local players: routes each device event to whoever wants it, and makes a tick's inputs from
// the live controls and the script.
#include "session.h"

bool players_bind(cadre_play *play, cadre_error *error) {
    action_table table = {0};
    for (const cadre_action *action;
         (action = cadre_world_action(play_world(play), table.count));) {
        bound_action *bound = &table.actions[table.count++];
        *bound = (bound_action){.name = cadre_name_of(action->name), .kind = action->kind};
        const char *text = cadre_game_binding(play->game, action->name);
        play->bindings[table.count - 1] = text;
        if (!bindings_parse(bound, text, error)) {
            bool is_default = action->bindings && strcmp(text, action->bindings) == 0;
            return cadre_fail(error, "%s: %s%s: %s", cadre_game_file(play->game),
                              is_default ? "a plugin's default bindings for " : "bindings.",
                              action->name, error->message);
        }
    }
    play->live.table = table;
    const char *script = play->options.script;
    return !script || script_read(&play->script, script, play->game, play->options.players, error);
}

/// Press counts and angles are totals, so starting from others than the world's would be read as
/// presses and as a turn.
void players_continue_from_world(cadre_play *play) {
    script_seek(&play->script, cadre_world_header_of(play_world(play))->tick);
    for (uint32_t i = 0; i < play->options.players; i++) {
        play->menus.views[i].command_count = 0;
        cadre_input last;
        cadre_world_last_input(play_world(play), play->first_player + i, &last);
        const cadre_input *scripted = &play->script.inputs[i];
        for (uint32_t slot = 0; slot < play->live.table.count; slot++) {
            live_action *live = &play->live.players[i].actions[slot];
            live->presses = (uint8_t)(last.presses[slot] - scripted->presses[slot]);
            int16_t angle = (int16_t)(uint16_t)(last.values[slot] - scripted->values[slot]);
            live->moved = is_angle(play->live.table.actions[slot].kind) ? angle * M_PI / 32768 : 0;
        }
    }
}

static int16_t add_values(uint32_t kind, int16_t a, int16_t b) {
    if (kind == CADRE_ACTION_YAW) {
        return (int16_t)(uint16_t)(a + b);
    }
    const int quarter_turn = 16384;
    int limit = kind == CADRE_ACTION_PITCH ? quarter_turn : CADRE_ACTION_FULL;
    return (int16_t)(a + b > limit ? limit : a + b < -limit ? -limit : a + b);
}

cadre_input players_peek(const cadre_play *play, uint32_t local_player) {
    cadre_input input = play->script.inputs[local_player];
    cadre_input live = devices_read(&play->live, local_player);
    input.present = true;
    for (uint32_t slot = 0; slot < play->live.table.count; slot++) {
        uint32_t kind = play->live.table.actions[slot].kind;
        input.values[slot] = add_values(kind, input.values[slot], live.values[slot]);
        input.presses[slot] += live.presses[slot];
    }
    return input;
}

void players_take_inputs(cadre_play *play, cadre_input inputs[CADRE_MAX_PLAYERS]) {
    memset(inputs, 0, CADRE_MAX_PLAYERS * sizeof *inputs);
    script_seek(&play->script, cadre_world_header_of(play_world(play))->tick + 1);
    for (uint32_t i = 0; i < play->options.players; i++) {
        inputs[play->first_player + i] = players_peek(play, i);
        menus_give_commands(play, i, &inputs[play->first_player + i]);
    }
    devices_end_tick(&play->live);
}

static bool mouse_would_look(const cadre_play *play) {
    return play->free_camera.flying ||
           (play->options.players > 0 && !play->clock.paused && !ANY_DRIVER(play, no_live_input) &&
            !play->menus.views[0].wishes.cursor && bindings_have_mouse_look(&play->live.table));
}

/// A mouse that would turn the player if it were captured, and is not.
static bool is_idle_motion(const cadre_play *play, const cadre_device_event *event) {
    bool moves = event->kind == CADRE_DEVICE_CONTROL && is_mouse_motion(event->control);
    return moves && !play->mouse_captured &&
           (play->free_camera.flying || bindings_have_mouse_look(&play->live.table));
}

/// True for an event that was about taking or freeing the mouse, and that nobody else should see.
static bool hear_for_capture(cadre_play *play, const cadre_device_event *event) {
    if (cadre_is_press(event, CADRE_KEY_ESCAPE) || event->kind == CADRE_DEVICE_FOCUS_LOST) {
        play->mouse_freed = true;
    }
    if (play->mouse_freed && cadre_is_press(event, CADRE_MOUSE_LEFT)) {
        play->mouse_freed = false;
        return mouse_would_look(play);
    }
    return play->free_camera.flying && is_idle_motion(play, event);
}

static bool hear_in_drivers(cadre_play *play, const cadre_device_event *event) {
    for (cadre_driver *driver = play->drivers; driver; driver = driver->below) {
        if (driver->hear && driver->hear(driver, play, event)) {
            return true;
        }
    }
    return false;
}

static void route(cadre_play *play, const cadre_device_event *event) {
    bool is_control = event->kind == CADRE_DEVICE_CONTROL || event->kind == CADRE_DEVICE_REPEAT;
    bool is_games = is_control && play->options.players > 0 && !ANY_DRIVER(play, no_live_input) &&
                    bindings_use(&play->live.table, event->control);
    bool typed = menus_is_typing(play, event);
    bool taken = typed || hear_in_drivers(play, event) || hear_for_capture(play, event) ||
                 free_camera_hear(play, event) || (!is_games && host_keys_hear(play, event));
    // Whoever takes a release, the control must not stay down for the game.
    bool releases = !is_control || event->value == 0;
    if (!taken || typed || releases) {
        menus_hear(play, event);
    }
    if (releases || !(taken || is_idle_motion(play, event) || menus_keep_from_game(play, event))) {
        devices_hear(&play->live, event);
    }
    play->ended |= !taken && event->kind == CADRE_DEVICE_CLOSE;
}

void players_poll(cadre_play *play) {
    const cadre_platform *platform = cadre_play_platform(play);
    if (!platform) {
        return;
    }
    cadre_device_event event = {.size = sizeof event};
    while (platform->next_event(platform->self, &event)) {
        route(play, &event);
    }
    bool capture = mouse_would_look(play) && !play->mouse_freed;
    if (capture != play->mouse_captured) {
        platform->capture_mouse(platform->self, capture);
        play->mouse_captured = capture;
    }
    display_measure(&play->display);
}

#include "devices.h"

#include <math.h>
#include <string.h>

/// A menu is gone by the second frame after the press that closed it.
#define FRAMES_TO_CLOSE_A_MENU 2

/// A spare pad is in use once a control is this far from rest.
#define DELIBERATE 0.5f

static void release(const action_table *table, live_player *player, uint32_t first, uint32_t end) {
    actions_release(&player->for_view, table, first, end);
    actions_release(&player->for_game, table, first, end);
}

void devices_release_keyboard(devices *live) {
    release(&live->table, &live->players[0], 0, CADRE_PAD_A);
}

// Pads

static void take_pad_away(const action_table *table, live_player *player) {
    player->pad = 0;
    release(table, player, CADRE_PAD_A, CADRE_CONTROL_COUNT);
}

/// A pad goes back to its last player; failing that, to one who has had none, since an unplugged
/// pad may return; and last of all to player 0, who has the keyboard.
static uint32_t claim_on_pad(const live_player *player, uint32_t index, uint64_t identity) {
    if (player->pad) {
        return 0;
    }
    if (player->has_had_pad && player->pad_identity == identity) {
        return 4;
    }
    if (index == 0) {
        return 1;
    }
    return player->has_had_pad ? 2 : 3;
}

static uint32_t give_pad(devices *live, const cadre_device_event *event) {
    uint32_t best = CADRE_NO_PLAYER;
    uint32_t best_claim = 0;
    for (uint32_t i = 0; i < live->player_count; i++) {
        uint32_t claim = claim_on_pad(&live->players[i], i, event->pad_identity);
        if (claim > best_claim) {
            best = i;
            best_claim = claim;
        }
    }
    if (best != CADRE_NO_PLAYER) {
        live->players[best].pad = event->pad;
        live->players[best].pad_identity = event->pad_identity;
        live->players[best].has_had_pad = true;
    }
    return best;
}

uint32_t devices_assign(devices *live, const cadre_device_event *event) {
    if (!event->pad || live->player_count == 0) {
        return 0;
    }
    for (uint32_t i = 0; i < live->player_count; i++) {
        if (live->players[i].pad == event->pad) {
            return i;
        }
    }
    bool is_used = event->kind == CADRE_DEVICE_CONTROL && fabsf(event->value) > DELIBERATE;
    if (is_used && live->player_count == 1) {
        take_pad_away(&live->table, &live->players[0]); // A lone player has picked up another.
    }
    if (is_used || event->kind == CADRE_DEVICE_PAD_ADDED) {
        return give_pad(live, event);
    }
    return CADRE_NO_PLAYER;
}

// The gate

static bool is_menu(input_gate gate) {
    return gate == GATE_MENU_PAUSE || gate == GATE_MODAL;
}

static void hear_control(devices *live, live_player *player, uint32_t control, float value) {
    actions_set_control(&player->for_view, &live->table, control, value);
    if (player->gate == GATE_OPEN || value == 0) {
        actions_set_control(&player->for_game, &live->table, control, value);
        player->is_spent[control] = false;
    } else if (is_key_or_button(control)) {
        const uint32_t working_keys = CADRE_MENU_SELECT | CADRE_MENU_CANCEL | CADRE_MENU_ESCAPE;
        player->pressed_in[control] = live->frames + 1;
        player->is_spent[control] = is_menu(player->gate) && (menu_key_of(control) & working_keys);
    }
}

void devices_hear(devices *live, const cadre_device_event *event) {
    if (event->kind == CADRE_DEVICE_FOCUS_LOST) {
        for (uint32_t i = 0; i < live->player_count; i++) {
            release(&live->table, &live->players[i], 0, CADRE_CONTROL_COUNT);
        }
        return;
    }
    uint32_t index = devices_assign(live, event);
    if (index == CADRE_NO_PLAYER) {
        return;
    }
    if (event->kind == CADRE_DEVICE_PAD_REMOVED) {
        take_pad_away(&live->table, &live->players[index]);
    } else if (event->kind == CADRE_DEVICE_CONTROL && event->control < CADRE_CONTROL_COUNT &&
               isfinite(event->value)) {
        hear_control(live, &live->players[index], event->control, event->value);
    }
}

/// A hot key that has just closed a menu would otherwise act in the game too, and might reopen it.
static void spend_closing_keys(const devices *live, live_player *player) {
    for (uint32_t control = 0; control < CADRE_CONTROL_COUNT; control++) {
        uint64_t frame = player->pressed_in[control];
        bool is_recent = frame > 0 && live->frames < frame + FRAMES_TO_CLOSE_A_MENU;
        if (is_recent && bindings_have_button_on(&live->table, control)) {
            player->is_spent[control] = true;
        }
    }
}

static void catch_up(const action_table *table, live_player *player) {
    for (uint32_t control = 0; control < CADRE_CONTROL_COUNT; control++) {
        float value = player->for_view.controls[control];
        if (value != player->for_game.controls[control] && !player->is_spent[control]) {
            actions_set_control(&player->for_game, table, control, value);
        }
    }
    memset(player->pressed_in, 0, sizeof player->pressed_in);
}

void devices_set_gate(devices *live, uint32_t index, input_gate gate) {
    live_player *player = &live->players[index];
    input_gate before = player->gate;
    player->gate = gate;
    if (is_menu(before) && !is_menu(gate)) {
        spend_closing_keys(live, player);
        memset(player->pressed_in, 0, sizeof player->pressed_in);
    }
    if (before != GATE_OPEN && gate == GATE_OPEN) {
        catch_up(&live->table, player);
    }
}

/// Whoever steps through a pause means the taps between two steps for the next one.
static void prepare_single_step(const action_table *table, live_player *player) {
    for (uint32_t control = 0; control < CADRE_CONTROL_COUNT; control++) {
        if (player->pressed_in[control] && player->for_view.controls[control] == 0) {
            actions_set_control(&player->for_game, table, control, 1);
            actions_set_control(&player->for_game, table, control, 0);
        }
    }
    catch_up(table, player);
}

// Reading

void devices_pass_time(devices *live, double seconds) {
    for (uint32_t i = 0; i < live->player_count; i++) {
        if (live->players[i].gate == GATE_OPEN) {
            actions_pass_time(&live->players[i].for_game, &live->table, seconds);
        }
    }
}

cadre_input devices_show(const devices *live, uint32_t index) {
    const live_player *player = &live->players[index];
    cadre_input input = {.present = true};
    for (uint32_t slot = 0; slot < live->table.count; slot++) {
        uint32_t kind = live->table.actions[slot].kind;
        if (kind == CADRE_ACTION_AXIS && player->gate == GATE_MODAL) {
            continue; // No camera moves behind a menu.
        }
        bool is_games = is_angle(kind) || (kind == CADRE_ACTION_AXIS && player->gate == GATE_OPEN);
        input.values[slot] =
            actions_value(is_games ? &player->for_game : &player->for_view, &live->table, slot);
        input.presses[slot] = player->for_view.slots[slot].presses;
    }
    return input;
}

void devices_end_frame(devices *live) {
    for (uint32_t i = 0; i < live->player_count; i++) {
        actions_forget_taps(&live->players[i].for_view, &live->table);
    }
    live->frames++;
}

cadre_input devices_take(devices *live, uint32_t index) {
    live_player *player = &live->players[index];
    if (player->gate == GATE_PAUSE) {
        prepare_single_step(&live->table, player);
    }
    cadre_input input = {.present = true};
    for (uint32_t slot = 0; slot < live->table.count; slot++) {
        if (player->gate != GATE_MODAL || is_angle(live->table.actions[slot].kind)) {
            input.values[slot] = actions_value(&player->for_game, &live->table, slot);
        }
        input.presses[slot] = player->for_game.slots[slot].presses;
    }
    actions_forget_taps(&player->for_game, &live->table);
    return input;
}

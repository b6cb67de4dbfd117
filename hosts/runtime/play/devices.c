// Live input. Actions are worked out at every event, not at every tick, so that no tap is lost.
#include "devices.h"

#include <cadre/world.h>

#include <string.h>

#define TRIGGER_DEAD_ZONE 0.1f
#define RADIANS_PER_SECOND 3.0
#define COUNTS_PER_FULL_AXIS 100.0

static float control_value(const live_player *player, uint32_t control) {
    float value = player->controls[control];
    if (control >= CADRE_PAD_LEFT_TRIGGER) {
        return past_dead_zone(value, TRIGGER_DEAD_ZONE);
    }
    if (control >= CADRE_PAD_LEFT_X) {
        float other = player->controls[CADRE_PAD_LEFT_X + ((control - CADRE_PAD_LEFT_X) ^ 1)];
        float tilt = sqrtf(value * value + other * other);
        return tilt > 0 ? value / tilt * past_dead_zone(tilt, STICK_DEAD_ZONE) : 0;
    }
    return value;
}

/// The strongest control for a button, and otherwise their sum.
static float held_value(const live_player *player, const bound_action *action) {
    float total = 0;
    for (uint32_t i = 0; i < action->count; i++) {
        float value =
            control_value(player, action->bindings[i].control) * action->bindings[i].scale;
        total = action->kind == CADRE_ACTION_BUTTON ? cadre_max(total, value) : total + value;
    }
    return total;
}

static void count_presses(const action_table *table, live_player *player) {
    for (uint32_t slot = 0; slot < table->count; slot++) {
        if (table->actions[slot].kind == CADRE_ACTION_BUTTON) {
            live_action *state = &player->actions[slot];
            bool down = held_value(player, &table->actions[slot]) > 0.5f;
            state->presses += down && !state->down;
            state->down = down;
        }
    }
}

/// Rightwards or upwards.
static void turn(live_action *state, uint32_t kind, double radians) {
    if (kind == CADRE_ACTION_YAW) {
        state->moved = fmod(state->moved - radians, 2 * M_PI);
    } else {
        state->moved = fmin(fmax(state->moved + radians, -M_PI / 2), M_PI / 2);
    }
}

/// Does what a control's change does at once, as opposed to what holding it does.
static void nudge(live_action *state, uint32_t kind, uint32_t control, float amount) {
    if (is_mouse_motion(control) && is_angle(kind)) {
        turn(state, kind, amount * RADIANS_PER_COUNT);
    } else if (is_mouse_motion(control)) {
        state->moved += amount / COUNTS_PER_FULL_AXIS;
    } else if (kind == CADRE_ACTION_AXIS && control < CADRE_PAD_LEFT_X && amount != 0) {
        state->tap = amount;
    }
}

static void set_control(const action_table *table, live_player *player, uint32_t control,
                        float value) {
    player->controls[control] = is_mouse_motion(control) ? 0 : value;
    for (uint32_t slot = 0; slot < table->count; slot++) {
        const bound_action *action = &table->actions[slot];
        for (const binding *b = action->bindings; b < action->bindings + action->count; b++) {
            if (b->control == control) {
                nudge(&player->actions[slot], action->kind, control, value * b->scale);
            }
        }
    }
    count_presses(table, player);
}

static void release_from(const action_table *table, live_player *player, uint32_t first_control) {
    for (uint32_t control = first_control; control < CADRE_CONTROL_COUNT; control++) {
        player->controls[control] = 0;
    }
    count_presses(table, player);
}

void devices_release_player(devices *live, uint32_t player) {
    release_from(&live->table, &live->players[player], 0);
}

void devices_release(devices *live) {
    for (uint32_t i = 0; i < live->player_count; i++) {
        devices_release_player(live, i);
    }
}

static live_player *owner_of(devices *live, uint32_t pad) {
    for (uint32_t i = 0; i < live->player_count; i++) {
        if (live->players[i].pad == pad) {
            return &live->players[i];
        }
    }
    return NULL;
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
    return index == 0 ? 1 : player->has_had_pad ? 2 : 3;
}

static live_player *give_pad(devices *live, const cadre_device_event *event) {
    live_player *best = NULL;
    uint32_t best_claim = 0;
    for (uint32_t i = 0; i < live->player_count; i++) {
        uint32_t claim = claim_on_pad(&live->players[i], i, event->pad_identity);
        if (claim > best_claim) {
            best = &live->players[i];
            best_claim = claim;
        }
    }
    if (best) {
        best->pad = event->pad;
        best->pad_identity = event->pad_identity;
        best->has_had_pad = true;
    }
    return best;
}

void devices_hear(devices *live, const cadre_device_event *event) {
    if (event->kind == CADRE_DEVICE_FOCUS_LOST) {
        devices_release(live);
        return;
    }
    bool control = event->kind == CADRE_DEVICE_CONTROL && event->control < CADRE_CONTROL_COUNT &&
                   isfinite(event->value);
    bool press = control && event->control < CADRE_PAD_LEFT_X && event->value > 0;
    live_player *player = event->pad ? owner_of(live, event->pad) : &live->players[0];
    if (event->pad && !player && (event->kind == CADRE_DEVICE_PAD_ADDED || press)) {
        player = give_pad(live, event);
    }
    if (player && control) {
        set_control(&live->table, player, event->control, event->value);
    } else if (player && event->kind == CADRE_DEVICE_PAD_REMOVED) {
        player->pad = 0;
        release_from(&live->table, player, CADRE_PAD_A);
    }
}

void devices_pass_time(devices *live, double seconds) {
    for (uint32_t i = 0; i < live->player_count; i++) {
        for (uint32_t slot = 0; slot < live->table.count; slot++) {
            const bound_action *action = &live->table.actions[slot];
            if (is_angle(action->kind)) {
                double rate = held_value(&live->players[i], action) * RADIANS_PER_SECOND;
                turn(&live->players[i].actions[slot], action->kind, rate * seconds);
            }
        }
    }
}

static float action_value(const live_player *player, const bound_action *action,
                          const live_action *state) {
    if (action->kind == CADRE_ACTION_BUTTON) {
        return state->down;
    }
    float held = action->kind == CADRE_ACTION_AXIS ? held_value(player, action) : 0;
    return (held != 0 ? held : state->tap) + (float)state->moved;
}

cadre_input devices_read(const devices *live, uint32_t player) {
    cadre_input input = {.present = true};
    for (uint32_t slot = 0; slot < live->table.count; slot++) {
        const bound_action *action = &live->table.actions[slot];
        const live_action *state = &live->players[player].actions[slot];
        float value = action_value(&live->players[player], action, state);
        input.values[slot] = cadre_action_quantise(action->kind, value);
        input.presses[slot] = state->presses;
    }
    return input;
}

void devices_forget_taps(devices *live) {
    for (uint32_t i = 0; i < live->player_count; i++) {
        for (uint32_t slot = 0; slot < live->table.count; slot++) {
            live->players[i].actions[slot].tap = 0;
        }
    }
}

void devices_end_tick(devices *live) {
    for (uint32_t i = 0; i < live->player_count; i++) {
        for (uint32_t slot = 0; slot < live->table.count; slot++) {
            if (live->table.actions[slot].kind == CADRE_ACTION_AXIS) {
                live->players[i].actions[slot] = (live_action){0};
            }
        }
    }
}

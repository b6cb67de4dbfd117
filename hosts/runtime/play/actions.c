#include "actions.h"

#include "dead_zone.h"

#include <cadre/world.h>

#define RADIANS_PER_SECOND 3.0
#define COUNTS_PER_FULL_AXIS 100.0

static float control_value(const live_actions *actions, uint32_t control, float dead_zone) {
    const float *controls = actions->controls;
    if (control >= CADRE_PAD_LEFT_TRIGGER) {
        return past_dead_zone(controls[control], TRIGGER_DEAD_ZONE);
    }
    if (control < CADRE_PAD_LEFT_X) {
        return controls[control];
    }
    uint32_t x = control < CADRE_PAD_RIGHT_X ? CADRE_PAD_LEFT_X : CADRE_PAD_RIGHT_X;
    cadre_vec2 stick = stick_past_dead_zone((cadre_vec2){controls[x], controls[x + 1]}, dead_zone);
    return control == x ? stick.x : stick.y;
}

/// The strongest control for a button, and otherwise their sum.
static float held_value(const live_actions *actions, const action_table *table, uint32_t slot) {
    const bound_action *action = &table->actions[slot];
    float total = 0;
    for (uint32_t i = 0; i < action->count; i++) {
        const binding *b = &action->bindings[i];
        float value = control_value(actions, b->control, table->dead_zone) * b->scale;
        total = action->kind == CADRE_ACTION_BUTTON ? cadre_max(total, value) : total + value;
    }
    return total;
}

static void count_presses(live_actions *actions, const action_table *table) {
    for (uint32_t slot = 0; slot < table->count; slot++) {
        if (table->actions[slot].kind == CADRE_ACTION_BUTTON) {
            live_action *state = &actions->slots[slot];
            bool down = held_value(actions, table, slot) > 0.5f;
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

void actions_set_control(live_actions *actions, const action_table *table, uint32_t control,
                         float value) {
    actions->controls[control] = is_mouse_motion(control) ? 0 : value;
    for (uint32_t slot = 0; slot < table->count; slot++) {
        const bound_action *action = &table->actions[slot];
        for (uint32_t i = 0; i < action->count; i++) {
            const binding *b = &action->bindings[i];
            if (b->control == control) {
                nudge(&actions->slots[slot], action->kind, control, value * b->scale);
            }
        }
    }
    count_presses(actions, table);
}

void actions_release(live_actions *actions, const action_table *table, uint32_t first,
                     uint32_t end) {
    for (uint32_t control = first; control < end; control++) {
        actions->controls[control] = 0;
    }
    count_presses(actions, table);
}

void actions_pass_time(live_actions *actions, const action_table *table, double seconds) {
    for (uint32_t slot = 0; slot < table->count; slot++) {
        uint32_t kind = table->actions[slot].kind;
        if (is_angle(kind)) {
            double rate = held_value(actions, table, slot) * RADIANS_PER_SECOND;
            turn(&actions->slots[slot], kind, rate * seconds);
        }
    }
}

void actions_forget_taps(live_actions *actions, const action_table *table) {
    for (uint32_t slot = 0; slot < table->count; slot++) {
        if (table->actions[slot].kind == CADRE_ACTION_AXIS) {
            actions->slots[slot] = (live_action){0};
        }
    }
}

int16_t actions_value(const live_actions *actions, const action_table *table, uint32_t slot) {
    uint32_t kind = table->actions[slot].kind;
    const live_action *state = &actions->slots[slot];
    float value = kind == CADRE_ACTION_BUTTON ? (float)state->down : (float)state->moved;
    if (kind == CADRE_ACTION_AXIS) {
        float held = held_value(actions, table, slot);
        value += held != 0 ? held : state->tap;
    }
    return cadre_action_quantise(kind, value);
}

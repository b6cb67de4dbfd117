// Reads a player's actions between ticks, and queues the commands that view code issues.
#include "ui/live_input.h"

#include <cadre/math.h>

void live_input_begin_frame(live_input *self, const cadre_game_view_desc *desc,
                            cadre_rectangle viewport) {
    self->input = desc->input;
    self->bindings = desc->bindings;
    self->command_room = desc->command_room;
    pointer_begin_frame(&self->pointer, viewport, desc->pointer);
}

void live_input_end_frame(live_input *self) {
    pointer_end_frame(&self->pointer);
    self->knows_presses = self->input != NULL;
    if (self->input) {
        memcpy(self->presses, self->input->presses, sizeof self->presses);
    }
    self->input = NULL;
}

/// An action's place in the input; -1 if there is no such action or no input.
static int32_t slot_of(const live_input *self, const cadre_tick *tick, cadre_name action,
                       uint32_t *kind) {
    return self->input ? tick->api->action(tick, action, kind) : -1;
}

bool live_value(const live_input *self, const cadre_tick *tick, cadre_name action, float *value) {
    uint32_t kind = 0;
    int32_t slot = slot_of(self, tick, action, &kind);
    if (slot < 0) {
        return false;
    }
    float stored = self->input->values[slot];
    *value = kind >= CADRE_ACTION_YAW ? stored * (CADRE_PI / 32768) : stored / CADRE_ACTION_FULL;
    return true;
}

bool live_pressed(const live_input *self, const cadre_tick *tick, cadre_name action) {
    uint32_t kind = 0;
    int32_t slot = slot_of(self, tick, action, &kind);
    return slot >= 0 && self->knows_presses && self->input->presses[slot] != self->presses[slot];
}

const char *live_bindings(const live_input *self, const cadre_tick *tick, cadre_name action) {
    uint32_t kind = 0;
    int32_t slot = slot_of(self, tick, action, &kind);
    return slot >= 0 && self->bindings ? self->bindings[slot] : "";
}

bool live_issue(live_input *self, const cadre_tick *tick, const cadre_layout *command,
                const void *payload) {
    cadre_view_wishes *wishes = &self->pointer.wishes;
    if (!self->input) {
        return false;
    }
    uint32_t most = self->command_room < CADRE_MAX_INPUT_COMMANDS ? self->command_room
                                                                  : CADRE_MAX_INPUT_COMMANDS;
    uint32_t room = wishes->command_count < most ? most - wishes->command_count : 0;
    uint32_t pieces = tick->api->encode_command(tick, command, payload,
                                                wishes->commands + wishes->command_count, room);
    wishes->command_count += pieces;
    return pieces > 0;
}

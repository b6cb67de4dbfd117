// Writes an input as its changes from the one before, and reads it back.
#include "inputs.h"

#include <string.h>

/// An input's first number. Its count of commands is above these.
enum {
    PRESENT = 1 << 0,
    HAS_VALUES = 1 << 1,
    HAS_PRESSES = 1 << 2,
    ONE_COMMAND = 1 << 3,
};

#define SLOTS_IN_A_BYTE 7
#define MORE_SLOTS 0x80

static const cadre_input absent;

static const cadre_input *effective(const cadre_input *input) {
    return input->present ? input : &absent;
}

static uint32_t count_commands(const cadre_input *input) {
    return input->command_count < CADRE_MAX_INPUT_COMMANDS ? input->command_count
                                                           : CADRE_MAX_INPUT_COMMANDS;
}

static bool have_same_actions(const cadre_input *a, const cadre_input *b) {
    return a->present == b->present && memcmp(a->values, b->values, sizeof a->values) == 0 &&
           memcmp(a->presses, b->presses, sizeof a->presses) == 0;
}

bool cadre_input_equal(const cadre_input *a, const cadre_input *b) {
    a = effective(a);
    b = effective(b);
    return have_same_actions(a, b) && count_commands(a) == count_commands(b) &&
           memcmp(a->commands, b->commands, count_commands(a) * sizeof(cadre_command)) == 0;
}

void cadre_copy_inputs(cadre_input *copies, const cadre_input *inputs) {
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        size_t commands_size = count_commands(&inputs[player]) * sizeof(cadre_command);
        memcpy(&copies[player], &inputs[player], offsetof(cadre_input, commands) + commands_size);
    }
}

/// One past the last slot that has changed.
static uint32_t end_of_changes(const uint16_t *changes) {
    uint32_t end = CADRE_MAX_GAME_ACTIONS;
    while (end > 0 && changes[end - 1] == 0) {
        end--;
    }
    return end;
}

/// The set of slots is written as a number is, but may be longer than 64 bits.
static void put_changes(cadre_bytes *bytes, const uint16_t *changes, uint32_t end) {
    for (uint32_t first = 0; first < end; first += SLOTS_IN_A_BYTE) {
        uint8_t byte = first + SLOTS_IN_A_BYTE < end ? MORE_SLOTS : 0;
        for (uint32_t bit = 0; bit < SLOTS_IN_A_BYTE && first + bit < end; bit++) {
            byte |= (uint8_t)((changes[first + bit] != 0) << bit);
        }
        cadre_put(bytes, &byte, 1);
    }
    for (uint32_t slot = 0; slot < end; slot++) {
        if (changes[slot]) {
            cadre_put_number(bytes, changes[slot]);
        }
    }
}

static void put_command(cadre_bytes *bytes, const cadre_command *command) {
    uint32_t size = sizeof command->payload;
    while (size > 0 && command->payload[size - 1] == 0) {
        size--;
    }
    cadre_put_u64(bytes, command->type.hash);
    cadre_put_number(bytes, size);
    cadre_put(bytes, command->payload, size);
}

void cadre_put_input(cadre_bytes *bytes, const cadre_input *before, const cadre_input *input) {
    if (!input->present) {
        cadre_put_number(bytes, 0);
        return;
    }
    before = effective(before);
    uint16_t steps[CADRE_MAX_GAME_ACTIONS];
    uint16_t presses[CADRE_MAX_GAME_ACTIONS];
    for (uint32_t slot = 0; slot < CADRE_MAX_GAME_ACTIONS; slot++) {
        // The sign goes in the lowest bit, so that a small step either way is a small number.
        int16_t step = (int16_t)(uint16_t)(input->values[slot] - before->values[slot]);
        steps[slot] = (uint16_t)(step < 0 ? -2 * step - 1 : 2 * step);
        presses[slot] = (uint8_t)(input->presses[slot] - before->presses[slot]);
    }
    uint32_t moved = end_of_changes(steps);
    uint32_t pressed = end_of_changes(presses);
    cadre_put_number(bytes, PRESENT | (moved ? HAS_VALUES : 0) | (pressed ? HAS_PRESSES : 0) |
                                count_commands(input) * ONE_COMMAND);
    put_changes(bytes, steps, moved);
    put_changes(bytes, presses, pressed);
    for (uint32_t i = 0; i < count_commands(input); i++) {
        put_command(bytes, &input->commands[i]);
    }
}

/// Returns how many of `changes` it has written. No later slot has changed.
static uint32_t take_changes(cadre_reader *reader, uint16_t most, uint16_t *changes) {
    uint32_t end = 0;
    for (uint32_t byte = MORE_SLOTS; byte & MORE_SLOTS; end += SLOTS_IN_A_BYTE) {
        const uint8_t *next = cadre_take(reader, 1);
        byte = next ? *next : 0;
        uint32_t left = CADRE_MAX_GAME_ACTIONS - end;
        if (left <= SLOTS_IN_A_BYTE && byte >> left) {
            *reader = (cadre_reader){.failed = true};
            return 0;
        }
        for (uint32_t bit = 0; bit < SLOTS_IN_A_BYTE && bit < left; bit++) {
            changes[end + bit] = byte >> bit & 1;
        }
    }
    end = end < CADRE_MAX_GAME_ACTIONS ? end : CADRE_MAX_GAME_ACTIONS;
    for (uint32_t slot = 0; slot < end; slot++) {
        if (changes[slot]) {
            changes[slot] = (uint16_t)cadre_take_number(reader, most);
        }
    }
    return end;
}

static cadre_command take_command(cadre_reader *reader) {
    cadre_command command = {.type = {cadre_take_u64(reader)}};
    uint64_t size = cadre_take_number(reader, sizeof command.payload);
    const uint8_t *payload = cadre_take(reader, size);
    if (payload) {
        memcpy(command.payload, payload, size);
    }
    return command;
}

static void drop_commands(cadre_input *input) {
    memset(input->commands, 0, count_commands(input) * sizeof(cadre_command));
    input->command_count = 0;
}

void cadre_take_input(cadre_reader *reader, cadre_input *before) {
    uint64_t head = cadre_take_number(reader, (CADRE_MAX_INPUT_COMMANDS + 1) * ONE_COMMAND - 1);
    if (!(head & PRESENT) || !before->present) {
        *before = absent;
    }
    if (!(head & PRESENT)) {
        return;
    }
    uint16_t changes[CADRE_MAX_GAME_ACTIONS] = {0};
    uint32_t moved = head & HAS_VALUES ? take_changes(reader, UINT16_MAX, changes) : 0;
    for (uint32_t slot = 0; slot < moved; slot++) {
        int step = changes[slot] & 1 ? -(changes[slot] + 1) / 2 : changes[slot] / 2;
        before->values[slot] = (int16_t)(uint16_t)(before->values[slot] + step);
    }
    uint32_t pressed = head & HAS_PRESSES ? take_changes(reader, UINT8_MAX, changes) : 0;
    for (uint32_t slot = 0; slot < pressed; slot++) {
        before->presses[slot] += (uint8_t)changes[slot];
    }
    before->present = true;
    drop_commands(before);
    while (before->command_count < head / ONE_COMMAND) {
        before->commands[before->command_count++] = take_command(reader);
    }
}

void cadre_put_inputs(cadre_bytes *bytes, const cadre_input *before, const cadre_input *inputs) {
    uint32_t changed = 0;
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        const cadre_input *input = effective(&inputs[player]);
        bool same = !input->command_count && have_same_actions(effective(&before[player]), input);
        changed |= (uint32_t)!same << player;
    }
    cadre_put_number(bytes, changed);
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        if (changed >> player & 1) {
            cadre_put_input(bytes, &before[player], &inputs[player]);
        }
    }
}

void cadre_take_inputs(cadre_reader *reader, cadre_input *before) {
    uint64_t changed = cadre_take_number(reader, (1u << CADRE_MAX_PLAYERS) - 1);
    for (uint32_t player = 0; player < CADRE_MAX_PLAYERS; player++) {
        if (changed >> player & 1) {
            cadre_take_input(reader, &before[player]);
        } else {
            drop_commands(&before[player]);
        }
    }
}

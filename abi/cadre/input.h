// What one player contributes to one tick: all that a replay or the network carries. Hosts and the
// view handle it, and an entity sees only its Controller.
#pragma once

#include <cadre/controller.h>

#include <string.h>

/// Of all plugins together.
#define CADRE_MAX_GAME_ACTIONS 128

/// A command that is longer than a cadre_command goes on in further ones, whose type is null.
#define CADRE_MAX_INPUT_COMMANDS 32
#define CADRE_MAX_COMMAND_PIECES 16
#define CADRE_MAX_WHOLE_COMMAND_SIZE (CADRE_MAX_COMMAND_PIECES * CADRE_MAX_COMMAND_SIZE)

typedef struct cadre_input {
    bool present; ///< Joins and leaves are inputs too.
    uint8_t command_count;
    uint8_t presses[CADRE_MAX_GAME_ACTIONS]; ///< Wrapping totals.
    int16_t values[CADRE_MAX_GAME_ACTIONS];
    cadre_command commands[CADRE_MAX_INPUT_COMMANDS];
} cadre_input;

/// A command in one piece. Zero it before filling it in.
typedef struct cadre_whole_command {
    cadre_name type;
    uint8_t payload[CADRE_MAX_WHOLE_COMMAND_SIZE];
} cadre_whole_command;

/// Writes a command whose struct has `size` bytes. Returns how many pieces it took, or 0 if `room`
/// is too few.
static inline uint32_t cadre_command_split(const cadre_whole_command *whole, uint32_t size,
                                           cadre_command *pieces, uint32_t room) {
    uint32_t count = size > 0 ? (size - 1) / CADRE_MAX_COMMAND_SIZE + 1 : 1;
    if (count > room) {
        return 0;
    }
    for (size_t i = 0; i < count; i++) {
        pieces[i].type.hash = i == 0 ? whole->type.hash : 0;
        memcpy(pieces[i].payload, whole->payload + i * CADRE_MAX_COMMAND_SIZE,
               CADRE_MAX_COMMAND_SIZE);
    }
    return count;
}

/// Reads the first command of one or more pieces. Returns how many of them it took.
static inline uint32_t cadre_command_join(const cadre_command *pieces, uint32_t count,
                                          cadre_whole_command *whole) {
    memset(whole, 0, sizeof *whole);
    whole->type = pieces[0].type;
    size_t taken = 0;
    do {
        memcpy(whole->payload + taken * CADRE_MAX_COMMAND_SIZE, pieces[taken].payload,
               CADRE_MAX_COMMAND_SIZE);
        taken++;
    } while (taken < count && taken < CADRE_MAX_COMMAND_PIECES && pieces[taken].type.hash == 0);
    return (uint32_t)taken;
}

/// How many of the first pieces fit in `room`, without a command cut short.
static inline uint32_t cadre_commands_that_fit(const cadre_command *pieces, uint32_t count,
                                               uint32_t room) {
    uint32_t fitting = count < room ? count : room;
    while (fitting > 0 && fitting < count && pieces[fitting].type.hash == 0) {
        fitting--;
    }
    return fitting;
}

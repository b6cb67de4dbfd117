#include "waiting_commands.h"

#include "protocol.h"

// The most that cadre_put_input writes for each.
enum {
    HEAD_BYTES = 2 + 2 * (CADRE_MAX_GAME_ACTIONS / 7 + 1),
    VALUE_BYTES = 3,
    PRESS_BYTES = 2,
    PIECE_BYTES = 8 + 1 + CADRE_MAX_COMMAND_SIZE,
};

_Static_assert(HEAD_BYTES + CADRE_MAX_GAME_ACTIONS * (VALUE_BYTES + PRESS_BYTES) <= RECORDS_ROOM,
               "the actions always fit");
_Static_assert(HEAD_BYTES + CADRE_MAX_COMMAND_PIECES * PIECE_BYTES <= RECORDS_ROOM,
               "the longest command fits while the actions are at rest");

static uint32_t pieces_that_fit(const cadre_input *intent) {
    uint32_t bytes = HEAD_BYTES;
    for (uint32_t slot = 0; slot < CADRE_MAX_GAME_ACTIONS; slot++) {
        bytes += intent->values[slot] ? VALUE_BYTES : 0;
        bytes += intent->presses[slot] ? PRESS_BYTES : 0;
    }
    return (RECORDS_ROOM - bytes) / PIECE_BYTES;
}

bool waiting_commands_fit(waiting_commands *waiting, const cadre_host *host, cadre_input *intent) {
    for (uint32_t i = 0; i < intent->command_count; i++) {
        if (!CADRE_APPEND(host, waiting->pieces, intent->commands[i])) {
            return false;
        }
    }
    cadre_command *pieces = waiting->pieces.items;
    uint32_t given =
        cadre_commands_that_fit(pieces, waiting->pieces.count, pieces_that_fit(intent));
    intent->command_count = (uint8_t)given;
    if (given > 0) {
        memcpy(intent->commands, pieces, given * sizeof *pieces);
        waiting->pieces.count -= given;
        memmove(pieces, pieces + given, waiting->pieces.count * sizeof *pieces);
    }
    return true;
}

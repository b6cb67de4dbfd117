// A replay's file is a series of records, each with a kind, a size and a checksum.
#pragma once

#include <game/bytes.h>

typedef enum record_kind {
    RECORD_GAME = 1, ///< The first: how to find the game.
    RECORD_JUMP,     ///< A state that no update led to: the start, a load or a rewind.
    RECORD_INPUTS,   ///< Written before an update.
    RECORD_HASH,     ///< Written after it.
    RECORD_KEYFRAME, ///< The state after that update.
    RECORD_DELTA,    ///< The same, as its changes from the state before.
    RECORD_CRASH,
    RECORD_END,
} record_kind;

/// The size of a record with no content.
#define EMPTY_RECORD_SIZE 6

void replay_put_record(cadre_bytes *bytes, record_kind kind, cadre_reader content);

/// False if it is cut short or damaged.
bool replay_take_record(cadre_reader *reader, record_kind *kind, cadre_reader *content);

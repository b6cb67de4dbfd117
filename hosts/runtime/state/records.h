// A save or a replay is a series of records, each with a kind, a size and a checksum. A later
// version may add kinds, and may add to the end of any record that is not empty.
#pragma once

#include <game/bytes.h>

typedef enum record_kind {
    RECORD_GAME = 1, ///< A replay's first: how to find the game.
    RECORD_JUMP,     ///< A state that no update led to: the start, a load or a rewind.
    RECORD_INPUTS,   ///< Written before an update.
    RECORD_HASH,     ///< Written after it.
    RECORD_KEYFRAME, ///< The state after that update, as its changes from the last jump.
    RECORD_DELTA,    ///< The same, as its changes from the state before.
    RECORD_CRASH,
    RECORD_END,
    RECORD_SAVED, ///< A save's state.
    RECORD_FIRST_UNKNOWN,
} record_kind;

/// The size of a record with no content.
#define EMPTY_RECORD_SIZE 6

void record_put(cadre_bytes *bytes, record_kind kind, cadre_reader content);

/// False if it is cut short or damaged.
bool record_take(cadre_reader *reader, uint32_t *kind, cadre_reader *content);

/// Whether a record, or a section of an image, that this version does not know may be passed over.
bool may_skip_kind(uint32_t kind, cadre_error *error);

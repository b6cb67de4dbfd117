// A tick whose hash differed from the server's, from when it is found until its repair comes.
#pragma once

#include "protocol.h"

#include <game/image.h>
#include <game/play.h>

/// Zero is no desync.
typedef struct desync {
    state_request request; ///< What to ask of the server.
    uint64_t tick;
    cadre_snapshot agreed;   ///< This client's state of the tick before.
    cadre_snapshot disputed; ///< And of that tick.
} desync;

static inline bool desync_is_pending(const desync *found) {
    return found->request != WANTS_NOTHING;
}

/// Copies the snapshots, and asks for a repair.
void desync_begin(desync *found, uint64_t tick, const cadre_snapshot *agreed,
                  const cadre_snapshot *disputed);

/// Returns the server's present state, and reports the fields that differed. Null if the deltas do
/// not fit this client's state after all. Either way, the world is left at another tick.
cadre_image *desync_read_repair(const desync *found, cadre_play *play, const state_message *repair);

/// Reports a desync that is repaired by a whole state, so that only its tick can be named.
void desync_report_tick(const desync *found, cadre_play *play);

void desync_free(desync *found);

// Swaps revisions into a game that is being played: all of them, or none.
#pragma once

#include "revision.h"
#include "state/reload_state.h"

#include <game/driver.h>

typedef enum swap_result {
    SWAP_DONE,    ///< The revisions now hold the old versions.
    SWAP_REFUSED, ///< The game goes on as it was.
    SWAP_FAILED,  ///< Not even the old versions could be started again.
} swap_result;

/// `state` is the game's present one. What it loses in the change goes in the report.
swap_result hot_swap(cadre_play *play, revision *revisions, uint32_t count,
                     const reload_state *state, cadre_report *report, cadre_error *error);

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

typedef struct swap_request {
    revision *revisions;
    uint32_t count;
    const reload_state *state;     ///< The game's present one.
    const reload_state *otherwise; ///< If not null, for revisions that cannot take that.
} swap_request;

/// What the state loses in the change goes in the report. After SWAP_FAILED there is no world.
swap_result hot_swap(cadre_play *play, swap_request request, cadre_report *report,
                     cadre_error *error);

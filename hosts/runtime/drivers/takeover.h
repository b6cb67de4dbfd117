// Lets revisions take over a game that is being played: all of them, or none.
#pragma once

#include "portable_state.h"
#include "revision.h"

#include <game/driver.h>

typedef enum takeover_result {
    TAKEOVER_DONE,    ///< The revisions now hold the old versions.
    TAKEOVER_REFUSED, ///< The game goes on as it was.
    TAKEOVER_FAILED,  ///< Not even the old versions could be started again.
} takeover_result;

/// `state` is the game's present one. What it loses in the change goes in the report.
takeover_result take_over(cadre_play *play, revision *revisions, uint32_t count,
                          const portable_state *state, cadre_report *report, cadre_error *error);

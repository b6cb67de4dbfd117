// Prediction and rollback. Every tick that is not confirmed keeps the inputs that it ran on, and
// within a budget the state and hash that came of them. So a right guess costs nothing more, and a
// wrong one goes back only to the tick before it.
#pragma once

#include "desync.h"
#include "known_inputs.h"
#include "played_events.h"

#include <game/driver.h>

typedef struct prediction {
    const cadre_driver *driver; ///< Ticks are run by the drivers below it.
    cadre_play *play;
    cadre_world *world;
    const known_inputs *known;

    uint64_t confirmed;    ///< It ran on the server's inputs, and its hash was compared.
    uint64_t present;      ///< What the world and the view are at.
    tick_ring ticks;       ///< Those from `confirmed` to `present`, as this client ran them.
    uint64_t wrong_streak; ///< How many checks in a row have found a wrong guess.
    played_events events;
    desync desync;
    uint64_t rollbacks, ticks_rerun;
} prediction;

/// The pointers must outlive it. Call prediction_free even after a failure.
bool prediction_init(prediction *self, const cadre_driver *driver, cadre_play *play,
                     const known_inputs *known, uint32_t rate, cadre_error *error);
void prediction_free(prediction *self);

/// Runs the tick after the present one.
bool prediction_step(prediction *self, cadre_error *error);

/// Checks the guesses against the server's inputs, and rolls back if one was wrong.
bool prediction_check(prediction *self, cadre_error *error);

/// Brings the world back to the present, after something else has changed it.
bool prediction_recover(prediction *self, cadre_error *error);

/// The world has been given the server's state of a tick. Runs from there to the tick `present`.
bool prediction_restart(prediction *self, uint64_t tick, uint64_t present, cadre_error *error);

/// Leaves the world at the confirmed tick.
bool prediction_restore_confirmed(prediction *self, cadre_error *error);

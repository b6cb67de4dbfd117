// The sync test: a driver that runs every tick twice from one snapshot. Whatever differs between
// the two would also differ after a load, a rollback or a replay.
#pragma once

#include <game/comparison.h>
#include <game/driver.h>

typedef struct cadre_synctest {
    /// Once this is found, the update fails. A NaN counts too, and has a cause but no comparison.
    cadre_divergence divergence;

    cadre_driver driver;
    cadre_game *game;
    cadre_snapshot before, after;
    cadre_bytes record; ///< Room for one entity's struct.
    bool has_waited;
} cadre_synctest;

/// Add it before any other driver that has an `update`.
void cadre_synctest_start(cadre_synctest *test, cadre_play *play);

/// Call it before the game is closed. One that is all zero is ignored.
void cadre_synctest_close(cadre_synctest *test);

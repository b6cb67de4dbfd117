// The sync test: a driver that runs every tick twice from one snapshot, and once more later on.
// Whatever differs between the runs would also differ after a load, a rollback or a replay.
#pragma once

#include <game/comparison.h>
#include <game/driver.h>

typedef struct cadre_synctest {
    /// Once this is found, the update fails. A NaN or an overfull list has a cause alone.
    cadre_divergence divergence;

    cadre_driver driver;
    cadre_game *game;
    cadre_bytes stretch; ///< The latest ticks, which have yet to be run for the third time.
    uint32_t stretch_length;
    uint64_t stretch_bytes; ///< In their snapshots.
    cadre_snapshot after;
    cadre_bytes record; ///< Room for one entity's struct.
    bool has_revisited;
} cadre_synctest;

/// Add it before any other driver that has an `update`.
void cadre_synctest_start(cadre_synctest *test, cadre_play *play);

/// Gives the last ticks their third run; call it after the last frame. One that is all zero passes.
bool cadre_synctest_finish(cadre_synctest *test, cadre_error *error);

/// Call it before the game is closed. One that is all zero is ignored.
void cadre_synctest_close(cadre_synctest *test);

/// Fills every entity's padding, unused list items and ends of texts. `record` is room to work in.
bool cadre_fill_unused(cadre_world *world, uint8_t filler, cadre_bytes *record, cadre_error *error);

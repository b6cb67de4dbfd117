// Bodies that have come to rest together sleep together, until something disturbs one of them.
#pragma once

#include "surroundings.h"

typedef struct sleepers {
    awake_set *awake;
    surroundings *around;
    index_list islands; ///< By an island's number: its first collider. Made when one first wakes.
    bool islands_listed;
    index_list found;
} sleepers;

/// Where bodies have been destroyed, and what the static world was like, since the last step.
extern const cadre_table_desc gap_table, stamp_table;

/// Notes for the next step that whatever lay against these bounds has lost it.
void sleep_note_gap(const cadre_tables *tables, const cadre_tick *tick, cadre_entity gone,
                    cadre_box bounds);

// Each is false if there is no memory.

/// Wakes a collider's island, if it sleeps.
bool sleep_wake(sleepers *self, uint32_t index);

/// Starts a tick: wakes what is restless, and what has lost or gained something to lean on.
bool sleep_wake_disturbed(sleepers *self);

/// Prepares every body for a collision step, and wakes all that one which moves may meet in it.
bool sleep_wake_touched(sleepers *self, float seconds);

/// Ends a tick, once the bodies are in the state: puts the islands that have been still to sleep.
bool sleep_settle(sleepers *self);

void sleep_free(sleepers *self);

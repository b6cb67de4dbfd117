// Tells triggers, and bodies that report, when a touch begins and ends.
#pragma once

#include "pairs.h"

/// Who touches whom. A row belongs to the trigger, or to the body that reports.
extern const cadre_table_desc touch_table;

/// After each collision step.
void touches_note(const pair_finder *pairs);

/// At the end of the tick.
void touches_end(const awake_set *awake);

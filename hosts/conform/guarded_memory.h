// Guarded memory: data that is lent to a plugin, and faults if it is touched beyond its end or
// after it has been taken back. [on one thread]
#pragma once

#include "trial.h"

/// From now on such a fault fails the check with these words, which must be static.
void guarded_set_message(const char *message);

/// Copies data to just before a page that faults. Null data is lent as null.
void *guarded_lend(const void *data, size_t size);

/// From now on, has data begin just after such a page instead, or again as before.
void guarded_guard_starts(bool guards_starts);

/// Has a fault in or near what was lent last name it, as "the positions" of a type, and its field.
/// The layout, of an element, may be null.
void guarded_describe(const char *what, const char *owner, const cadre_layout *layout);

void guarded_make_read_only(void *lent, size_t size);
void guarded_revoke(void *lent, size_t size);

/// Makes all that has been lent fault.
void guarded_take_back(void);

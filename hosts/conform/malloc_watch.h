// Comes between the library under test and the C library's allocator. A process has one watch.
#pragma once

#include "trial.h"

/// From now on, what the library gets from malloc is full of this byte. Call it for each loading.
void malloc_watch_install(const cadre_shared_object *library, uint8_t junk);

/// Starts to remember each block that it allocates, until anything frees that.
void malloc_watch_remember(void);

/// Fails the check if there is such a block, naming where the first was allocated.
void malloc_watch_expect_no_leak(void);

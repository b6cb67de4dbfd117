// Whether the lists and texts in a record keep within their room.
#pragma once

#include "trial.h"

/// Fails the check otherwise. The layout may be the kernel's or a plugin's own.
void record_expect_bounded(const cadre_layout *layout, const void *records, uint32_t count);

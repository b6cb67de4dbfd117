// Memory for state: aligned to a cache line, and on huge pages where it is large.
#pragma once

#include <stdint.h>

/// As cadre_host's `reallocate`.
void *cadre_memory_reallocate(void *block, uint64_t size);

// The memory that a decoding library may take for one job.
#pragma once

#include <cadre/base.h>

typedef struct allowance {
    uint64_t most;
    uint64_t asked; ///< In all, since not every library says how much it frees.
} allowance;

static inline bool allowance_is_exceeded(const allowance *memory) {
    return memory->asked > memory->most;
}

static inline bool allowance_take(allowance *memory, uint64_t size) {
    // Far above any limit, and far enough below 2^64 to be added to.
    const uint64_t absurd = 1ull << 60;
    memory->asked = size < absurd - memory->asked ? memory->asked + size : absurd;
    return !allowance_is_exceeded(memory);
}

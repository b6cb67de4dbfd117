// Repeatable random numbers (SplitMix64). A simulation gets its streams from cadre_random_for.
#pragma once

#include <cadre/base.h>

typedef struct cadre_random {
    uint64_t state;
} cadre_random;

static inline uint64_t cadre_random_next(cadre_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

/// A stream of its own for each key.
static inline cadre_random cadre_random_branch(cadre_random parent, uint64_t key) {
    cadre_random child = {cadre_random_next(&parent) ^ key};
    child.state = cadre_random_next(&child);
    return child;
}

/// In [0, bound).
static inline uint32_t cadre_random_below(cadre_random *random, uint32_t bound) {
    return (uint32_t)(((cadre_random_next(random) >> 32) * bound) >> 32);
}

/// In [low, high].
static inline float cadre_random_between(cadre_random *random, float low, float high) {
    float unit = (float)(cadre_random_next(random) >> 40) / 16777216.0f;
    float offset = (high - low) * unit;
    return low + offset;
}

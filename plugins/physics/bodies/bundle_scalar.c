// The contact solver, one lane at a time. Its vector twin is bundle_avx2.c.
#include "bundle.h"

typedef float wide;

#define WIDTH 1
#define WIDE_FUNCTION static inline
#define SOLVER bundle_solver_scalar

WIDE_FUNCTION wide all(float value) {
    return value;
}

WIDE_FUNCTION wide get(const lanes *source, uint32_t lane) {
    return source->at[lane];
}

WIDE_FUNCTION void set(lanes *target, uint32_t lane, wide value) {
    target->at[lane] = value;
}

// Of two zeros, each gives the second, as the vector instructions do.
WIDE_FUNCTION wide least(wide a, wide b) {
    return a < b ? a : b;
}

WIDE_FUNCTION wide most(wide a, wide b) {
    return a > b ? a : b;
}

WIDE_FUNCTION wide root(wide square) {
    return sqrtf(square);
}

WIDE_FUNCTION wide if_above(wide value, wide limit, wide then, wide otherwise) {
    return value > limit ? then : otherwise;
}

WIDE_FUNCTION void gather(const solver_body *bodies, const uint32_t *which, uint32_t half,
                          wide values[6]) {
    memcpy(values, (const char *)&bodies[*which] + half * offsetof(solver_body, moved),
           6 * sizeof *values);
}

WIDE_FUNCTION void scatter(solver_body *bodies, const uint32_t *which, const wide values[6]) {
    memcpy(&bodies[*which], values, 6 * sizeof *values);
}

#include "bundle_passes.h"

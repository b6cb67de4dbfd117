// The floating-point mode. A driver or an audio library may leave a thread flushing denormals or
// rounding another way, which would change the game.
#pragma once

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

static inline bool float_mode_is_standard(void) {
#if defined(__x86_64__)
    return (_mm_getcsr() & ~0x3fu) == 0x1f80; // The low bits only record past exceptions.
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control == 0;
#else
    return fegetround() == FE_TONEAREST;
#endif
}

/// Returns whether it had to.
static inline bool float_mode_reset(void) {
    return !float_mode_is_standard() && fesetenv(FE_DFL_ENV) == 0;
}

// Keeps libFuzzer from recording the values of comparisons, through the linker's --wrap. That takes
// a third of the time, and helps little in a format whose numbers are all small.
#include <stdint.h>

#define IGNORE(hook, type)                                                                         \
    void __wrap___sanitizer_cov_trace_##hook(type a, type b);                                      \
    __attribute__((no_sanitize("coverage"))) void __wrap___sanitizer_cov_trace_##hook(type a,      \
                                                                                      type b) {    \
        (void)a, (void)b;                                                                          \
    }

IGNORE(cmp8, uint64_t)
IGNORE(const_cmp8, uint64_t)
IGNORE(const_cmp4, uint32_t)
IGNORE(const_cmp1, uint8_t)

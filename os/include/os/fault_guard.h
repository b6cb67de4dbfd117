// Abandons a call that crashes or hangs, so that the program can go on without the code that did
// it.
//
// The abandoned frames release nothing, and memory that they overwrote stays overwritten. So this
// is for code that is being edited, and is no protection from code that is hostile.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Installs handlers for the fatal signals. A fault outside any guarded call still goes to the
/// handlers that were there before. Calls of these two nest.
void cadre_guard_arm(void);
void cadre_guard_disarm(void);

/// Zero abandons any call that crashes, and none that hangs. The functions get the call's data.
/// [a signal handler, on any thread]
typedef struct cadre_guard_limit {
    /// If it says no, a crash takes its usual course.
    bool (*may_abandon)(void *data);
    /// A call hangs once it has kept a processor busy this long. A debugger's pause does not count.
    uint32_t seconds;
    /// If it says yes, that is so after a much shorter time.
    bool (*is_impatient)(void *data);
} cadre_guard_limit;

/// Null if the call returned, and otherwise what ended it: "a bad memory access". Unless the guard
/// is armed, it only makes the call. One thread at a time may use it.
const char *cadre_guard_call(void (*function)(void *data), void *data, cadre_guard_limit limit);

/// For a job pool, on any of its threads: during a guarded call, a job that crashes is abandoned
/// alone, so that the pool stays sound. The later jobs are skipped, and the guarded call goes on
/// and then reports the fault.
void cadre_guard_job(void (*job)(void *data, uint32_t index, uint32_t worker), void *data,
                     uint32_t index, uint32_t worker);

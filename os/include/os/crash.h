// Hearing of a crash before it ends the program. The signal then takes its usual course, so core
// files and debuggers work as ever.
#pragma once

#include <stdint.h>

/// Gets words such as "a bad memory access". It runs once, in a signal handler on the thread that
/// crashed, so it must not allocate, lock or format.
typedef void cadre_crash_listener(const char *cause);

/// Also treats a call of `exit` or `quick_exit` as a crash, which aborts the program. Call it again
/// after loading libraries, so that it hears of an exit before their own handlers run.
void cadre_catch_crashes(cadre_crash_listener *listener);

/// Call it before `main` returns.
void cadre_allow_exit(void);

/// Writes the dlopen handles of the libraries on this thread's stack, innermost first, and returns
/// how many. [a listener too]
uint32_t cadre_libraries_on_stack(void **handles, uint32_t capacity);

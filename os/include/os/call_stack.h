// Finding out where this thread is in its code, also when it is stuck.
#pragma once

#include <stdint.h>

/// Writes an address within each instruction that is under way, innermost first, and returns how
/// many. [a signal handler too]
uint32_t cadre_call_stack(uintptr_t *addresses, uint32_t capacity);

/// Calls the listener from a signal handler whenever the process has computed for this long. A
/// child process does not inherit that.
void cadre_interrupt_work(uint32_t milliseconds, void (*listener)(void));

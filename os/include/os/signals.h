// The signals that ask a program to stop, and those that a failed write raises.
#pragma once

#include <signal.h>
#include <stdbool.h>

/// From now on Ctrl-C, SIGTERM and a closed terminal only set the flag that this returns. Asking
/// again, a quarter of a second or more later, ends the program at once. `last_words` is called
/// from the signal's handler just before that, and may be null.
const volatile sig_atomic_t *cadre_catch_stop_signals(void (*last_words)(void));

/// [any thread]
bool cadre_stop_was_requested(void);

/// A closed pipe or a full quota then makes the write fail, instead of ending the program.
void cadre_ignore_write_signals(void);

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

/// The program ends at once if it still runs this long after a request to stop. 0 lifts the limit.
void cadre_limit_time_to_stop(unsigned seconds);

// Each makes a write fail, so that its file can be named, where it would have ended the program.

void cadre_ignore_pipe_signal(void);
void cadre_ignore_file_size_signal(void);

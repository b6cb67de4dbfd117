// Long work: showing how far it has come, and hearing that the user wants it stopped.
#pragma once

#include <os/signals.h>

/// From now on Ctrl-C and SIGTERM only set the flag that this returns. A second one says what was
/// running, and ends the program.
const volatile sig_atomic_t *cli_catch_signals(void);

/// Keeps one line up to date on a terminal, once the work has taken a second. `done` runs from 0 to
/// 1, or is negative if the end is unknown. False if the user has asked to stop.
bool cli_progress(void *user, const char *work, float done);

/// Takes that line away. [any thread]
void cli_progress_clear(void);

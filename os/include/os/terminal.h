// Standard error, where a person may be watching.
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool cadre_stderr_is_terminal(void);

/// Bypasses stdio and its locks. [a signal handler too]
void cadre_stderr_write(const char *text, size_t length);

/// Discards what any thread writes to it, until the result is given to cadre_stderr_restore.
int cadre_stderr_mute(void);
void cadre_stderr_restore(int muted);

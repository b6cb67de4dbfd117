// Runs a check in a child process, and turns whatever becomes of that into a verdict.
#pragma once

#include "trial.h"

/// The last of what a child wrote to its stdout and stderr.
typedef struct child_output {
    size_t length;
    char text[4096];
    const char *remedy; ///< Set if it died, and the check's own remedy does not fit that.
} child_output;

/// The trial's verdict must be zeroed, and in memory that children share. False only if no child
/// could be started.
bool child_run(const conform_check *check, const conform_trial *trial, child_output *output,
               cadre_error *error);

/// On a clock that never jumps.
double child_seconds(void);

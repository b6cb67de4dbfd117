// Runs a check in a child process, and turns whatever becomes of that into a verdict.
#pragma once

#include "trial.h"

#include <os/process.h>

/// The trial's verdict must be zeroed, and in memory that children share. If the child dies,
/// `remedy` is set to suit its death. False only if no child could be started.
bool child_run(const conform_check *check, const conform_trial *trial, cadre_child_result *child,
               const char **remedy, cadre_error *error);

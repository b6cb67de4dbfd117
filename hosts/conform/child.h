// Runs a check in a process of its own, and explains a death.
#pragma once

#include "trial.h"

#include <os/process.h>

/// Leaves an outcome in the verdict, whatever happens. False if there can be no process.
bool child_run(const conform_check *check, const conform_trial *trial, cadre_child_result *child,
               cadre_error *error);

/// Makes the verdict a failure that says how a child died, unless the child left one of its own.
void child_explain_death(const conform_trial *trial, const cadre_child_result *child);

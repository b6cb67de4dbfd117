// The dynamic symbols of the library under test.
#pragma once

#include "trial.h"

#include <os/symbols.h>

/// Lists the names that `is_wanted` picks, with commas between them; false if there is none.
bool symbols_find(const conform_trial *trial, cadre_symbol_side side,
                  bool (*is_wanted)(const char *name), cadre_error *names);

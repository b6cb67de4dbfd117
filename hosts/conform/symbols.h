// The dynamic symbols of the library under test, read from its file.
#pragma once

#include "trial.h"

typedef enum symbol_side {
    SYMBOLS_EXPORTED,
    SYMBOLS_IMPORTED,
} symbol_side;

/// Lists the names that `is_wanted` picks, with commas between them; false if there is none. Weak
/// exports, such as C++'s instances of templates, are passed over.
bool symbols_find(const conform_trial *trial, symbol_side side, bool (*is_wanted)(const char *name),
                  cadre_error *names);

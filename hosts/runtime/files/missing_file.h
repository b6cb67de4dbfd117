// Explains why a file was not found, and which one may have been meant.
#pragma once

#include "text/spelling.h"

#include <cadre/error.h>

/// Offers the names in a folder, other than the given one.
void cadre_consider_folder(cadre_spelling *spelling, const char *folder);

/// Says why there is no such file in a folder, and returns true if it could suggest another.
bool cadre_path_explain_absence(const char *folder, const char *path, cadre_error *error);

// Explains why a file was not found, and which one may have been meant.
#pragma once

#include <cadre/error.h>

/// Says why there is no such file in a folder, and returns true if it could suggest another.
bool cadre_path_explain_absence(const char *folder, const char *path, cadre_error *error);

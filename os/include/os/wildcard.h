// Patterns as a shell writes them, with `*`, `?` and `[a-z]`.
#pragma once

#include <stdbool.h>

bool cadre_wildcard_matches(const char *pattern, const char *text);

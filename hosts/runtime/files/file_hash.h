// Tells files apart by what they hold.
#pragma once

#include <cadre/error.h>

/// Saves and replays store this hash, so it never changes. The message begins with the path.
bool cadre_hash_file(const char *path, uint64_t *hash, cadre_error *error);

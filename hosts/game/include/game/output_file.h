// Files that a run writes: finding out before the work that it can, and after it that it did.
#pragma once

#include <cadre/error.h>

/// Leaves a file that exists as it is, and creates none. Null is ignored.
bool cadre_output_check(const char *path, cadre_error *error);

/// Empties the file. Null on failure.
FILE *cadre_output_open(const char *path, cadre_error *error);

/// False if any write to it has failed.
bool cadre_output_is_sound(FILE *file, const char *path, cadre_error *error);

/// Closes it in any case, and answers the same question.
bool cadre_output_close(FILE *file, const char *path, cadre_error *error);

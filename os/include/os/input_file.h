// Files that a run reads. A message gives only the cause, so that the caller can say which file it
// was and why it was wanted.
#pragma once

#include <cadre/error.h>

/// Opens a regular file, and writes its size unless `size` is null. It refuses a pipe or a device
/// without opening it, so it is safe for a path that a stranger chose. Null on failure, when errno
/// is ENOENT only if there is no such file.
FILE *cadre_input_open(const char *path, uint64_t *size, cadre_error *error);

typedef struct cadre_input_content {
    char *data; ///< Followed by a zero byte. Free it with `free`.
    size_t size;
} cadre_input_content;

/// Reads a whole file, or a pipe to its end. The limit is in MiB. A failure leaves nothing to free.
bool cadre_input_read(const char *path, uint32_t limit_mib, cadre_input_content *content,
                      cadre_error *error);

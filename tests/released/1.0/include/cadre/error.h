// Errors are values: a call that can fail returns false or null, and says why in a cadre_error.
#pragma once

#include <cadre/base.h>

#include <stdarg.h>
#include <stdio.h>

#ifdef __GNUC__
#define CADRE_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define CADRE_PRINTF(format_index)
#endif

/// One line for a person: the file, the place and the cause.
typedef struct cadre_error {
    char message[1024];
} cadre_error;

/// Sets the message and returns false. The arguments may include the old message, to add a prefix.
CADRE_PRINTF(2) static inline bool cadre_fail(cadre_error *error, const char *format, ...) {
    cadre_error written;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(written.message, sizeof written.message, format, arguments);
    va_end(arguments);
    *error = written;
    return false;
}

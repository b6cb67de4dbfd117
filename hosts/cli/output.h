// What the commands print. Text from files may hold anything, so control characters and bytes that
// are not UTF-8 are written as escapes. `main` reports a failed write to stdout.
#pragma once

#include "command.h"

#include <jansson.h>
#include <limits.h>

/// One line on stdout; the newline is added.
CADRE_PRINTF(1) void cli_print(const char *format, ...);

/// One line on stderr, after "cadre: ".
CADRE_PRINTF(1) void cli_report(const char *format, ...);

/// A `log` for cadre_registry_options.
void cli_log(void *user, const char *plugin, uint32_t severity, const char *text);

/// Writes JSON text to stdout, with no newline.
void cli_put_json(const char *text);

/// Writes a value to stdout and releases it. Null means that there was no memory to build it.
cli_status cli_print_json(json_t *value, cadre_error *error);

typedef struct cli_word {
    char text[4 * PATH_MAX + 8];
} cli_word;

/// A path as one word of a command that the user may paste into a shell.
cli_word cli_quoted(const char *path);

// Running another program, and reading what it prints.
#pragma once

#include <cadre/error.h>

/// Gets a line without its newline, and may change it.
typedef void cadre_line_visitor(void *user, char *line);

/// The arguments end with null, and the first is looked for on PATH. What it writes to stderr is
/// dropped. False if it cannot be run, or fails.
bool cadre_program_run(const char *const *arguments, cadre_line_visitor *visit, void *user,
                       cadre_error *error);

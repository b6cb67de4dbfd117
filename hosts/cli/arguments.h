// Turns the words of a command line into a command's checked arguments. Only `main` needs this.
#pragma once

#include "command.h"

typedef struct cli_given {
    const cli_flag *flag;
    uint32_t count;
    const char **values; ///< Ends with null.
} cli_given;

struct cli_arguments {
    bool wants_help;
    cli_given operands;
    uint32_t flag_count;
    cli_given *flags; ///< One for each that the command declares.
};

/// Free the arguments even after a failure. They point into `words`.
bool cli_arguments_parse(cli_arguments *arguments, const cli_command *command, char *const *words,
                         uint32_t word_count, cadre_error *error);
void cli_arguments_free(cli_arguments *arguments);

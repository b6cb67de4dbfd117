// A command of the `cadre` program declares its operands and flags, and gets them parsed and
// checked. To add one, write its file, and name it below and in main.c's table.
#pragma once

#include <cadre/error.h>

/// The program's exit status.
typedef enum cli_status {
    CLI_DONE,
    CLI_CHECK_FAILED,
    CLI_REFUSED, ///< Bad usage or input, or a failed write. `main` prints the error.
} cli_status;

typedef enum cli_flag_kind {
    CLI_SWITCH,
    CLI_TEXT,
    CLI_TEXTS,   ///< May be given many times. For any other kind, the last one counts.
    CLI_INTEGER, ///< From `min` to `max`; a `max` of 0 is no limit.
    CLI_NUMBER,  ///< Finite.
} cli_flag_kind;

typedef struct cli_flag {
    const char *name; ///< With its dashes: "--ticks".
    cli_flag_kind kind;
    const char *value; ///< What --help calls its value: "N".
    const char *help;
    uint64_t min, max;
    const char *const *choices; ///< If not null, the only texts allowed; from CADRE_NAMES.
} cli_flag;

/// A table of flags, which commands may share.
#define CLI_FLAGS(...) ((const cli_flag[]){__VA_ARGS__, {.name = NULL}})

/// A command's list of tables.
#define CLI_FLAG_TABLES(...) ((const cli_flag *const[]){__VA_ARGS__, NULL})

typedef struct cli_arguments cli_arguments;

typedef struct cli_command {
    const char *name;
    const char *operands; ///< As --help shows them: "[GAME]".
    uint32_t min_operands, max_operands;
    const char *summary; ///< One line.
    const char *example; ///< One line, beginning with "cadre".
    const cli_flag *const *flags;
    cli_status (*run)(const cli_arguments *arguments, cadre_error *error);
} cli_command;

/// Null past the last.
const char *cli_operand(const cli_arguments *arguments, uint32_t index);

// Each takes a flag's name. A flag that the command does not declare reads as absent.

bool cli_takes(const cli_arguments *arguments, const char *flag); ///< Whether it is declared.
bool cli_has(const cli_arguments *arguments, const char *flag);
const char *cli_text(const cli_arguments *arguments, const char *flag); ///< Null if absent.
uint64_t cli_integer(const cli_arguments *arguments, const char *flag, uint64_t otherwise);
double cli_number(const cli_arguments *arguments, const char *flag, double otherwise);

/// Every value of a CLI_TEXTS flag, in order, ending with null.
const char *const *cli_texts(const cli_arguments *arguments, const char *flag);

extern const cli_command cli_bake_command;
extern const cli_command cli_conform_command;
extern const cli_command cli_diff_command;
extern const cli_command cli_doctor_command;
extern const cli_command cli_dump_command;
extern const cli_command cli_inspect_command;
extern const cli_command cli_join_command;
extern const cli_command cli_new_command;
extern const cli_command cli_plugins_command;
extern const cli_command cli_replay_command;
extern const cli_command cli_run_command;
extern const cli_command cli_schema_command;
extern const cli_command cli_serve_command;
extern const cli_command cli_view_command;

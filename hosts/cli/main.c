// The `cadre` program: finds the command, and handles what all commands share: help, the version,
// and printing an error.
#include "arguments.h"
#include "crash.h"
#include "output.h"
#include "progress.h"

#include "text/spelling.h"
#include <os/crash.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/// In the order that --help lists them.
static const cli_command *const commands[] = {
    &cli_run_command,    &cli_serve_command,   &cli_join_command,
    &cli_replay_command, &cli_dump_command,    &cli_diff_command,
    &cli_view_command,   &cli_inspect_command, &cli_bake_command,
    &cli_new_command,    &cli_conform_command, &cli_plugins_command,
    &cli_schema_command, &cli_doctor_command,  NULL,
};

static void print_overview(void) {
    puts("usage: cadre COMMAND [FLAGS]\n");
    for (const cli_command *const *command = commands; *command; command++) {
        printf("  %-10s %s\n", (*command)->name, (*command)->summary);
    }
    puts("\n`cadre COMMAND --help` describes one, and `cadre --version` names the ABI.");
}

static void print_help(const cli_command *command) {
    printf("usage: cadre %s%s%s%s\n\n%s\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", command->flags ? " [FLAGS]" : "",
           command->summary);
    for (const cli_flag *const *table = command->flags; table && *table; table++) {
        puts("");
        for (const cli_flag *flag = *table; flag->name; flag++) {
            char usage[128];
            snprintf(usage, sizeof usage, "%s %s", flag->name, flag->value ? flag->value : "");
            printf("  %-31s %s\n", usage, flag->help);
        }
    }
    printf("\nexample: %s\n", command->example);
}

static const cli_command *find_command(const char *name, cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return *command;
        }
        cadre_spelling_consider(&spelling, (*command)->name);
    }
    cadre_spelling_consider(&spelling, "--version");
    const char *hint = cadre_spelling_hint(&spelling);
    cadre_fail(error, "unknown command \"%s\"%s", name, *hint ? hint : "; see cadre --help");
    return NULL;
}

static cli_status run_command(char *const *words, uint32_t count, cadre_error *error) {
    const cli_command *command = find_command(words[0], error);
    if (!command) {
        return CLI_REFUSED;
    }
    cli_arguments arguments;
    cli_status status = CLI_DONE;
    if (!cli_arguments_parse(&arguments, command, words + 1, count - 1, error)) {
        status = CLI_REFUSED;
    } else if (arguments.wants_help) {
        print_help(command);
    } else {
        status = command->run(&arguments, error);
    }
    cli_arguments_free(&arguments);
    return status;
}

static cli_status dispatch(char *const *words, uint32_t count, cadre_error *error) {
    if (count == 0) {
        cadre_fail(error, "expected a command, such as run; see cadre --help");
        return CLI_REFUSED;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("cadre %s, ABI %d.%d\n", CADRE_VERSION, CADRE_ABI_MAJOR, CADRE_ABI_MINOR);
        return CLI_DONE;
    }
    if (strcmp(words[0], "--help") != 0 && strcmp(words[0], "-h") != 0 &&
        strcmp(words[0], "help") != 0) {
        return run_command(words, count, error);
    }
    if (count > 1) {
        return run_command((char *[]){words[1], "--help"}, 2, error);
    }
    print_overview();
    return CLI_DONE;
}

/// When Jansson's buffer cannot grow, it drops a character and goes on, and then reads past the end
/// of a string that lacks its quote. It stops safely if its next allocation fails too.
static void *allocate_json(size_t size) {
    static _Thread_local bool failed;
    void *block = failed && errno == ENOMEM ? NULL : malloc(size);
    failed = !block;
    return block;
}

int main(int argc, char **argv) {
    json_set_alloc_funcs(allocate_json, free);
    cadre_ignore_file_size_signal();
    cadre_error error = {{0}};
    cli_crash_catch();
    cli_status status = dispatch(argv + 1, argc > 0 ? (uint32_t)argc - 1 : 0, &error);
    cadre_allow_exit();
    cli_progress_clear();
    if (status != CLI_REFUSED && (fflush(stdout) != 0 || ferror(stdout))) {
        cadre_fail(&error, "cannot write to standard output: %s", strerror(errno));
        status = CLI_REFUSED;
    }
    if (status == CLI_REFUSED) {
        cli_report("%s", error.message);
    }
    return (int)status;
}

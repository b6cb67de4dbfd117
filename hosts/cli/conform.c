// `cadre conform`: tests plugins against the ABI.
#include "output.h"
#include "overwrites.h"

#include "text/json_values.h"
#include "text/spelling.h"
#include <conform/conform.h>
#include <game/installation.h>
#include <os/output_file.h>

#include <inttypes.h>
#include <string.h>

#define DEFAULT_TIME_LIMIT 60.0
#define OUTPUT_LINES 8 ///< Of what a failed check printed, that a terminal is shown.

typedef struct listening {
    const conform_options *options;
    json_t *report;
    bool prints;
    bool has_heading;
    cadre_error last_note;
} listening;

static void print_output(const char *output) {
    const char *line = output + strlen(output);
    for (int lines = 0; line > output && (line[-1] != '\n' || !*line || ++lines < OUTPUT_LINES);) {
        line--;
    }
    while (*line) {
        int length = (int)strcspn(line, "\n");
        cli_print("      | %.*s", length, line);
        line += length + (line[length] == '\n');
    }
}

static void print_commands(const conform_options *options, const conform_result *result) {
    const char *const forms[][2] = {{"repeat: ", "--only"}, {"debug:  gdb --args ", "--debug"}};
    for (uint32_t i = 0; i < CADRE_COUNT(forms); i++) {
        cli_print("      %scadre conform %s%s%s --seed %" PRIu64 " %s %s", forms[i][0],
                  cli_quoted(result->path).text, options->game ? " --game " : "",
                  options->game ? cli_quoted(options->game).text : "", options->seed, forms[i][1],
                  result->check->name);
    }
}

/// Many checks may have the same thing to say, which is then said once.
static void print_result(listening *self, const conform_result *result) {
    const conform_options *options = self->options;
    const conform_check *check = result->check;
    if (result->outcome != CONFORM_FAILED) {
        bool is_news = *result->detail && strcmp(result->detail, self->last_note.message) != 0;
        cli_print("  %-7s %s%s%s", conform_outcome_name(result->outcome), check->name,
                  is_news ? ": " : "", is_news ? result->detail : "");
        if (is_news) {
            cadre_fail(&self->last_note, "%s", result->detail);
        }
        return;
    }
    cli_print("  FAILED  %s: %s", check->name, result->detail);
    print_output(result->output);
    if (*result->callback || *result->source) {
        cli_print("      where:  %s%s%s", result->callback,
                  *result->callback && *result->source ? ": " : "", result->source);
    }
    cli_print("      rule:   %s", check->rule);
    cli_print("      remedy: %s", result->remedy);
    if (!options->in_process) {
        print_commands(options, result);
    }
}

static void hear(void *user, const conform_result *result) {
    listening *self = user;
    self->report = conform_report_add(self->report, result);
    if (self->prints) {
        if (!self->has_heading) {
            cli_print("%s  %s", result->plugin, result->plugin == result->path ? "" : result->path);
        }
        self->has_heading = true;
        print_result(self, result);
        fflush(stdout);
    }
}

static cli_status list_checks(bool as_json, cadre_error *error) {
    json_t *list = as_json ? json_array() : NULL;
    const conform_check *check;
    for (uint32_t i = 0; (check = conform_check_at(i)); i++) {
        if (as_json) {
            list = cadre_json_append(list, json_pack("{ss ss ss sb}", "name", check->name, "rule",
                                                     check->rule, "remedy", check->remedy,
                                                     "optional", check->optional));
        } else {
            cli_print("%-25s %s", check->name, check->rule);
        }
    }
    return as_json ? cli_print_json(list, error) : CLI_DONE;
}

/// `exactly` asks for one check's own name.
static bool check_pattern(const char *flag, const char *pattern, bool exactly, cadre_error *error) {
    cadre_spelling spelling = {.given = pattern};
    const conform_check *check;
    for (uint32_t i = 0; (check = conform_check_at(i)); i++) {
        if (exactly ? strcmp(check->name, pattern) == 0 : conform_check_matches(check, pattern)) {
            return true;
        }
        cadre_spelling_consider(&spelling, check->name);
    }
    const char *hint = cadre_spelling_hint(&spelling);
    return cadre_fail(error, "%s: no check \"%s\"%s", flag, pattern,
                      *hint ? hint : "; see cadre conform --list");
}

static bool check_usage(const cli_arguments *arguments, cadre_error *error) {
    const char *debugged = cli_text(arguments, "--debug");
    if (!cli_operand(arguments, 0)) {
        return cadre_fail(error, "conform needs PLUGIN..., as in: %s", cli_conform_command.example);
    }
    if (cli_number(arguments, "--timeout", 1) <= 0) {
        return cadre_fail(error, "--timeout: expected more than 0 seconds");
    }
    if (debugged && (cli_operand(arguments, 1) || cli_has(arguments, "--only") ||
                     cli_has(arguments, "--json") || cli_has(arguments, "--junit"))) {
        return cadre_fail(error, "--debug takes one plugin, and no --only, --json or --junit");
    }
    for (const char *const *pattern = cli_texts(arguments, "--only"); *pattern; pattern++) {
        if (!check_pattern("--only", *pattern, false, error)) {
            return false;
        }
    }
    const char *game = cli_text(arguments, "--game");
    return (!game || cadre_game_exists(NULL, game, error)) &&
           (!debugged || check_pattern("--debug", debugged, true, error)) &&
           cli_check_overwrites(arguments, NULL, error) &&
           cadre_output_check(cli_text(arguments, "--junit"), error);
}

/// A name is looked for as a game in the current folder would.
static bool find_plugins(const cli_arguments *arguments, cadre_path_list *paths,
                         cadre_error *error) {
    cadre_path_list folders = {0};
    bool found = cadre_path_list_add(&folders, ".", error) &&
                 cadre_path_list_add(&folders, "build", error) &&
                 cadre_list_plugin_folders(NULL, &folders, error);
    for (uint32_t i = 0; found && cli_operand(arguments, i); i++) {
        found = cadre_list_plugin(&folders, cli_operand(arguments, i), paths, error);
    }
    cadre_path_list_free(&folders);
    return found;
}

static int count_of(const json_t *report, const char *outcome) {
    return (int)json_integer_value(json_object_get(report, outcome));
}

static cli_status conclude(const cli_arguments *arguments, json_t *report, cadre_error *error) {
    const char *junit = cli_text(arguments, "--junit");
    if (!report || !json_array_size(json_object_get(report, "checks"))) {
        cadre_fail(error, report ? "no check that was asked for applies to %s" : "out of memory",
                   cli_operand(arguments, 0));
        return CLI_REFUSED;
    }
    if (junit && !conform_report_write_junit(report, junit, error)) {
        return CLI_REFUSED;
    }
    if (!cli_has(arguments, "--json")) {
        cli_print("%d passed, %d failed, %d skipped", count_of(report, "passed"),
                  count_of(report, "failed"), count_of(report, "skipped"));
    } else if (cli_print_json(json_incref(report), error) != CLI_DONE) {
        return CLI_REFUSED;
    }
    return count_of(report, "failed") ? CLI_CHECK_FAILED : CLI_DONE;
}

static cli_status conform(const cli_arguments *arguments, cadre_error *error) {
    if (cli_has(arguments, "--list")) {
        return list_checks(cli_has(arguments, "--json"), error);
    }
    const char *const debugged[] = {cli_text(arguments, "--debug"), NULL};
    conform_options options = {
        .game = cli_text(arguments, "--game"),
        .seed = cli_integer(arguments, "--seed", 1),
        .time_limit = cli_number(arguments, "--timeout", DEFAULT_TIME_LIMIT),
        .only = *debugged ? debugged : cli_texts(arguments, "--only"),
        .with_optional = cli_has(arguments, "--look"),
        .in_process = *debugged != NULL,
    };
    listening listener = {&options, conform_report_create(options.seed),
                          .prints = !cli_has(arguments, "--json")};
    cadre_path_list paths = {0};
    bool ran = check_usage(arguments, error) && find_plugins(arguments, &paths, error);
    for (uint32_t i = 0; ran && i < paths.count; i++) {
        listener.has_heading = false;
        listener.last_note.message[0] = '\0';
        ran = conform_run(paths.items[i], &options, hear, &listener, error);
    }
    cli_status status = ran ? conclude(arguments, listener.report, error) : CLI_REFUSED;
    json_decref(listener.report);
    cadre_path_list_free(&paths);
    return status;
}

const cli_command cli_conform_command = {
    .name = "conform",
    .operands = "PLUGIN...",
    .max_operands = UINT32_MAX,
    .summary = "Tests plugins against the ABI, each check in a process of its own",
    .example = "cadre conform build/turret.so --junit conform.xml",
    .flags = CLI_FLAG_TABLES(CLI_FLAGS(
        {"--only", CLI_TEXTS, "PATTERN",
         .help = "run one check or group, such as entity; may have wildcards and be repeated"},
        {"--game", CLI_TEXT, "GAME", .help = "try the plugin among this game's level and entities"},
        {"--seed", CLI_INTEGER, "N", .help = "vary the random values; 1 by default",
         .max = INT64_MAX},
        {"--timeout", CLI_NUMBER, "SECONDS", .help = "the limit for each check; 60 by default"},
        {"--look", CLI_SWITCH, .help = "also ask a renderer to match the look of Cadre's own"},
        {"--debug", CLI_TEXT, "CHECK", .help = "run one check in this process, for a debugger"},
        {"--list", CLI_SWITCH, .help = "list the checks and their rules instead"},
        {"--junit", CLI_TEXT, "FILE", .help = "also write the results as JUnit XML"},
        {"--json", CLI_SWITCH, .help = "print the results as JSON"})),
    .run = conform,
};

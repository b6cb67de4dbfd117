// The flag parser: `--flag value` and `--flag=value`, in any order among the operands, until `--`.
#include "arguments.h"

#include "text/spelling.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool add_value(cli_given *given, const char *value, cadre_error *error) {
    const char **values = realloc(given->values, (given->count + 2) * sizeof *values);
    if (!values) {
        return cadre_fail(error, "out of memory");
    }
    values[given->count++] = value;
    values[given->count] = NULL;
    given->values = values;
    return true;
}

static bool declare_flags(cli_arguments *arguments, const cli_command *command,
                          cadre_error *error) {
    for (const cli_flag *const *table = command->flags; table && *table; table++) {
        for (const cli_flag *flag = *table; flag->name; flag++) {
            size_t size = (arguments->flag_count + 1) * sizeof(cli_given);
            cli_given *flags = realloc(arguments->flags, size);
            if (!flags) {
                return cadre_fail(error, "out of memory");
            }
            flags[arguments->flag_count++] = (cli_given){.flag = flag};
            arguments->flags = flags;
        }
    }
    return true;
}

static cli_given *find_flag(const cli_arguments *arguments, const char *name) {
    for (uint32_t i = 0; i < arguments->flag_count; i++) {
        if (strcmp(arguments->flags[i].flag->name, name) == 0) {
            return &arguments->flags[i];
        }
    }
    return NULL;
}

static bool check_integer(const cli_flag *flag, const char *value, cadre_error *error) {
    uint64_t max = flag->max ? flag->max : UINT64_MAX;
    errno = 0;
    uint64_t number = strtoull(value, NULL, 10);
    bool only_digits = *value && value[strspn(value, "0123456789")] == '\0';
    if (only_digits && errno == 0 && number >= flag->min && number <= max) {
        return true;
    }
    return cadre_fail(error,
                      "%s: expected a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                      flag->name, flag->min, max, value);
}

static bool check_number(const cli_flag *flag, const char *value, cadre_error *error) {
    char *end;
    if (isfinite(strtod(value, &end)) && end != value && *end == '\0') {
        return true;
    }
    return cadre_fail(error, "%s: expected a number such as 1.5, not \"%s\"", flag->name, value);
}

static bool check_choice(const cli_flag *flag, const char *value, cadre_error *error) {
    cadre_spelling spelling = {.given = value};
    for (const char *const *choice = flag->choices; *choice; choice++) {
        if (strcmp(*choice, value) == 0) {
            return true;
        }
        cadre_spelling_consider(&spelling, *choice);
    }
    return cadre_fail(error, "%s: expected %s, not \"%s\"%s", flag->name, flag->value, value,
                      cadre_spelling_hint(&spelling));
}

static bool check_value(const cli_flag *flag, const char *value, cadre_error *error) {
    switch (flag->kind) {
    case CLI_INTEGER:
        return check_integer(flag, value, error);
    case CLI_NUMBER:
        return check_number(flag, value, error);
    default:
        return !flag->choices || check_choice(flag, value, error);
    }
}

static bool refuse_flag(const cli_arguments *arguments, const cli_command *command,
                        const char *name, cadre_error *error) {
    cadre_spelling spelling = {.given = name};
    for (uint32_t i = 0; i < arguments->flag_count; i++) {
        cadre_spelling_consider(&spelling, arguments->flags[i].flag->name);
    }
    cadre_spelling_consider(&spelling, "--help");
    return cadre_fail(error, "%s has no flag %s%s", command->name, name,
                      cadre_spelling_hint(&spelling));
}

/// Returns how many words it took, or 0 on failure. `next` is null at the end of the line.
static uint32_t parse_flag(cli_arguments *arguments, const cli_command *command, const char *word,
                           const char *next, cadre_error *error) {
    const char *equals = strchr(word, '=');
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    cli_given *given = find_flag(arguments, name);
    if (!given) {
        return refuse_flag(arguments, command, name, error);
    }
    if (given->flag->kind == CLI_SWITCH) {
        return equals ? cadre_fail(error, "%s takes no value", name) : add_value(given, "", error);
    }
    const char *value = equals ? equals + 1 : next && strncmp(next, "--", 2) != 0 ? next : "";
    if (!*value) {
        return cadre_fail(error, "%s needs a value: %s %s", name, name, given->flag->value);
    }
    if (!check_value(given->flag, value, error) || !add_value(given, value, error)) {
        return 0;
    }
    return equals ? 1 : 2;
}

static bool check_operands(const cli_given *operands, const cli_command *command,
                           cadre_error *error) {
    if (operands->count < command->min_operands) {
        return cadre_fail(error, "%s needs %s, as in: %s", command->name, command->operands,
                          command->example);
    }
    if (operands->count > command->max_operands) {
        return cadre_fail(error, "%s did not expect \"%s\"; see cadre %s --help", command->name,
                          operands->values[command->max_operands], command->name);
    }
    return true;
}

bool cli_arguments_parse(cli_arguments *arguments, const cli_command *command, char *const *words,
                         uint32_t word_count, cadre_error *error) {
    *arguments = (cli_arguments){0};
    for (uint32_t i = 0; i < word_count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            arguments->wants_help = true;
            return true;
        }
    }
    if (!declare_flags(arguments, command, error)) {
        return false;
    }
    bool flags_ended = false;
    for (uint32_t i = 0, taken = 1; i < word_count; i += taken) {
        if (flags_ended || words[i][0] != '-' || words[i][1] == '\0') {
            taken = add_value(&arguments->operands, words[i], error);
        } else if (strcmp(words[i], "--") == 0) {
            flags_ended = true;
            taken = 1;
        } else {
            const char *next = i + 1 < word_count ? words[i + 1] : NULL;
            taken = parse_flag(arguments, command, words[i], next, error);
        }
        if (taken == 0) {
            return false;
        }
    }
    return check_operands(&arguments->operands, command, error);
}

void cli_arguments_free(cli_arguments *arguments) {
    for (uint32_t i = 0; i < arguments->flag_count; i++) {
        free(arguments->flags[i].values);
    }
    free(arguments->flags);
    free(arguments->operands.values);
}

const char *cli_operand(const cli_arguments *arguments, uint32_t index) {
    return index < arguments->operands.count ? arguments->operands.values[index] : NULL;
}

const char *cli_text(const cli_arguments *arguments, const char *flag) {
    const cli_given *given = find_flag(arguments, flag);
    return given && given->count ? given->values[given->count - 1] : NULL;
}

bool cli_takes(const cli_arguments *arguments, const char *flag) {
    return find_flag(arguments, flag) != NULL;
}

bool cli_has(const cli_arguments *arguments, const char *flag) {
    return cli_text(arguments, flag) != NULL;
}

uint64_t cli_integer(const cli_arguments *arguments, const char *flag, uint64_t otherwise) {
    const char *text = cli_text(arguments, flag);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

double cli_number(const cli_arguments *arguments, const char *flag, double otherwise) {
    const char *text = cli_text(arguments, flag);
    return text ? strtod(text, NULL) : otherwise;
}

const char *const *cli_texts(const cli_arguments *arguments, const char *flag) {
    static const char *const none[] = {NULL};
    const cli_given *given = find_flag(arguments, flag);
    return given && given->count ? given->values : none;
}

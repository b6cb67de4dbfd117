// Lines and JSON for stdout and stderr.
#include "output.h"

#include "progress.h"

#include "text/json_values.h"
#include <cadre/host.h>

#include <float.h>
#include <stdlib.h>

enum {
    LONGEST_LINE = 8192
};

/// Either of Unicode's two ranges, since a terminal obeys both.
static bool is_control(const char *character) {
    uint8_t first = (uint8_t)character[0];
    return first < 0x20 || first == 0x7f || (first == 0xc2 && (uint8_t)character[1] < 0xa0);
}

static void write_line(FILE *stream, const char *prefix, const char *format, va_list arguments) {
    char line[LONGEST_LINE];
    char escaped[4 * LONGEST_LINE];
    vsnprintf(line, sizeof line, format, arguments);
    char *end = escaped;
    for (const char *next = line; *next;) {
        uint32_t length = cadre_utf8_length(next);
        if (length == 0 || is_control(next)) {
            end += sprintf(end, "\\x%02x", (uint8_t)*next++);
        } else {
            end = mempcpy(end, next, length);
            next += length;
        }
    }
    cli_progress_clear();
    // One call, so that lines from several threads do not mix.
    fprintf(stream, "%s%.*s\n", prefix, (int)(end - escaped), escaped);
}

void cli_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(stdout, "", format, arguments);
    va_end(arguments);
}

void cli_report(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(stderr, "cadre: ", format, arguments);
    va_end(arguments);
}

void cli_log(void *user, const char *plugin, uint32_t severity, const char *text) {
    (void)user;
    cli_report("%s%s%s%s", severity == CADRE_LOG_WARNING ? "warning: " : "", plugin ? plugin : "",
               plugin ? ": " : "", text);
}

void cli_put_json(const char *text) {
    // Jansson has escaped the controls below a space. The others can only be inside a string.
    for (; *text; text++) {
        if (*text != '\n' && is_control(text)) {
            text += (uint8_t)*text == 0xc2;
            printf("\\u%04x", (uint8_t)*text);
        } else {
            putchar_unlocked(*text);
        }
    }
}

cli_status cli_print_json(json_t *value, cadre_error *error) {
    // With more digits, 0.1 would be written as 0.10000000000000001.
    size_t style = JSON_INDENT(2) | JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG);
    char *text = value ? json_dumps(value, style) : NULL;
    json_decref(value);
    if (!text) {
        cadre_fail(error, "out of memory");
        return CLI_REFUSED;
    }
    cli_progress_clear();
    cli_put_json(text);
    putchar('\n');
    free(text);
    return CLI_DONE;
}

cli_word cli_quoted(const char *path) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    cli_word word;
    const char *quote = path[strspn(path, plain)] ? "'" : "";
    char *end = stpcpy(stpcpy(word.text, *path == '-' ? "./" : ""), quote);
    for (size_t i = 0; path[i] && i < PATH_MAX; i++) {
        end = path[i] == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, &path[i], 1);
    }
    stpcpy(end, quote);
    return word;
}

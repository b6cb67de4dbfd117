// Parses JSON with comments and trailing commas. Jansson knows neither, so they are overwritten
// with spaces first, which keeps every line and position as it is in the file.
#include "json_text.h"

#include "json_values.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_QUOTATION = 60
};

/// Returns the string's last character.
static char *skip_string(char *quote) {
    char *next = quote + 1;
    while (*next && *next != '"' && *next != '\n') {
        next += next[0] == '\\' && next[1] ? 2 : 1;
    }
    return *next ? next : next - 1;
}

/// Returns the comment's last character, or null if it is never closed.
static char *blank_comment(char *slash) {
    char *end = slash[1] == '/' ? strchrnul(slash, '\n') : strstr(slash + 2, "*/");
    if (!end) {
        return NULL;
    }
    end += slash[1] == '*' ? 2 : 0;
    for (char *next = slash; next < end; next++) {
        *next = *next == '\n' ? '\n' : ' ';
    }
    return end - 1;
}

/// Returns the start of a comment that is never closed, or null. It counts the values on the way.
static const char *blank_comments_and_trailing_commas(char *text, uint32_t *values) {
    char *comma = NULL;
    char previous = ',';
    for (char *next = text; *next; next++) {
        if (next[0] == '/' && (next[1] == '/' || next[1] == '*')) {
            char *last = blank_comment(next);
            if (!last) {
                return next;
            }
            next = last;
        } else if (!strchr(" \t\r\n", *next)) {
            if (comma && (*next == ']' || *next == '}')) {
                *comma = ' ';
            }
            comma = *next == ',' && !strchr(",:[{", previous) ? next : NULL;
            *values += strchr(",[{", *next) != NULL;
            previous = *next;
            next = *next == '"' ? skip_string(next) : next;
        }
    }
    return NULL;
}

static uint32_t lines_before(const char *text, const char *place) {
    uint32_t count = 0;
    for (; text < place; text++) {
        count += *text == '\n';
    }
    return count;
}

/// Where the string that ends just before `end` begins.
static const char *string_start(const char *text, const char *end) {
    const char *start = end - text >= 2 ? end - 2 : text;
    while (start > text && (*start != '"' || start[-1] == '\\')) {
        start--;
    }
    return start;
}

static bool follows_decimal_comma(const char *text, const char *end) {
    const char *start = end;
    while (start > text && isdigit((uint8_t)start[-1])) {
        start--;
    }
    return start < end && start - text >= 2 && start[-1] == ',' && isdigit((uint8_t)start[-2]);
}

/// For the mistakes that people make most. `end` is just past the token that Jansson refused.
static const char *advice(const json_error_t *failure, const char *text, const char *end) {
    static const struct {
        const char *symptom, *advice;
    } known[] = {
        {"near 'NaN", "; a number must be finite"},
        {"near 'Inf", "; a number must be finite"},
        {"near '''", "; texts and keys take plain double quotes"},
        {"near '\xe2\x80", "; texts and keys take plain double quotes"},
        {"near '\xc2\xa0", "; that is a no-break space"},
        {"near '`'", "; leave Markdown's ``` lines out"},
        {"near '#'", "; a comment begins with //"},
        {"near 'True'", "; write true"},
        {"near 'False'", "; write false"},
        {"near '.'", "; a number needs a digit before its point"},
        {"invalid escape", "; write a backslash as \\\\, or use / in a path"},
        {"too big integer", "; put a whole number above 2^63 in quotes"},
    };
    for (uint32_t i = 0; i < CADRE_COUNT(known); i++) {
        if (strstr(failure->text, known[i].symptom)) {
            return known[i].advice;
        }
    }
    return follows_decimal_comma(text, end) ? "; decimals take a point, not a comma" : "";
}

static void explain(const json_error_t *failure, const char *text, cadre_error *error) {
    const char *end = text + strnlen(text, (size_t)failure->position);
    // Jansson reports some failed allocations as mistakes in the text.
    if (errno == ENOMEM || !failure->text[0]) {
        cadre_fail(error, "out of memory");
    } else if (json_error_code(failure) == json_error_duplicate_key) {
        const char *key = string_start(text, end);
        cadre_fail(error, "the key %.*s is given twice", (int)(end - key), key);
    } else if (json_error_code(failure) == json_error_stack_overflow) {
        cadre_fail(error, "nested deeper than the limit of %d levels", JSON_PARSER_MAX_DEPTH);
    } else if (json_error_code(failure) == json_error_invalid_utf8) {
        cadre_fail(error, "this is not UTF-8 text; save the file as UTF-8");
    } else if (json_error_code(failure) == json_error_null_character ||
               json_error_code(failure) == json_error_null_byte_in_key) {
        cadre_fail(error, "a text cannot hold the character \\u0000");
    } else if (text[strspn(text, " \t\r\n")] == '\0') {
        cadre_fail(error, "expected JSON, but it is empty");
    } else {
        cadre_fail(error, "%s%s", failure->text, advice(failure, text, end));
    }
}

json_t *cadre_json_parse(const char *text, const char *file, uint32_t line, cadre_error *error) {
    char *strict = strdup(text);
    uint32_t values = 0;
    const char *unclosed = strict ? blank_comments_and_trailing_commas(strict, &values) : NULL;
    json_error_t failure = {0};
    errno = 0;
    json_t *value = NULL;
    // In an encoding such as Shift JIS, a character's second byte may pass for a backslash, so that
    // a comment seems to begin inside a later string. Jansson stops at the character itself.
    if (unclosed && cadre_utf8_end(strict) > unclosed) {
        failure.line = (int)lines_before(strict, unclosed) + 1;
        cadre_fail(error, "this comment is never closed");
    } else if (values > CADRE_MAX_JSON_VALUES) {
        cadre_fail(error, "more JSON values than the limit of %u", CADRE_MAX_JSON_VALUES);
    } else {
        value =
            strict ? json_loads(strict, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &failure) : NULL;
        if (errno == ENOMEM) { // Jansson may have gone on without some characters.
            json_decref(value);
            value = NULL;
        }
        if (!value) {
            explain(&failure, strict ? strict : text, error);
        }
    }
    free(strict);
    if (!value && line > 0 && failure.line > 0) {
        cadre_fail(error, "%s:%u: %s", file, line + (uint32_t)failure.line - 1, error->message);
    } else if (!value) {
        cadre_fail(error, "%s: %s", file, error->message);
    }
    return value;
}

bool cadre_json_refuse(const json_t *value, const char *wanted, cadre_error *error) {
    char quotation[LONGEST_QUOTATION + 1] = {0};
    size_t style = JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG);
    if (json_dumpb(value, quotation, LONGEST_QUOTATION, style) > LONGEST_QUOTATION) {
        const char *kind = json_is_array(value)    ? "list"
                           : json_is_object(value) ? "object"
                                                   : "text";
        return cadre_fail(error, "expected %s, not a long %s", wanted, kind);
    }
    return cadre_fail(error, "expected %s, not %s%s", wanted,
                      json_is_string(value) ? "the text " : "", quotation);
}

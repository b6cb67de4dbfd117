// Results as JSON, and that as JUnit's XML.
#include "text/json_values.h"
#include <conform/conform.h>
#include <os/output_file.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *conform_report_create(uint64_t seed) {
    return json_pack("{sI si si si s[]}", "seed", (json_int_t)seed, "passed", 0, "failed", 0,
                     "skipped", 0, "checks");
}

json_t *conform_report_add(json_t *report, const conform_result *result) {
    const char *outcome = conform_outcome_name(result->outcome);
    json_t *entry = json_pack("{so so ss ss so ss sf}", "plugin", cadre_json_text(result->plugin),
                              "path", cadre_json_text(result->path), "name", result->check->name,
                              "result", outcome, "detail", cadre_json_text(result->detail), "rule",
                              result->check->rule, "seconds", round(result->seconds * 1000) / 1000);
    if (result->outcome == CONFORM_FAILED) {
        entry = cadre_json_set(entry, "remedy", json_string(result->remedy));
        entry = cadre_json_set(entry, "callback", cadre_json_text(result->callback));
        entry = cadre_json_set(entry, "source", cadre_json_text(result->source));
        entry = cadre_json_set(entry, "output", cadre_json_text(result->output));
    }
    if (json_array_append_new(json_object_get(report, "checks"), entry) != 0) {
        json_decref(report);
        return NULL;
    }
    json_t *count = json_object_get(report, outcome);
    json_integer_set(count, json_integer_value(count) + 1);
    return report;
}

static const char *text_of(const json_t *entry, const char *key) {
    return json_string_value(json_object_get(entry, key));
}

/// The text is UTF-8 by now. What XML cannot hold even as a reference becomes a visible escape.
static void put_text(FILE *file, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'\n\t\r", *text)) {
            fprintf(file, "&#%d;", *text);
        } else if ((uint8_t)*text < 0x20 || *text == 0x7f) {
            fprintf(file, "\\x%02x", *text);
        } else if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0) {
            fputs("\xef\xbf\xbd", file);
            text += 2;
        } else {
            fputc(*text, file);
        }
    }
}

static void put_between(FILE *file, const char *before, const char *text, const char *after) {
    fputs(before, file);
    put_text(file, text);
    fputs(after, file);
}

static bool has_result(const json_t *entry, conform_outcome outcome) {
    return strcmp(text_of(entry, "result"), conform_outcome_name(outcome)) == 0;
}

static void put_case(FILE *file, const json_t *entry) {
    put_between(file, "    <testcase classname=\"", text_of(entry, "plugin"), "\"");
    put_between(file, " name=\"", text_of(entry, "name"), "\"");
    fprintf(file, " time=\"%.3f\">", json_number_value(json_object_get(entry, "seconds")));
    if (has_result(entry, CONFORM_FAILED)) {
        put_between(file, "<failure message=\"", text_of(entry, "detail"), "\">");
        put_between(file, "Callback: ", text_of(entry, "callback"), "\n");
        put_between(file, "Source: ", text_of(entry, "source"), "\n");
        put_between(file, "Rule: ", text_of(entry, "rule"), "\n");
        put_between(file, "Remedy: ", text_of(entry, "remedy"), "</failure>");
        put_between(file, "<system-out>", text_of(entry, "output"), "</system-out>");
    } else if (has_result(entry, CONFORM_SKIPPED)) {
        put_between(file, "<skipped message=\"", text_of(entry, "detail"), "\"/>");
    }
    fputs("</testcase>\n", file);
}

/// Writes the checks of one library, and returns where those of the next begin.
static size_t put_suite(FILE *file, const json_t *checks, size_t first) {
    const json_t *head = json_array_get(checks, first);
    size_t end = first, failures = 0, skipped = 0;
    for (const json_t *entry; (entry = json_array_get(checks, end)) &&
                              strcmp(text_of(entry, "path"), text_of(head, "path")) == 0;
         end++) {
        failures += has_result(entry, CONFORM_FAILED);
        skipped += has_result(entry, CONFORM_SKIPPED);
    }
    put_between(file, "  <testsuite name=\"", text_of(head, "plugin"), "\"");
    put_between(file, " file=\"", text_of(head, "path"), "\"");
    fprintf(file, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n", end - first,
            failures, skipped);
    for (size_t i = first; i < end; i++) {
        put_case(file, json_array_get(checks, i));
    }
    fputs("  </testsuite>\n", file);
    return end;
}

static void put_report(FILE *file, const json_t *report) {
    const json_t *checks = json_object_get(report, "checks");
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuites name=\"cadre conform\" tests=\"%zu\" failures=\"%d\">\n",
            json_array_size(checks), (int)json_integer_value(json_object_get(report, "failed")));
    for (size_t next = 0; next < json_array_size(checks);) {
        next = put_suite(file, checks, next);
    }
    fputs("</testsuites>\n", file);
}

bool conform_report_write_junit(const json_t *report, const char *path, cadre_error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    if (memory) {
        put_report(memory, report);
    }
    bool whole = memory && !ferror(memory);
    whole &= memory && fclose(memory) == 0 && text;
    bool written = whole ? cadre_output_replace(path, text, size, error)
                         : cadre_fail(error, "%s: out of memory", path);
    free(text);
    return written;
}

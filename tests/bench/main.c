// Picks the rows, runs them, and prints a table or JSON.
#include "bench.h"

#include <jansson.h>
#include <stdlib.h>

#define MAX_ROWS 128

static const bench_row *rows[MAX_ROWS];
static uint32_t row_count;

typedef struct outcome {
    bench_result result;
    cadre_error error;
    bool measured;
} outcome;

void bench_add_rows(const bench_row *family, uint32_t count) {
    if (row_count + count > MAX_ROWS) {
        abort();
    }
    for (uint32_t i = 0; i < count; i++) {
        rows[row_count++] = &family[i];
    }
}

static outcome measure(const bench_row *row) {
    outcome out = {0};
    bench_units_per_second = !strncmp(row->unit, "ns", 2)   ? 1e9
                             : !strncmp(row->unit, "us", 2) ? 1e6
                             : !strncmp(row->unit, "ms", 2) ? 1e3
                                                            : 1;
    out.measured = row->run && row->run(&out.result, &out.error);
    return out;
}

/// NaN where there is nothing to compare.
static double ratio_of(const bench_row *row, const outcome *out) {
    return out->measured && row->peer_name ? out->result.peer / out->result.cadre : (double)NAN;
}

static const char *verdict_on(const bench_row *row, const outcome *out) {
    if (!out->measured) {
        return row->run ? "failed" : "peer missing";
    }
    double ratio = ratio_of(row, out);
    if (!row->peer_name || row->floor == 0) {
        return "stated";
    }
    return ratio < row->floor ? "below floor" : ratio < row->goal ? "floor met" : "goal met";
}

static void print_number(double value) {
    if (isfinite(value) && value != 0) {
        printf(value < 1000 ? " %8.3g" : " %8.0f", value);
    } else {
        printf(" %8s", "-");
    }
}

static void print_row(const bench_row *row, const outcome *out) {
    printf("%-18s %-12s", row->name, row->unit);
    print_number(out->measured ? out->result.cadre : 0);
    print_number(out->measured ? out->result.peer : 0);
    print_number(ratio_of(row, out));
    print_number(row->floor);
    print_number(row->goal);
    printf("  %-12s  %s\n", verdict_on(row, out), row->peer_name ? row->peer_name : "");
    if (*out->result.note) {
        printf("%-18s %s\n", "", out->result.note);
    }
    fflush(stdout);
}

/// Jansson makes no value of NaN or of a null string, and "o?" and "s?" turn that into null.
static json_t *json_of(const bench_row *row, const outcome *out) {
    double cadre = out->measured ? out->result.cadre : (double)NAN;
    double peer = out->measured && row->peer_name ? out->result.peer : (double)NAN;
    return json_pack("{s:s, s:s, s:o?, s:o?, s:s?, s:o?, s:f, s:f, s:s, s:s}", "name", row->name,
                     "unit", row->unit, "cadre", json_real(cadre), "peer", json_real(peer),
                     "peer_name", row->peer_name, "ratio", json_real(ratio_of(row, out)), "floor",
                     row->floor, "goal", row->goal, "verdict", verdict_on(row, out), "note",
                     out->result.note);
}

static void print_usage(FILE *stream) {
    fputs("usage: ./dev bench [ROW...] [--json]\n"
          "Times Cadre against its peers. The ratio is the peer's cost over Cadre's, so more is\n"
          "better. For example: ./dev bench cull rays\nrows:",
          stream);
    for (uint32_t i = 0; i < row_count; i++) {
        fprintf(stream, " %s", rows[i]->name);
    }
    fputs("\n", stream);
}

static bool choose(const char *name, bool *chosen) {
    for (uint32_t i = 0; i < row_count; i++) {
        if (!strcmp(rows[i]->name, name)) {
            chosen[i] = true;
            return true;
        }
    }
    return false;
}

/// False if any row failed.
static bool run_rows(const bool *chosen, bool as_json) {
    json_t *list = json_array();
    bool succeeded = true;
    if (!as_json) {
        printf("%-18s %-12s %8s %8s %8s %8s %8s  %-12s  %s\n", "row", "unit", "cadre", "peer",
               "ratio", "floor", "goal", "verdict", "peer");
    }
    for (uint32_t i = 0; i < row_count; i++) {
        if (chosen && !chosen[i]) {
            continue;
        }
        outcome out = measure(rows[i]);
        if (rows[i]->run && !out.measured) {
            fprintf(stderr, "bench: %s: %s\n", rows[i]->name, out.error.message);
            succeeded = false;
        }
        if (as_json) {
            json_array_append_new(list, json_of(rows[i], &out));
        } else {
            print_row(rows[i], &out);
        }
    }
    if (as_json) {
        json_dumpf(list, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(5));
        puts("");
    }
    json_decref(list);
    return succeeded;
}

int main(int argc, char **argv) {
    bool chosen[MAX_ROWS] = {false};
    bool any_chosen = false;
    bool as_json = false;
    for (int i = 1; i < argc; i++) {
        if (!strcmp(argv[i], "--help")) {
            print_usage(stdout);
            return 0;
        }
        if (!strcmp(argv[i], "--json")) {
            as_json = true;
        } else if (choose(argv[i], chosen)) {
            any_chosen = true;
        } else {
            fprintf(stderr, "bench: there is no row or flag \"%s\"\n", argv[i]);
            print_usage(stderr);
            return 2;
        }
    }
    return run_rows(any_chosen ? chosen : NULL, as_json) ? 0 : 1;
}

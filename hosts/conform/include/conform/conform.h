// The conformance tests: checks of one plugin against the ABI, each in a child process of its own,
// so that a crash, a hang or an exit is a result. Call them while the process has one thread.
#pragma once

#include <cadre/error.h>

#include <jansson.h>

typedef struct conform_trial conform_trial;

typedef struct conform_check {
    const char *name; ///< "group.check"
    const char *rule;
    const char *remedy;
    uint32_t aspects; ///< It applies to a plugin with any of these, or with 0 to every plugin.
    /// Earlier checks whose failure would only be repeated by this one, which is then skipped.
    const char *const *builds_on;
    bool optional; ///< It is no rule of the ABI, and runs only if it is asked for.
    bool provokes; ///< It sets out to cause a crash or a hang, so its remedy is the one for those.
    void (*run)(const conform_trial *trial);
} conform_check;

/// In the order in which they run; null past the end.
const conform_check *conform_check_at(uint32_t index);

/// A pattern is a check's name, a group, or either with shell wildcards.
bool conform_check_matches(const conform_check *check, const char *pattern);

typedef struct conform_options {
    const char *game; ///< If not null, the plugin is tried within this game.
    uint64_t seed;
    double time_limit;       ///< Seconds for each check.
    const char *const *only; ///< Patterns, ending with null. With none, all checks run.
    bool with_optional;
    /// Runs the first check that `only` selects in this very process, for a debugger, and ends the
    /// process with status 0 or 1 once the listener has heard of it.
    bool in_process;
} conform_options;

typedef enum conform_outcome {
    CONFORM_PASSED = 1,
    CONFORM_FAILED,
    CONFORM_SKIPPED,
} conform_outcome;

/// "passed", "failed" or "skipped".
const char *conform_outcome_name(conform_outcome outcome);

/// Its texts come from the plugin, and may hold anything.
typedef struct conform_result {
    const char *path;
    const char *plugin; ///< Its name, or its path if it could not be loaded.
    const conform_check *check;
    conform_outcome outcome;
    const char *detail;   ///< What went wrong, why it was skipped, or what it had to leave out.
    const char *remedy;   ///< One for this very fault, or else the check's.
    const char *callback; ///< That a failure is about, as in "the update of turret"; or "".
    const char *source;   ///< Its place, as in "turret.c:12, in aim"; or "".
    const char *output;   ///< The end of what a failed check printed.
    double seconds;
} conform_result;

typedef void conform_listener(void *user, const conform_result *result);

/// Runs the checks that apply to one library. False only if the system cannot run them.
bool conform_run(const char *path, const conform_options *options, conform_listener *listener,
                 void *user, cadre_error *error);

// A report is a JSON object of `seed`, `passed`, `failed`, `skipped` and `checks`.

/// Null if there is no memory.
json_t *conform_report_create(uint64_t seed);

/// As cadre_json_append: without memory it releases the report and returns null.
json_t *conform_report_add(json_t *report, const conform_result *result);

bool conform_report_write_junit(const json_t *report, const char *path, cadre_error *error);

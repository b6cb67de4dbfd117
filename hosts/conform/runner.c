// Decides which checks a plugin gets, and runs them in turn.
#include "child.h"

#include <os/pages.h>
#include <os/time.h>
#include <os/wildcard.h>

#include <errno.h>
#include <stdlib.h>

static const conform_check *const check_lists[] = {
    descriptor_checks,  field_checks,          lifetime_checks, entity_checks,   batch_checks,
    determinism_checks, representation_checks, spatial_checks,  renderer_checks, picture_checks,
    ai_checks,
};

typedef struct run {
    conform_trial trial; ///< First, so that `conclude` finds the rest.
    conform_subject subject;
    conform_listener *listener;
    void *user;
    const conform_check *check;
    uint64_t started_ns;
    const char *remedy;
    cadre_child_result child;
    /// For each check, the one whose failure stands in the way of those that build on it.
    const conform_check *obstacles[];
} run;

const conform_check *conform_check_at(uint32_t index) {
    for (uint32_t i = 0; i < CADRE_COUNT(check_lists); i++) {
        for (const conform_check *check = check_lists[i]; check->name; check++) {
            if (index-- == 0) {
                return check;
            }
        }
    }
    return NULL;
}

bool conform_check_matches(const conform_check *check, const char *pattern) {
    char group[32];
    snprintf(group, sizeof group, "%.*s", (int)strcspn(check->name, "."), check->name);
    return cadre_wildcard_matches(pattern, check->name) || cadre_wildcard_matches(pattern, group);
}

const char *conform_outcome_name(conform_outcome outcome) {
    return outcome == CONFORM_PASSED ? "passed" : outcome == CONFORM_FAILED ? "failed" : "skipped";
}

static bool is_selected(const conform_check *check, const conform_options *options) {
    bool selected = !options->only || !*options->only;
    for (const char *const *pattern = options->only; pattern && *pattern; pattern++) {
        if (strcmp(*pattern, check->name) == 0) {
            return true;
        }
        selected |= conform_check_matches(check, *pattern);
    }
    return selected && (!check->optional || options->with_optional);
}

static const conform_check *obstacle_to(const run *self, const conform_check *check) {
    const conform_check *earlier;
    for (uint32_t i = 0; (earlier = conform_check_at(i)) != check; i++) {
        for (const char *const *name = check->builds_on; name && *name; name++) {
            if (self->obstacles[i] && strcmp(*name, earlier->name) == 0) {
                return self->obstacles[i];
            }
        }
    }
    return NULL;
}

static void begin(run *self, const conform_check *check) {
    memset(self->trial.verdict, 0, offsetof(conform_verdict, identified));
    self->check = check;
    self->started_ns = cadre_time_ns();
    self->remedy = check->remedy;
    self->child.output[0] = '\0';
}

/// Returns the exit status that the verdict deserves.
static int announce(const conform_trial *trial) {
    const run *self = (const run *)trial;
    bool failed = trial->verdict->outcome == CONFORM_FAILED;
    conform_result result = {
        .path = self->subject.path,
        .plugin = self->subject.name[0] ? self->subject.name : self->subject.path,
        .check = self->check,
        .outcome = trial->verdict->outcome,
        .detail = trial->verdict->detail.message,
        .remedy = self->remedy,
        .output = failed ? self->child.output : "",
        .seconds = (double)(cadre_time_ns() - self->started_ns) / 1e9,
    };
    self->listener(self->user, &result);
    return failed;
}

static bool run_check(run *self, uint32_t index, cadre_error *error) {
    const conform_check *check = conform_check_at(index);
    const conform_options *options = self->trial.options;
    conform_verdict *verdict = self->trial.verdict;
    self->obstacles[index] = obstacle_to(self, check);
    if (!is_selected(check, options) ||
        (check->aspects && !(check->aspects & self->subject.aspects))) {
        return true;
    }
    begin(self, check);
    if (options->in_process) {
        self->trial.conclude = announce;
        conform_try(check, &self->trial);
    }
    if (self->obstacles[index]) {
        verdict->outcome = CONFORM_SKIPPED;
        cadre_fail(&verdict->detail, "%s has to pass first", self->obstacles[index]->name);
    } else if (!child_run(check, &self->trial, &self->child, &self->remedy, error)) {
        return false;
    } else if (verdict->outcome == CONFORM_FAILED) {
        self->obstacles[index] = check;
    }
    announce(&self->trial);
    return true;
}

/// The first check runs whatever is selected, since nothing else can without it.
static bool run_checks(run *self, cadre_error *error) {
    const conform_check *first = conform_check_at(0);
    const conform_options *options = self->trial.options;
    bool selected = is_selected(first, options);
    if (selected && options->in_process) {
        return run_check(self, 0, error);
    }
    begin(self, first);
    if (!child_run(first, &self->trial, &self->child, &self->remedy, error)) {
        return false;
    }
    bool loads = self->trial.verdict->outcome == CONFORM_PASSED;
    if (loads) {
        self->subject = self->trial.verdict->identified;
    }
    if (selected || !loads) {
        announce(&self->trial);
    }
    for (uint32_t i = 1; loads && conform_check_at(i); i++) {
        if (!run_check(self, i, error)) {
            return false;
        }
    }
    return true;
}

bool conform_run(const char *path, const conform_options *options, conform_listener *listener,
                 void *user, cadre_error *error) {
    uint32_t count = 0;
    while (conform_check_at(count)) {
        count++;
    }
    conform_verdict *verdict = cadre_pages_share(sizeof *verdict);
    if (!verdict) {
        return cadre_fail(error, "cannot share memory with a process: %s", strerror(errno));
    }
    run *self = calloc(1, sizeof *self + count * sizeof *self->obstacles);
    if (self) {
        self->trial = (conform_trial){options, &self->subject, verdict, NULL};
        self->listener = listener;
        self->user = user;
        snprintf(self->subject.path, sizeof self->subject.path, "%s", path);
    }
    bool ran = self ? run_checks(self, error) : cadre_fail(error, "out of memory");
    free(self);
    cadre_pages_free(verdict, sizeof *verdict);
    return ran;
}

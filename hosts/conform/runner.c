// Decides which checks a plugin gets, and runs them in turn.
#include "child.h"
#include "sample_files.h"
#include "source_line.h"

#include <os/pages.h>
#include <os/time.h>
#include <os/wildcard.h>

#include <errno.h>
#include <stdlib.h>

static const conform_check *const check_lists[] = {
    descriptor_checks,     field_checks,     code_checks,        opening_checks,   entity_checks,
    batch_checks,          table_checks,     determinism_checks, thread_checks,    lifetime_checks,
    representation_checks, endurance_checks, spatial_checks,     searcher_checks,  collision_checks,
    navigation_checks,     pieces_checks,    rigid_checks,       animation_checks, model_checks,
    view_checks,           renderer_checks,  picture_checks,     audio_checks,     platform_checks,
    transport_checks,      ai_checks,
};

typedef struct finding {
    /// The check whose failure stands in the way of those that build on this one.
    const conform_check *obstacle;
    uint64_t fault; ///< Stands for the instruction, or the callback and remedy, of a failure; or 0.
} finding;

typedef struct run {
    conform_trial trial; ///< First, so that `conclude` finds the rest.
    conform_subject subject;
    conform_listener *listener;
    void *user;
    const conform_check *check;
    uint64_t started_ns;
    cadre_child_result child;
    finding findings[]; ///< For each check.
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
            if (self->findings[i].obstacle && strcmp(*name, earlier->name) == 0) {
                return self->findings[i].obstacle;
            }
        }
    }
    return NULL;
}

static void begin(run *self, const conform_check *check) {
    memset(self->trial.verdict, 0, offsetof(conform_verdict, identified));
    self->check = check;
    self->started_ns = cadre_time_ns();
    self->child.output[0] = '\0';
}

static const char *remedy_for(const conform_check *check, const conform_verdict *verdict) {
    if (verdict->remedy[0]) {
        return verdict->remedy;
    }
    if (verdict->death == DEATH_BY_EXIT) {
        return "Never call exit. Report a problem with a cadre_error or cadre_reject.";
    }
    if (verdict->death == DEATH_NONE || check->provokes) {
        return check->remedy;
    }
    if (verdict->death == DEATH_BY_CRASH) {
        return "Run this check in a debugger with --debug, which stops where it crashes.";
    }
    return "Run this check in a debugger with --debug, and interrupt it to see what it waits for. "
           "If it is only slow, raise --timeout.";
}

/// Without an instruction to blame, it is the start of the callback.
static conform_place place_of(const conform_subject *subject, const conform_verdict *verdict) {
    for (uint32_t i = 0; !verdict->place.count && i < subject->callback_count; i++) {
        if (strcmp(subject->callbacks[i].name, verdict->call) == 0) {
            return (conform_place){1, {subject->callbacks[i].address}};
        }
    }
    return verdict->place;
}

/// Returns the exit status that the verdict deserves.
static int announce(const conform_trial *trial) {
    const run *self = (const run *)trial;
    bool failed = trial->verdict->outcome == CONFORM_FAILED;
    cadre_error source = {""};
    if (failed) {
        conform_place place = place_of(&self->subject, trial->verdict);
        source_line_of(self->subject.path, &place, &source);
    }
    conform_result result = {
        .path = self->subject.path,
        .plugin = self->subject.name[0] ? self->subject.name : self->subject.path,
        .check = self->check,
        .outcome = trial->verdict->outcome,
        .detail = trial->verdict->detail.message,
        .remedy = remedy_for(self->check, trial->verdict),
        .callback = failed ? trial->verdict->call : "",
        .source = source.message,
        .output = failed ? self->child.output : "",
        .seconds = (double)(cadre_time_ns() - self->started_ns) / 1e9,
    };
    self->listener(self->user, &result);
    return failed;
}

static int conclude_in_process(const conform_trial *trial) {
    sample_files_remove(trial->subject->samples);
    return announce(trial);
}

/// Many checks may run into one fault, which is reported by the first.
static void note_failure(run *self, uint32_t index) {
    conform_verdict *verdict = self->trial.verdict;
    uint64_t fault = verdict->place.count ? verdict->place.addresses[0] : 0;
    if (!fault && verdict->remedy[0]) {
        fault = cadre_name_of(verdict->remedy).hash ^ cadre_name_of(verdict->call).hash;
    }
    self->findings[index] = (finding){self->check, fault};
    for (uint32_t i = 0; fault && i < index; i++) {
        if (self->findings[i].fault == fault) {
            verdict->outcome = CONFORM_SKIPPED;
            cadre_fail(&verdict->detail, "%s has to pass first", self->findings[i].obstacle->name);
            self->findings[index] = self->findings[i];
            return;
        }
    }
}

static bool run_check(run *self, uint32_t index, cadre_error *error) {
    const conform_check *check = conform_check_at(index);
    const conform_options *options = self->trial.options;
    conform_verdict *verdict = self->trial.verdict;
    self->findings[index].obstacle = obstacle_to(self, check);
    if (!is_selected(check, options) ||
        (check->aspects && !(check->aspects & self->subject.aspects))) {
        return true;
    }
    begin(self, check);
    if (options->in_process) {
        self->trial.conclude = conclude_in_process;
        conform_try(check, &self->trial);
    }
    if (self->findings[index].obstacle) {
        verdict->outcome = CONFORM_SKIPPED;
        cadre_fail(&verdict->detail, "%s has to pass first", self->findings[index].obstacle->name);
    } else if (!child_run(check, &self->trial, &self->child, error)) {
        return false;
    } else if (verdict->outcome == CONFORM_FAILED) {
        note_failure(self, index);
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
    if (!child_run(first, &self->trial, &self->child, error)) {
        return false;
    }
    bool loads = self->trial.verdict->outcome == CONFORM_PASSED;
    if (loads) {
        self->subject = self->trial.verdict->identified;
    }
    if (selected || !loads) {
        announce(&self->trial);
    }
    if (self->subject.aspects & ASPECTS_WITH_SAMPLES &&
        !sample_files_create(self->subject.samples, error)) {
        return false;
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
    run *self = calloc(1, sizeof *self + count * sizeof *self->findings);
    if (self) {
        self->trial = (conform_trial){options, &self->subject, verdict, NULL};
        self->listener = listener;
        self->user = user;
        snprintf(self->subject.path, sizeof self->subject.path, "%s", path);
    }
    bool ran = self ? run_checks(self, error) : cadre_fail(error, "out of memory");
    if (self) {
        sample_files_remove(self->subject.samples);
    }
    free(self);
    cadre_pages_free(verdict, sizeof *verdict);
    return ran;
}
